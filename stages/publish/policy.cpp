#include "stages/publish/policy.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "index/memories.h"
#include "stages/publish/team_file.h"
#include "text/text_file.h"

namespace cm::publish {
namespace {

bool others_commit(const Checkout& checkout) {
  const auto configured = [&](const char* key) { return ascii_lower(checkout.git_line({"config", key})); };
  const std::string own_email = configured("user.email");
  // A name is no proof, so a second address is the user's only by their git settings or by the mailmap.
  const std::string own_name = own_email.empty() ? configured("user.name") : "";
  const std::string listed = ascii_lower(checkout.git_line({"config", "--get-all", "user.email"}));
  const std::string mapped = ascii_lower(checkout.git_line({"check-mailmap", "<" + own_email + ">"}));
  const auto is_own = [&](std::string_view email) {
    return std::ranges::count(split_lines(listed), email) > 0 || mapped.ends_with(fmt::format("<{}>", email));
  };
  const std::string authors = ascii_lower(
      checkout.git({"log", "--exclude=refs/stash", "--all", "-n", "5000", "--format=%aE%x09%aN"}).value_or(""));
  std::set<std::string_view> others;
  for (const auto line : split_lines(authors)) {
    const auto fields = split(line, '\t');
    if (!is_own(fields.front()) && fields.back() != own_name && !contains(line, "[bot]")) others.insert(fields.front());
  }
  // With no identity to go by, the single author of a repository that came from nowhere is taken for the user.
  return others.size() > (own_email.empty() && checkout.remote().empty() ? 1 : 0);
}

// A file of any other name is the user's, and not ours to hide from git.
bool has_private_name(const Path& file) {
  const std::string name = file.filename();
  return name.ends_with(".local.md") || name.starts_with("cm-") ||
         file.parent_path().filename() == Path(index::topic_folder).filename();
}

bool has_commits_we_lack(const Checkout& checkout, const Strings& branches, const Path& file) {
  Strings arguments{"--literal-pathspecs", "rev-list", "-n", "1", "--ignore-missing"};
  arguments.insert(arguments.end(), branches.begin(), branches.end());
  arguments.insert(arguments.end(), {"--not", "HEAD", "--", file.string()});
  return !checkout.git(std::move(arguments)).value_or("").empty();
}

// The local one, or empty.
std::string default_branch_of(const Checkout& checkout) {
  Strings names{checkout.origins_default_branch()};
  names.insert(names.end(), usual_default_branches.begin(), usual_default_branches.end());
  const std::string listed = checkout.git({"for-each-ref", "--format=%(refname)", "refs/heads"}).value_or("");
  for (const auto& name : names) {
    if (contains(listed, fmt::format("refs/heads/{}\n", name))) return "refs/heads/" + name;
  }
  return {};
}

}  // namespace

bool has_team_lines(index::Store& store, const index::Location& location) {
  return std::ranges::any_of(index::list_memories(store.db(), location.project.id), [](const index::Memory& memory) {
    return memory.scope == index::Scope::team && memory.is_active();
  });
}

void require_writable_place(index::Store& store, const index::Location& location, const Path& file) {
  const Path real = real_path(file);
  for (const auto& allowed : store.settings.list("publish.allow_outside")) {
    if (store.places.resolve(allowed) == real) return;
  }
  // A repository's own settings and links come from strangers, and git runs what is in its folder.
  if (!is_within(real, location.checkout) || is_within(real, location.checkout / ".git")) {
    fail("{} leads to {}, outside the project's files; to write there run `cm config add publish.allow_outside {}`",
         file.string(), real.string(), real.string());
  }
}

Policy::Policy(index::Store& store, const index::Location& location)
    : root_(location.checkout), repository_(Checkout::at(location.checkout)) {
  if (!repository_) return;
  const auto shallow = repository_->git({"rev-parse", "--is-shallow-repository"});
  if (shallow) {
    is_shared_ = trim(*shallow) == "true" || is_file(team_file_of(location)) || has_team_lines(store, location) ||
                 others_commit(*repository_);
    return;
  }
  // A git that refuses to answer must not pass for one that says no.
  if (is_file(repository_->git_folder / "index") || !is_folder(repository_->git_folder)) {
    fail("git does not work in {}, so cm cannot tell which files are shared; see what `git status` says there",
         root_.string());
  }
  repository_.reset();
}

bool Policy::may_go(index::Scope scope, const Path& file) {
  if (root_.empty() || scope == index::Scope::global) return root_.empty() && scope == index::Scope::global;
  if (scope == index::Scope::session) return false;
  return scope == index::Scope::team || !is_shared_ || exposure_of(file) != Exposure::open;
}

Policy::Exposure Policy::exposure_of(const Path& file) {
  const Path real = real_path(file);
  const auto [known, is_new] = exposures_.try_emplace(real, Exposure::open);
  if (!is_new) return known->second;
  // Outside the checkout only what the user has allowed is written at all.
  if (!repository_ || !is_within(real, root_)) return known->second = Exposure::ignored;
  if (repository_->tracks(real)) return Exposure::open;
  if (repository_->has_rule_to_ignore(real)) return known->second = Exposure::ignored;
  // What matches now is a "!" pattern, which outranks the list that we could add to.
  const bool is_let_in = repository_->git({"check-ignore", "-v", "--no-index", "--", real.string()}).has_value();
  const bool is_in_submodule = Checkout::containing(real.parent_path()).value_or(*repository_).root != root_;
  return known->second =
             has_private_name(real) && !is_let_in && !is_in_submodule ? Exposure::ours_to_ignore : Exposure::open;
}

void Policy::prepare(index::Scope scope, const Path& file) {
  const bool is_personal = is_shared_ && scope != index::Scope::team;
  const bool is_spare = file.native().ends_with(".local.md") || file.filename() == "cm-memory.md";
  if (!repository_ || !(is_personal || is_spare) || exposure_of(file) != Exposure::ours_to_ignore) return;
  const Path real = real_path(file);
  const Path list = repository_->common_folder / "info/exclude";
  text::TextFile text(read_if_exists(list).value_or(""));
  text.replace(text.size(), 0, {"/" + real.lexically_relative(root_).string()});
  write_file(list, text.bytes());
  if (!repository_->has_rule_to_ignore(real))
    fail("git does not ignore {}, so no personal line is written there", real.string());
  exposures_[real] = Exposure::ignored;
}

const Policy::Elsewhere& Policy::elsewhere(const Path& file) {
  const Path real = real_path(file);
  const auto [known, is_new] = elsewhere_.try_emplace(real);
  Elsewhere& found = known->second;
  if (!is_new || !repository_ || !has_commits_we_lack(*repository_, {"--branches", "--remotes"}, real)) return found;
  if (!repository_->tracks(real)) {
    found.is_only_there = !repository_->has_rule_to_ignore(real);
  } else if (const std::string branch = default_branch_of(*repository_);
             !branch.empty() && has_commits_we_lack(*repository_, {branch}, real)) {
    found.newer = repository_->file_at(branch, real).value_or("");
  }
  return found;
}

std::optional<std::string> Policy::version_ahead_of(const Path& file) {
  const auto& newer = elsewhere(file).newer;
  const bool is_as_committed =
      newer && repository_ &&
      repository_->git({"--literal-pathspecs", "diff", "--quiet", "HEAD", "--", real_path(file)});
  return is_as_committed ? newer : std::nullopt;
}

bool Policy::would_block_git(const index::Memory& memory, const Path& file) {
  const Elsewhere& other = elsewhere(file);
  // A new team line is there to be committed, on whatever branch.
  return other.is_only_there ||
         (other.newer && (memory.scope != index::Scope::team || contains(*other.newer, memory.value)));
}

}  // namespace cm::publish
