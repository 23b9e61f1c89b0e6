#include "index/watch.h"

#include <fnmatch.h>

#include <algorithm>

namespace cm::index {
namespace {

bool is_requirement(const Check& check) {
  return check.kind == CheckKind::before_commit || check.kind == CheckKind::before_stop;
}

// "any" is not in "company".
int whole_words_in(std::string_view text, std::string_view words) {
  const auto splits_a_word = [&](size_t at) {
    return at > 0 && at < text.size() && is_wordy(text[at - 1]) && is_wordy(text[at]);
  };
  int count = 0;
  for (size_t at = text.find(words); at != std::string_view::npos; at = text.find(words, at + 1)) {
    if (!splits_a_word(at) && !splits_a_word(at + words.size())) ++count;
  }
  return count;
}

bool watches_file(const Check& check, const Watch::Edit& edit) {
  if (!check.paths.empty()) return covers_file(check.paths, edit.file);
  if (check.kind == CheckKind::deny_edit) return true;
  return !edit.file.ends_with(".md") && !edit.file.ends_with(".mdx") && !edit.file.ends_with(".rst");
}

bool counts_for(const Check& check, std::span<const Watch::Edit> made) {
  int rise = 0;
  for (const Watch::Edit& edit : made) {
    if (!watches_file(check, edit)) continue;
    if (check.text.empty()) return true;
    rise += whole_words_in(edit.added, check.text) - whole_words_in(edit.removed, check.text);
  }
  return rise > 0;
}

// Without FNM_PATHNAME a star also crosses folders. Each "**/" and "{a,b}" multiplies the work, so few are followed.
bool fits_glob(const std::string& glob, const std::string& file, int choices_left = 6) {
  const auto fits_with = [&](size_t from, size_t to, std::string_view choice) {
    return fits_glob(std::string(glob).replace(from, to - from, choice), file, choices_left - 1);
  };
  if (const size_t at = glob.find("**/"); at != std::string::npos && choices_left > 0)
    return fits_with(at, at + 3, "") || fits_with(at, at + 3, "*/");
  const size_t close = glob.find('}');
  if (const size_t open = glob.rfind('{', close);
      close != std::string::npos && open != std::string::npos && choices_left > 0) {
    return std::ranges::any_of(split(std::string_view(glob).substr(open + 1, close - open - 1), ','),
                               [&](std::string_view choice) { return fits_with(open, close + 1, choice); });
  }
  return fnmatch((glob.ends_with('/') ? glob + "*" : glob).c_str(), file.c_str(), 0) == 0;
}

}  // namespace

bool covers_file(const Strings& globs, const std::string& file) {
  return std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) {
    return file == glob || file.starts_with(glob.ends_with('/') ? glob : glob + "/") || fits_glob(glob, file);
  });
}

Watch::Fired Watch::command(const text::CommandLine& whole, const text::CommandLine& in_project) {
  const auto line_for = [&](const Check& check) -> auto& { return check.project == 0 ? whole : in_project; };
  Fired fired;
  for (const Check& check : checks_) {
    if (check.kind == CheckKind::deny_command && line_for(check).runs(check.command, check.text, check.rule))
      return {&check};
  }
  Fired met;
  for (const Check& check : checks_) {
    const text::CommandLine& line = line_for(check);
    const bool is_marked = marked_.contains(check.id);
    if (check.kind == CheckKind::remind && !is_marked && line.runs(check.command)) fired.push_back(&check);
    if (!is_requirement(check) || !is_marked) continue;
    if (line.may_run(check.command)) {
      met.push_back(&check);
    } else if (check.kind == CheckKind::before_commit && line.runs("git commit")) {
      fired.push_back(&check);
    }
  }
  for (const Check* check : fired.empty() ? met : fired) {
    if (marked_.erase(check->id) == 0) marked_.insert(check->id);
  }
  return fired;
}

bool Watch::counts_text() const {
  return std::ranges::any_of(
      checks_, [](const Check& check) { return check.kind != CheckKind::deny_command && !check.text.empty(); });
}

Watch::Fired Watch::edits(std::span<const Edit> made) {
  Fired denying;
  Fired flagging;
  Strings owed;
  for (const Check& check : checks_) {
    if (check.kind == CheckKind::deny_command || check.kind == CheckKind::remind) continue;
    if (!counts_for(check, made)) continue;
    if (check.kind == CheckKind::deny_edit) denying.push_back(&check);
    if (check.kind == CheckKind::flag_edit) flagging.push_back(&check);
    if (is_requirement(check)) owed.push_back(check.id);
  }
  if (!denying.empty()) return denying;
  marked_.insert(owed.begin(), owed.end());
  return flagging;
}

Watch::Fired Watch::stop() {
  Fired fired;
  for (const Check& check : checks_) {
    if (check.kind == CheckKind::before_stop && marked_.erase(check.id) > 0) fired.push_back(&check);
  }
  return fired;
}

void Watch::forgive() {
  for (const Check& check : checks_) {
    if (is_requirement(check)) marked_.erase(check.id);
  }
}

}  // namespace cm::index
