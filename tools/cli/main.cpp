#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>

#include "base/error.h"
#include "base/resources.h"
#include "tools/cli/command.h"

namespace cm::cli {
namespace {

// What a person uses, in the order that they meet them.
constexpr auto first_commands = std::to_array<std::string_view>(
    {"dream", "install", "status", "review", "list", "why", "remember", "forget", "undo", "search", "serve", "doctor"});

void print_usage() {
  fmt::print(
      "cm turns what you tell your coding agents into a short, true block in CLAUDE.md.\n\n"
      "Usage: cm COMMAND [OPTIONS], or cm-COMMAND [OPTIONS]\n");
}

void print_overview(const std::vector<Command>& commands) {
  print_usage();
  fmt::print("\n");
  for (const auto name : first_commands)
    fmt::print("  {:<10}{}\n", name, std::ranges::find(commands, name, &Command::name)->summary);
  fmt::print(
      "\nStart with `cm dream --dry-run` in a project. `cm COMMAND --help` shows options and an example,\n"
      "and `cm help --all` lists every command.\n");
}

void print_all_commands(const std::vector<Command>& commands) {
  constexpr auto headings =
      std::to_array({"Every day", "By hand", "Looking things up", "Stages, for scripts and agents", "Set-up"});
  print_usage();
  std::optional<Group> group;
  for (const auto& command : commands) {
    if (group != command.group) fmt::print("\n{}:\n", headings.at(static_cast<size_t>(command.group)));
    group = command.group;
    fmt::print("  {:<21}{}\n", command.name, command.summary);
  }
}

std::string bare_name(const Option& option) {
  return replace_all(replace_all(replace_all(option.name, "[", ""), "]", ""), "...", "");
}

CLI::Option* declare(CLI::App& app, const Option& option) {
  const bool named = option.name.starts_with("--");
  if (named && option.value_name.empty()) return app.add_flag(option.name, option.help);
  CLI::Option* declared = app.add_option(bare_name(option), CLI::callback_t(), option.help);
  declared->type_name(option.value_name);
  if (contains(option.name + option.value_name, "...")) {
    declared->expected(1, CLI::detail::expected_max_vector_size)->take_all()->allow_extra_args();
  }
  return declared->required(!named && !option.name.starts_with('['));
}

// CLI11 would split "[a,b]" into a list and take "--force is banned" for a flag. A NUL, which no argument can hold,
// hides such text from it.
void shield_text(std::string& word) {
  const bool is_sentence = word.starts_with('-') && word.find(' ') < word.find('=');
  if (word.starts_with('[') || is_sentence) word.insert(word.begin(), '\0');
}

Exit run_command(const Command& command, Strings words) {
  CLI::App app(command.summary, "cm " + command.name);
  app.footer("Example:\n  " + replace_all(command.example, "\n", "\n  "));
  std::map<std::string, CLI::Option*> declared;
  for (const auto& option : options_of(command)) declared[bare_name(option)] = declare(app, option);
  declared["--all"]->excludes(declared["--project"]);

  try {
    std::reverse(words.begin(), words.end());
    std::for_each(words.begin(), words.end(), shield_text);
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app.help());
    return Exit::done;
  } catch (const CLI::ParseError& error) {
    fail("{}\nExample: {}", error.what(), split_lines(command.example).front());
  }
  std::map<std::string, Strings> given;
  for (const auto& [name, option] : declared) {
    for (const auto& word : option->results()) given[name].push_back(word.substr(word.starts_with('\0') ? 1 : 0));
  }
  return command.run(Arguments(std::move(given)));
}

Exit run(Strings words) {
  const std::vector<Command> commands = all_commands();
  const std::string program = Path(words.front()).filename();
  if (program.starts_with("cm-")) {
    words.front() = program.substr(3);
  } else {
    words.erase(words.begin());
  }
  if (words.size() == 2 && words.front() == "help" && !words.back().starts_with('-')) words = {words.back(), "--help"};
  const std::string verb = words.empty() ? "help" : words.front();

  for (const auto& command : commands) {
    if (command.name == verb) return run_command(command, {words.begin() + 1, words.end()});
  }
  if (verb == "--version") {
    fmt::print("cm {}\n", version());
  } else if (verb == "--verbs") {
    for (const auto& command : commands) fmt::print("{}\n", command.name);
  } else if (verb == "help" || verb == "--help" || verb == "-h") {
    contains(words, "--all") ? print_all_commands(commands) : print_overview(commands);
  } else {
    fail("there is no command \"{}\"; `cm help --all` lists them", verb);
  }
  return Exit::done;
}

}  // namespace
}  // namespace cm::cli

int main(int argc, char** argv) {
  try {
    const cm::cli::Exit exit = cm::cli::run({argv, argv + argc});
    if (std::fflush(stdout) != 0) cm::fail("cannot write to standard output: {}", cm::errno_text(errno));
    return static_cast<int>(exit);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cm: %s\n", error.what());
    // To an agent, exit 2 from a hook means "drop the user's prompt".
    const bool is_hook = argc > 1 && std::string_view(argv[1]) == "hook";
    return static_cast<int>(is_hook ? cm::cli::Exit::done : cm::cli::Exit::error);
  }
}
