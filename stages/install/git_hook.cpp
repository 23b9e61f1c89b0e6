#include "stages/install/git_hook.h"

#include <re2/re2.h>
#include <unistd.h>

#include "base/error.h"
#include "base/git.h"

namespace cm {

Part git_hook_part(const Path& folder, const std::string& command) {
  const auto checkout = Checkout::containing(folder);
  const auto hooks = checkout ? checkout->git({"rev-parse", "--git-path", "hooks"}) : std::nullopt;
  if (!checkout || !hooks) fail("--git-hook needs a git repository, and {} is not in one", folder.string());
  const Path file = real_path(checkout->root / trim(*hooks)) / "post-commit";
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

std::string with_git_hook(const Part& part, const std::string& script) {
  const bool sets_aside = must_set_aside(part.file);
  std::string edited = script.empty() || sets_aside ? std::string(shell_header) + "\n" : script;
  std::string lines = part.text + "\n";
  if (sets_aside || is_file(set_aside_name(part.file))) {
    lines += fmt::format("[ ! -x \"{0}\" ] || \"{0}\" \"$@\"{1}\n", set_aside_name("$0").string(), line_tag);
  }
  return edited.insert(edited.find('\n') + 1, lines);
}

}  // namespace cm
