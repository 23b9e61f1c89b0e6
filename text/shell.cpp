#include "text/shell.h"

#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include <array>
#include "base/resources.h"

namespace cm::text {
namespace {

constexpr int deepest_nesting = 16;

struct SimpleCommand {
  Strings words;  // without quotes; the files of redirections come last
  std::string_view typed;
  std::vector<std::string_view> outputs;  // the redirections in `typed` that only take its output
  std::string_view then;                  // the operator after it
};

class Splitter {
 public:
  explicit Splitter(std::string_view line) : rest_(line) {}

  // Reads up to `closer`, or to the end.
  void read_list(char closer, int depth) {
    Command command;
    while (!rest_.empty() && depth < deepest_nesting) {
      const char* here = rest_.data();
      const char c = take();
      if (c == closer) break;
      if (c == '#' && !command.word) {
        take_until("\n");
      } else if (c == '<' && take_if("<")) {
        if (!take_if("<")) read_document_name();
      } else if (c == '<' || c == '>' || (c == '&' && take_if(">"))) {
        read_redirection(here, command);
      } else if (c == '(' || c == '`') {
        if (!command.word) command.redirection = nullptr;
        read_list(c == '(' ? ')' : c, depth + 1);
      } else if (contains(";&|)\n", {&c, 1})) {
        const bool doubled = (c == '&' || c == '|') && take_if({&c, 1});
        if (c == '|' && !doubled) take_if("&");
        finish(command, {here, doubled ? 2U : 1U});
        if (c == '\n') skip_documents();
      } else if (contains(" \t\r", {&c, 1})) {
        command.end_word();
      } else {
        read_word_part(c, command, depth);
        command.reach(here, std::to_address(rest_.begin()));
      }
    }
    finish(command, {});
  }

  std::vector<SimpleCommand> commands;

 private:
  struct Command : SimpleCommand {
    std::optional<std::string> word;
    const char* redirection = nullptr;  // where the one starts whose file is being read
    bool is_output = false;
    Strings files;

    const char* end() const { return typed.data() + typed.size(); }
    void reach(const char* from, const char* to) { typed = {typed.empty() ? from : &typed.front(), to}; }
    void add(std::string_view text) { (word ? *word : word.emplace()) += text; }
    void end_word() {
      if (!word) return;
      if (redirection == nullptr) words.push_back(*word);
      if (redirection != nullptr && !parse_integer(*word)) files.push_back(*word);
      if (redirection != nullptr && is_output) outputs.emplace_back(redirection, end());
      redirection = nullptr;
      word.reset();
    }
  };

  void read_redirection(const char* start, Command& command) {
    const bool is_output = *start != '<';
    // The 2 of 2>&1 is part of the operator.
    if (command.word && command.word->size() == 1 && is_digit(start[-1]) && command.redirection == nullptr) {
      command.word.reset();
      --start;
    }
    command.end_word();
    if (!take_if(">") && !take_if("&")) take_if("|");
    command.reach(start, std::to_address(rest_.begin()));
    command.redirection = start;
    command.is_output = is_output;
  }

  char take() {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  bool take_if(std::string_view start) {
    const bool found = rest_.starts_with(start);
    if (found) rest_.remove_prefix(start.size());
    return found;
  }

  std::string_view take_until(std::string_view stops) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void read_word_part(char c, Command& command, int depth) {
    if (c == '\\') {
      if (!take_if("\n") && !rest_.empty()) command.add(std::string(1, take()));
    } else if (c == '\'') {
      command.add(take_until("'"));
      take_if("'");
    } else if (c == '"') {
      read_quoted(command, depth);
    } else {
      command.add({&c, 1});
    }
  }

  void read_quoted(Command& command, int depth) {
    for (command.add(take_until("\"\\`$")); !rest_.empty(); command.add(take_until("\"\\`$"))) {
      const char c = take();
      if (c == '"') return;
      if (c == '`' || (c == '$' && take_if("("))) {
        read_list(c == '`' ? c : ')', depth + 1);
      } else {
        command.add(std::string(1, c == '\\' && !rest_.empty() ? take() : c));
      }
    }
  }

  void read_document_name() {
    while (take_if("-") || take_if(" ")) {
    }
    std::string name(take_until(" \t\r\n;&|)<>"));
    std::erase_if(name, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
    documents_.push_back(name);
  }

  void skip_documents() {
    for (const auto& name : documents_) {
      while (!rest_.empty() && trim(take_until("\n")) != name) take_if("\n");
    }
    documents_.clear();
  }

  void finish(Command& command, std::string_view then) {
    command.end_word();
    if (!command.words.empty()) {
      command.words.insert(command.words.end(), command.files.begin(), command.files.end());
      commands.push_back({command.words, command.typed, command.outputs, then});
    }
    command = {};
  }

  std::string_view rest_;
  Strings documents_;
};

std::vector<SimpleCommand> commands_in(std::string_view line, int depth = 0) {
  Splitter splitter(line);
  splitter.read_list('\0', depth);
  return std::move(splitter.commands);
}

std::string without_outputs_and_timer(const SimpleCommand& command) {
  static const RE2 timer(R"(^(?:time|timeout \d+s?) )");
  std::string text(command.typed);
  for (const auto output : command.outputs)
    text.replace(static_cast<size_t>(output.data() - command.typed.data()), output.size(), output.size(), ' ');
  text = one_line(text);
  if (text.starts_with("time")) RE2::Replace(&text, timer, "");
  return text;
}

// A switch, such as CI=1, and the name of another variable give nothing away.
std::string without_values(std::string_view command) {
  static const RE2 assignment(
      R"re((?:^| )(["']?)([A-Za-z_]\w*|-[PD] ?[A-Za-z_][\w.:-]*)=((?:"[^"]*"|'[^']*'|[^\s"'])*))re");
  static const RE2 plain(R"re([01]?|true|false|ON|OFF|"?\$\{?\w+\}?"?)re");
  std::string result;
  std::array<re2::StringPiece, 4> found;
  bool leads = true;
  while (assignment.Match(command, 0, command.size(), RE2::UNANCHORED, found.data(), found.size())) {
    const auto start = static_cast<size_t>(found[3].data() - command.data());
    size_t end = start + found[3].size();
    if (!found[1].empty()) end = std::min(command.find(found[1][0], start), command.size());
    const std::string_view value = command.substr(start, end - start);
    // After the program, `count=3` is an argument, and `-Dcount=3` a variable. `-Dtest=` picks the tests to run.
    const bool is_property = found[2][0] == '-' && found[2] != "-Dtest";
    leads = leads && found[0].data() == command.data();
    const bool is_variable = leads || is_property || std::ranges::none_of(found[2], is_lower);
    result.append(command.substr(0, start)).append(is_variable && !RE2::FullMatch(value, plain) ? "…" : value);
    command.remove_prefix(end);
  }
  return result.append(command);
}

Strings without_wrappers(const Strings& words) {
  static const Strings wrappers = list_resource("data/search/shell_wrappers.txt");
  std::string flags_with_value;
  bool wrapped = false;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string name = word->substr(word->rfind('/') + 1);
    const auto wrapper = std::find_if(wrappers.begin(), wrappers.end(),
                                      [&](const auto& line) { return split(line, ' ').front() == name; });
    if (wrapper != wrappers.end()) {
      // `command -v npm` only asks where it is.
      if (name == "command" && word + 1 != words.end() && ascii_lower(word[1]) == "-v") return {};
      flags_with_value = *wrapper + " ";
      wrapped = true;
    } else if (wrapped && word->find_first_of("-0123456789") == 0) {
      if (contains(flags_with_value, " " + *word + " ") && word + 1 != words.end()) ++word;
    } else if (!contains(*word, "=")) {
      Strings command(word, words.end());
      command.front() = name;
      return command;
    }
  }
  return {};
}

void collect(std::string_view line, int depth, std::vector<Strings>& found);

void collect_command(const Strings& words, int depth, std::vector<Strings>& found) {
  const Strings command = without_wrappers(words);
  if (command.empty() || depth >= deepest_nesting) return;
  found.push_back(command);
  if (command.front() == "eval") collect(join({command.begin() + 1, command.end()}, " "), depth + 1, found);
  const bool is_shell = contains({"sh", "bash", "zsh", "dash"}, command.front());
  for (auto word = command.begin() + 1; word != command.end() && word + 1 != command.end(); ++word) {
    if (is_shell && word->starts_with('-') && word->ends_with('c')) collect(word[1], depth + 1, found);
    if (command.front() != "find" || !word->starts_with("-exec")) continue;
    const auto end = std::find_if(word, command.end(), [](const auto& one) { return one == ";" || one == "+"; });
    collect_command({word + 1, end}, depth + 1, found);
  }
}

void collect(std::string_view line, int depth, std::vector<Strings>& found) {
  for (const auto& written : commands_in(line, depth)) collect_command(written.words, depth, found);
}

// Empty where only the shell can tell.
Path folder_named(const std::string& target, const Path& from) {
  if (target.find_first_of("~$*") != std::string::npos || target.starts_with('-')) return {};
  const Path folder = (from / target / "").lexically_normal().parent_path();
  return folder.is_absolute() ? folder : Path();
}

Path folder_after_cd(const SimpleCommand& cd, const Path& from) {
  return folder_named(cd.words.size() > 1 ? cd.words[1] : "~", from);
}

bool names_its_folder(const Strings& words) {
  return words.size() > 2 && words[1] == "-C" && contains({"git", "make", "pnpm", "go"}, words[0]);
}

}  // namespace

std::vector<Strings> programs_run_by(std::string_view line) {
  std::vector<Strings> found;
  collect(line, 0, found);
  return found;
}

std::vector<Strings> commands_written_in(std::string_view line) {
  std::vector<Strings> found;
  for (auto& command : commands_in(line)) found.push_back(std::move(command.words));
  return found;
}

std::string without_commands_elsewhere(std::string_view line, const Path& start,
                                       const std::function<bool(const Path&)>& is_ours) {
  std::string kept(line);
  if (!contains(line, "cd ") && !contains(line, " -C ")) return kept;
  // With these a command may lead back unseen, or the folder is about to become ours.
  for (const char* sign : {"`", "$(", "<<", "pushd", "popd", "worktree"}) {
    if (contains(line, sign)) return kept;
  }
  Path folder = start;
  bool has_left = false;
  size_t end = 0;
  for (const auto& command : commands_in(line)) {
    const auto at = static_cast<size_t>(command.typed.data() - line.data());
    if (at < end) return std::string(line);
    const std::string_view gap = line.substr(end, at - end);
    end = at + command.typed.size();
    // A `cd` ends with its subshell, and only `&&` shows that it worked.
    if (contains(gap, ")") || (!contains(gap, "&&") && trim(gap) != "|")) {
      if (folder != start) folder.clear();
      has_left = false;
    }
    const bool moves = names_its_folder(command.words);
    const Path place = moves ? folder_named(command.words[2], folder) : folder;
    const auto leads_back = [&](const std::string& word) {
      const Path path = (place / word.substr(word.find('=') + 1)).lexically_normal();
      return word == "cd" || contains(word, "cd ") || word.find_first_of("~$") != std::string::npos || is_ours(path);
    };
    if (command.words.front() == "cd") {
      folder = folder_after_cd(command, folder);
      has_left = !folder.empty() && command.then == "&&" && !contains(gap, "|") && !is_ours(folder);
    } else if (has_left || moves) {
      const bool stays_away = !place.empty() && !is_ours(place) && std::ranges::none_of(command.words, leads_back);
      has_left = has_left && stays_away;
      if (stays_away) kept.replace(at, command.typed.size(), ":" + std::string(command.typed.size() - 1, ' '));
    }
  }
  return kept;
}

std::vector<ShellStep> steps_of(std::string_view line, const Path& project) {
  if (line.find_first_of("\n`()\\") != std::string_view::npos || contains(line, "<<") || line.ends_with("…")) return {};
  std::vector<ShellStep> steps;
  Path folder = project;
  std::string_view before;
  for (const auto& command : commands_in(line)) {
    if (command.words.front() == "cd") {
      folder = folder_after_cd(command, folder);
      if (folder.empty()) break;
    } else if (before != "|" && before != "||" && (folder == project || is_within(folder, project))) {
      steps.push_back({without_values(without_outputs_and_timer(command)), command.typed,
                       folder == project ? "" : folder.lexically_relative(project).string(), command.then != "|"});
    }
    before = command.then;
    if (before == ";" || before == "||" || before == "&") {
      for (auto& step : steps) step.decides = false;
    }
  }
  return steps;
}

}  // namespace cm::text
