#include "text/command_line.h"

#include <algorithm>
#include <span>

#include "base/resources.h"
#include "text/shell.h"

namespace cm::text {
namespace {

Strings spaced_words(std::string_view text) {
  Strings words;
  for (const auto word : split(text, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

// What follows `mark` in each line of the table that is about the program, with what stands before it.
std::vector<std::pair<Strings, Strings>> spellings_of(const std::string& program, std::string_view mark) {
  static const Strings table = list_resource("data/checks/spellings.txt");
  std::vector<std::pair<Strings, Strings>> found;
  for (const std::string_view line : table) {
    if (!line.starts_with(program) || line.find_first_of(" :") != program.size()) continue;
    if (const size_t at = line.find(mark); at != std::string_view::npos)
      found.emplace_back(spaced_words(line.substr(0, at)), spaced_words(line.substr(at + mark.size())));
  }
  return found;
}

bool begins_with(const Strings& words, const Strings& start) {
  return words.size() >= start.size() && std::equal(start.begin(), start.end(), words.begin());
}

// A command taken apart.
struct Invocation {
  Strings words;               // the program first
  std::vector<size_t> places;  // of the words, in the command
  Strings usual_words;
  Strings flags;
  bool has_subcommands = false;
};

// -rf is -r and -f, but -delete is one flag, and -mfix is -m with its value. Gives whether the next word is a value.
bool add_flag(Strings& flags, const std::string& word, const Strings& valued) {
  constexpr size_t longest_cluster = 5;
  size_t end = 1;
  bool has_value = false;
  while (!has_value && end < word.size() && is_letter(word[end]))
    has_value = contains(valued, std::string{'-', word[end++]});
  if (end > longest_cluster || (end < word.size() && !has_value)) {
    flags.push_back(word);
    return contains(valued, word);
  }
  for (const char letter : word.substr(1, end - 1)) flags.push_back({'-', letter});
  if (end < word.size()) flags.push_back(flags.back() + "=" + word.substr(end));
  return has_value && end == word.size();
}

// "+HEAD:main" is "main", with force.
void respell_refspecs(Invocation& call, const std::string& force) {
  for (auto& word : call.usual_words) {
    if (word.starts_with('+')) {
      word.erase(0, 1);
      call.flags.push_back(force);
    }
    if (const size_t colon = word.find(':'); colon != 0 && colon != std::string::npos) word.erase(0, colon + 1);
    word = replace_all(word, "refs/heads/", "");
  }
}

void respell(Invocation& call) {
  const std::string program = call.words.front();
  call.usual_words = call.words;
  for (auto [other, usual] : spellings_of(program, " = ")) {
    const bool needs_more = std::erase(other, "*") > 0;
    std::erase(usual, "*");
    if (!begins_with(call.words, other) || (needs_more && call.words.size() == other.size())) continue;
    usual.insert(usual.end(), call.words.begin() + std::ssize(other), call.words.end());
    call.usual_words = usual;
  }
  for (const auto& [command, same] : spellings_of(program, ": ")) {
    if (!begins_with(call.usual_words, command)) continue;
    for (auto& flag : call.flags) {
      if (contains(same, flag)) flag = same.front();
    }
    if (contains(same, "+")) respell_refspecs(call, same.front());
  }
  for (auto [command, parts] : spellings_of(program, " ~ ")) {
    const std::string flag = command.back();
    command.pop_back();
    if (begins_with(call.usual_words, command) && std::erase(call.flags, flag) > 0)
      call.flags.insert(call.flags.end(), parts.begin(), parts.end());
  }
}

Invocation invocation_of(std::span<const std::string> command) {
  Invocation call{.words = {command.front()}, .places = {0}};
  const auto valued = spellings_of(command.front(), " >");
  call.has_subcommands = !valued.empty();
  bool flags_ended = false;
  for (size_t at = 1; at < command.size(); ++at) {
    const std::string& word = command[at];
    if (flags_ended || word.size() < 2 || !word.starts_with('-')) {
      call.words.push_back(word);
      call.places.push_back(at);
    } else if (word == "--") {
      flags_ended = true;
      call.flags.push_back(word);
    } else {
      const auto here = std::ranges::find(valued, call.words, &std::pair<Strings, Strings>::first);
      if (add_flag(call.flags, word, here == valued.end() ? Strings() : here->second) && at + 1 < command.size())
        call.flags.push_back(call.flags.back() + "=" + command[++at]);
    }
  }
  respell(call);
  return call;
}

bool has_words(const Strings& words, const Strings& wanted, bool has_subcommands, bool generous) {
  auto next = words.begin();
  for (size_t at = 1; at < wanted.size(); ++at) {
    next = std::find_if(next + 1, words.end(), [&](const std::string& word) {
      return word == wanted[at] || (generous && word.starts_with(wanted[at] + ":"));
    });
    if (next == words.end() || (at == 1 && has_subcommands && !generous && next != words.begin() + 1)) return false;
  }
  return true;
}

bool fits(std::span<const std::string> command, const Strings& pattern, bool generous) {
  if (command.front() != pattern.front()) return false;
  const Invocation call = invocation_of(command);
  const Invocation wanted = invocation_of(pattern);
  const auto is_given = [&](const std::string& flag) {
    // In `git checkout --` the dashes are the point; in `git checkout -- .` they may be left out.
    if (flag == "--" && pattern.back() != flag) return true;
    return std::ranges::any_of(call.flags,
                               [&](const auto& given) { return given == flag || given.starts_with(flag + "="); });
  };
  return (has_words(call.words, wanted.words, call.has_subcommands, generous) ||
          has_words(call.usual_words, wanted.usual_words, call.has_subcommands, generous)) &&
         (generous || std::ranges::all_of(wanted.flags, is_given));
}

std::string without_folder(const std::string& program) {
  return program.substr(program.rfind('/') + 1);
}

// What `npx` or `uv run` starts; empty if the command is no launcher.
Strings launched_by(const Strings& command) {
  const auto launchers = spellings_of(command.front(), " @");
  if (launchers.empty()) return {};
  const Invocation call = invocation_of(command);
  for (const auto& [launcher, own_commands] : launchers) {
    if (call.words.size() <= launcher.size() || !begins_with(call.words, launcher)) continue;
    if (contains(own_commands, call.words[launcher.size()])) return {};
    Strings launched(command.begin() + static_cast<std::ptrdiff_t>(call.places[launcher.size()]), command.end());
    launched.front() = without_folder(launched.front().substr(0, launched.front().find('@', 1)));
    return launched;
  }
  return {};
}

bool allows_launcher(std::string_view rule, const std::string& launcher) {
  const std::string words = ascii_lower(rule);
  return contains(words, launcher) || contains(words, "directly") || contains(words, "bare ");
}

}  // namespace

const std::vector<CommandLine::Command>& CommandLine::commands() const {
  if (commands_) return *commands_;
  std::vector<Command> found;
  for (Strings& command : programs_run_by(line_)) found.push_back({std::move(command)});
  for (size_t at = 0; at < found.size(); ++at) {
    auto [words, launcher] = Command(found[at]);
    const std::string program = words.front();
    if (Strings launched = launched_by(words); !launched.empty()) {
      found.push_back({std::move(launched), program});
    } else if (words.size() > 2 && program.starts_with("python") && words[1] == "-m") {
      found.push_back({{words.begin() + 2, words.end()}, launcher});
    } else if (program.starts_with("pip3")) {
      words.front() = "pip";
      found.push_back({words, launcher});
    } else if (program == "docker-compose") {
      words.front() = "compose";
      words.insert(words.begin(), "docker");
      found.push_back({words, program});
    }
  }
  // Who bans `python` wants it run through a launcher.
  std::erase_if(found, [](const Command& one) { return !one.launcher.empty() && one.words[0].starts_with("python"); });
  // As written too, so that a wrapper such as sudo can itself be asked for.
  for (Strings& command : commands_written_in(line_)) {
    if (std::ranges::find(found, command, &Command::words) == found.end()) found.push_back({std::move(command)});
  }
  return commands_.emplace(std::move(found));
}

Strings CommandLine::words_if_named(std::string_view pattern) const {
  const std::string_view program = pattern.substr(0, pattern.find(' '));
  if (program.find_first_of("/'\"\\") == std::string_view::npos && !contains(line_, program)) return {};
  const auto is_missing = [&](std::string_view word) {
    return std::ranges::all_of(word, is_alphanumeric) && !contains(line_, word);
  };
  const std::string name = without_folder(std::string(program));
  if (std::ranges::any_of(split(pattern, ' '), is_missing) && spellings_of(name, " = ").empty()) return {};
  std::vector<Strings> wanted = commands_written_in(pattern);
  if (wanted.empty()) return {};
  wanted.front().front() = without_folder(wanted.front().front());
  return std::move(wanted.front());
}

bool CommandLine::runs(std::string_view pattern, std::string_view unless, std::string_view rule) const {
  const Strings wanted = words_if_named(pattern);
  if (wanted.empty()) return false;
  Strings excused = wanted;
  excused.emplace_back(unless);
  return std::ranges::any_of(commands(), [&](const Command& command) {
    return fits(command.words, wanted, false) && (unless.empty() || !fits(command.words, excused, false)) &&
           (command.launcher.empty() || !allows_launcher(rule, command.launcher));
  });
}

bool CommandLine::may_run(std::string_view pattern) const {
  const Strings wanted = words_if_named(pattern);
  if (wanted.empty()) return false;
  for (const Command& one : commands()) {
    Strings command = one.words;
    for (size_t at = 0; at < command.size(); ++at) {
      command[at] = without_folder(command[at]);
      if (fits(std::span(command).subspan(at), wanted, true)) return true;
    }
  }
  return false;
}

}  // namespace cm::text
