#include "stages/read/commits.h"

#include <algorithm>
#include <map>

#include "agents/conversation.h"
#include "agents/excerpt.h"
#include "agents/typed_text.h"
#include "base/error.h"
#include "base/git_log.h"
#include "base/lists.h"
#include "base/unicode.h"

namespace cm::read {
namespace {

constexpr size_t max_paths = 30;

// "wip", "fix typo" and "Initial commit" tell nothing.
bool says_something(std::string_view message) {
  if (message.starts_with("fixup! ") || message.starts_with("squash! ")) return false;
  const std::string words = one_line(message);
  return std::count(words.begin(), words.end(), ' ') >= 2 || words.size() > 20;
}

// A repository's own filters are never called.
std::optional<std::string> git_show(const Checkout& checkout, const Strings& arguments) {
  Strings words{"--literal-pathspecs", "show",         "--no-ext-diff",    "--no-textconv",
                "--no-color",          "--no-renames", "--diff-filter=AM", "--format="};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return checkout.git(words);
}

std::map<std::string, std::string> added_by_file(std::string_view patch) {
  std::map<std::string, std::string> added;
  std::string* current = nullptr;
  for (const auto line : split_lines(patch)) {
    if (line.starts_with("diff --git ")) {
      current = nullptr;
    } else if (current == nullptr && line.starts_with("+++ ")) {
      current = &added[std::string(trim(line.substr(4)))];
    } else if (current != nullptr && line.starts_with('+')) {
      current->append(line.substr(1)).append("\n");
    }
  }
  return added;
}

class CommitReading : public agents::Reading {
 public:
  CommitReading(index::Source source, const index::PrivacyRules& rules) : source_(std::move(source)), rules_(rules) {}

  agents::Batch next() override {
    const index::Origin origin = source_.cursor["own"].boolean() ? index::Origin::observed : index::Origin::agent;
    const std::string message = source_.cursor["message"].text();
    agents::Batch batch{.source = source_};
    batch.source.cursor = {};
    // A rebase or a cherry-pick keeps the author's time and message.
    const std::string key = fmt::format("{}\n{}", source_.started, message);
    const auto add = [&](index::Turn turn) {
      turn.fingerprint = agents::fingerprint_of(key, turn.kind, turn.text);
      turn.origin = origin;
      turn.line = static_cast<std::int64_t>(batch.turns.size()) + 1;
      turn.time = source_.started;
      batch.turns.push_back(std::move(turn));
    };
    add({.text = message});
    for (const auto& [path, added] : changed_files()) {
      add({.kind = index::TurnKind::write,
           .outcome = index::Outcome::ok,
           .text = agents::command_excerpt(to_valid_utf8(path)),
           .detail = agents::write_excerpt(path, to_valid_utf8(added), {})});
    }
    return batch;
  }

 private:
  // With the added lines of those that tell of structure. Empty if git cannot show the commit: the message still
  // counts.
  std::map<std::string, std::string> changed_files() const {
    const auto checkout = Checkout::containing(source_.cwd);
    const std::string hash = source_.cursor["hash"].text();
    const std::string listed = checkout ? git_show(*checkout, {"--name-only", "-z", hash, "--"}).value_or("") : "";
    std::vector<std::string_view> paths = split(listed, '\0');
    std::erase_if(
        paths, [&](std::string_view path) { return path.empty() || rules_.excludes((source_.cwd / path).native()); });
    std::stable_partition(paths.begin(), paths.end(), agents::is_telling_file);
    keep_first(paths, max_paths);

    Strings arguments{"--unified=0", "--no-prefix", hash, "--"};
    const size_t fixed = arguments.size();
    for (const auto path : paths) {
      if (agents::is_telling_file(path)) arguments.emplace_back(path);
    }
    auto files = added_by_file(arguments.size() > fixed ? git_show(*checkout, arguments).value_or("") : "");
    for (const auto path : paths) files.try_emplace(std::string(path));
    return files;
  }

  index::Source source_;
  const index::PrivacyRules& rules_;
};

}  // namespace

std::optional<FileStamp> history_stamp(const index::Location& location) {
  const auto checkout = Checkout::containing(location.checkout);
  if (!checkout) return std::nullopt;
  const auto tables = stamp_of(checkout->git_folder / "reftable/tables.list");
  return tables ? tables : stamp_of(checkout->git_folder / "logs/HEAD");
}

std::vector<index::Source> find_commits(const index::Location& location, std::int64_t count) {
  const auto checkout = Checkout::at(location.checkout);
  if (count <= 0 || !checkout) return {};
  auto commits = commits_of(*checkout, {.limit = count}).value_or(std::vector<Commit>());
  if (commits.empty()) return {};
  std::ranges::reverse(commits);
  const std::string own_address = ascii_lower(checkout->git_line({"config", "user.email"}));

  std::vector<index::Source> found;
  for (const auto& commit : commits) {
    const std::string message = agents::reply_excerpt(agents::separate_typed(commit.message).typed);
    if (!says_something(message)) continue;
    const bool own = !own_address.empty() && ascii_lower(commit.author_address) == own_address;
    found.push_back({.id = fmt::format("{}:{}", index::commit_kind, commit.hash.substr(0, 12)),
                     .kind = std::string(index::commit_kind),
                     .project = location.project.id,
                     .file = checkout->git_folder,
                     .cwd = location.checkout,
                     .title = shorten(message.substr(0, message.find('\n')), 120),
                     .started = commit.authored,
                     .ended = commit.authored,
                     .cursor = Json::object({{"hash", commit.hash}, {"own", own}, {"message", message}})});
  }
  return found;
}

std::unique_ptr<agents::Reading> open_commit(const index::Source& source, const index::PrivacyRules& rules) {
  return std::make_unique<CommitReading>(source, rules);
}

}  // namespace cm::read
