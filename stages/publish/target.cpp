#include "stages/publish/target.h"

#include <set>

#include "agents/agent.h"
#include "base/error.h"
#include "base/git.h"
#include "text/block.h"
#include "text/text_file.h"

namespace cm::publish {
namespace {

constexpr std::string_view global_enrolment = "global_file_enrolled";

// Whether a file has words of its own, beside our block. An empty one does not count for Claude Code either.
bool is_hand_written(const Path& file) {
  if (!is_file(file)) return false;
  const std::string bytes = read_file(file);
  return !trim(without_bom(text::try_find_block(bytes) ? text::with_block(file, bytes, std::nullopt) : bytes)).empty();
}

bool others_commit(const Checkout& checkout) {
  const auto configured = [&](const char* key) {
    return ascii_lower(trim(checkout.git({"config", key}).value_or("")));
  };
  const std::string own_email = configured("user.email");
  const std::string own_name = configured("user.name");
  const std::string authors = ascii_lower(checkout.git({"log", "-n", "500", "--format=%aE%x09%aN"}).value_or(""));
  std::set<std::string_view> others;
  for (const auto line : split_lines(authors)) {
    const auto fields = split(line, '\t');
    if (fields.front() != own_email && fields.back() != own_name && !contains(line, "[bot]"))
      others.insert(fields.front());
  }
  // With no identity to go by, a single author is taken for the user.
  return others.size() > (own_email.empty() ? 1 : 0);
}

}  // namespace

std::optional<Checkout> repository_of(const index::Location& location) {
  auto checkout = Checkout::containing(location.checkout);
  return checkout && checkout->root == location.checkout ? checkout : std::nullopt;
}

Targets choose_targets(index::Store& store, const index::Location& location) {
  const std::string chosen = store.settings.for_project(location.checkout).text("publish.target");
  if (!chosen.empty()) {
    const Path file = (location.checkout / store.places.expand(chosen)).lexically_normal();
    return {file, file, "publish.target names it"};
  }
  const auto usual = agents::lead_agent().writing.choose(location.checkout, is_hand_written);
  Targets targets{location.checkout / usual.shared, location.checkout / usual.shared, usual.why};
  const auto checkout = repository_of(location);
  if (!checkout) return targets;
  if (!checkout->tracks(real_path(targets.team))) {
    // A git that refuses to answer must not pass for one that says no.
    if (!is_file(checkout->git_folder / "index") || checkout->git({"rev-parse", "--git-dir"})) return targets;
    fail("git does not work in {}, so cm cannot tell which files are shared; see what `git status` says there",
         checkout->root.string());
  }
  if (!others_commit(*checkout)) return targets;
  targets.personal = location.checkout / usual.personal;
  targets.why = fmt::format("other people commit to {}, so only team lines go there", targets.team.filename().string());
  return targets;
}

void require_writable_place(index::Store& store, const index::Location& location, const Path& file) {
  const Path real = real_path(file);
  for (const auto& allowed : store.settings.list("publish.allow_outside")) {
    if (real_path(store.places.expand(allowed)) == real) return;
  }
  // A repository's own settings and links come from strangers, and git runs what is in its folder.
  if (!is_within(real, location.checkout) || is_within(real, location.checkout / ".git")) {
    fail("{} leads to {}, outside the project's files; to write there run `cm config add publish.allow_outside {}`",
         file.string(), real.string(), real.string());
  }
}

void keep_out_of_git(const index::Location& location, const Path& file) {
  const auto checkout = repository_of(location);
  if (!checkout || checkout->git({"check-ignore", "-q", "--no-index", "--", file.string()})) return;
  const Path list = checkout->common_folder / "info/exclude";
  text::TextFile text(read_if_exists(list).value_or(""));
  const std::string pattern = "/" + file.lexically_relative(location.checkout).string();
  if (contains(text.lines(0, text.size()), pattern)) return;
  text.replace(text.size(), 0, {pattern});
  write_file(list, text.bytes());
}

Path global_file(const Places& places) {
  return agents::lead_agent().home(places) / agents::lead_agent().writing.user_file;
}

void enrol_global_file(index::Store& store, bool enrolled) {
  index::save_state(store.db(), global_enrolment, enrolled);
}

std::optional<Path> enrolled_global_file(index::Store& store) {
  if (!index::load_state(store.db(), global_enrolment).boolean()) return std::nullopt;
  return global_file(store.places);
}

}  // namespace cm::publish
