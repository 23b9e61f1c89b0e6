#include "tools/setup/part.h"

#include <re2/re2.h>
#include <unistd.h>

#include "base/error.h"
#include "base/git.h"
#include "tools/setup/agents.h"

namespace cm::setup {
namespace {

std::string without_tagged_lines(std::string text) {
  for (size_t tag = text.find(line_tag); tag != std::string::npos; tag = text.find(line_tag)) {
    const size_t begin = text.rfind('\n', tag) + 1;
    text.erase(begin, std::min(text.find('\n', tag), text.size()) + 1 - begin);
  }
  return text;
}

std::string with_cron_line(const std::string& crontab, const std::string& line) {
  if (contains(crontab, line)) return crontab;
  const std::string others = without_tagged_lines(crontab);
  return others + (others.empty() || others.ends_with('\n') ? "" : "\n") + line + "\n";
}

std::string with_git_hook(const Part& part, const std::string& script) {
  const bool sets_aside = must_set_aside(part.file);
  std::string edited = script.empty() || sets_aside ? std::string(shell_header) + "\n" : script;
  std::string lines = part.text + "\n";
  if (sets_aside || is_file(set_aside_name(part.file))) {
    lines += fmt::format("[ ! -x \"{0}\" ] || \"{0}\" \"$@\"{1}\n", set_aside_name("$0").string(), line_tag);
  }
  return edited.insert(edited.find('\n') + 1, lines);
}

}  // namespace

std::string with_part(const Part& part, const Content& content) {
  const std::string text = content.value_or("");
  switch (part.kind) {
    case PartKind::agent_json:
      return with_wiring(part, text);
    case PartKind::agent_toml:
      return with_toml_server(part, text);
    case PartKind::crontab:
      return with_cron_line(text, part.text);
    case PartKind::git_hook:
      return contains(text, part.text) ? text : with_git_hook(part, without_tagged_lines(text));
    case PartKind::own_file:
      break;
  }
  return part.text;
}

Content without_part(const Part& part, const Content& content) {
  if (!content || part.kind == PartKind::own_file) return std::nullopt;
  std::string rest = part.kind == PartKind::agent_json   ? without_wiring(part, *content)
                     : part.kind == PartKind::agent_toml ? without_toml_server(part, *content)
                                                         : without_tagged_lines(*content);
  const bool is_bare = contains({"", "{}", std::string(shell_header)}, trim(rest));
  if (!is_bare || rest == *content) return rest;
  if (part.found["missing"].boolean()) return std::nullopt;
  return part.found["blank"].text(rest);
}

Json describe_found(const Part& part, const Content& content) {
  if (!content || (part.kind == PartKind::git_hook && must_set_aside(part.file))) {
    return Json::object({{"missing", true}});
  }
  if (trim(without_bom(*content)).empty()) return Json::object({{"blank", *content}});
  return part.kind == PartKind::agent_json ? describe_wiring(part, *content) : Json::object();
}

Part git_hook_part(const Path& folder, const std::string& command) {
  const auto checkout = Checkout::containing(folder);
  const auto hooks = checkout ? checkout->git({"rev-parse", "--git-path", "hooks"}) : std::nullopt;
  if (!checkout || !hooks) fail("--git-hook needs a git repository, and {} is not in one", folder.string());
  const Path file = real_path(checkout->root / trim(*hooks)) / "post-commit";
  if (!is_within(file, checkout->root) && !is_within(file, checkout->main_root()) &&
      !is_within(file, real_path(checkout->common_folder))) {
    fail(
        "{} lies outside this repository and may run in others; if you want that, add the line `cm-hook post-commit` "
        "to it",
        file.string());
  }
  if (checkout->tracks(file)) {
    fail("{} is checked in, so it is not ours to change; add the line `cm-hook post-commit` to it", file.string());
  }
  // The script first runs itself to its end, so ours comes after it even if it ends in `exit` or `exec`.
  return {
      .kind = PartKind::git_hook,
      .owner = "git-hook",
      .what = "git post-commit hook",
      .file = file,
      .text = fmt::format(R"([ -n "${{CM_CHAINED:-}}" ] || {{ CM_CHAINED=1 "$0" "$@" || :; {} </dev/null; exit; }}{})",
                          command, line_tag)};
}

bool must_set_aside(const Path& hook) {
  if (fs::is_symlink(hook)) return true;
  const auto script = read_if_exists(hook);
  static const RE2 shell(R"(^#![^\n]*[/ ](?:ba|da|k|z)?sh(?: [^\n]*)?\n)", RE2::Latin1);
  return script && (access(hook.c_str(), X_OK) != 0 || !RE2::PartialMatch(*script, shell));
}

Path set_aside_name(const Path& hook) {
  return hook.string() + ".before-cm";
}

}  // namespace cm::setup
