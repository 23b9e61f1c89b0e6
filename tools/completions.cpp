#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

std::vector<Option> flags_of(const Command& command) {
  std::vector<Option> flags = options_of(command);
  std::erase_if(flags, [](const Option& option) { return !option.name.starts_with("--"); });
  flags.push_back({"--help", "Show options and an example"});
  return flags;
}

std::string in_quotes(std::string_view text) {
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

Strings program_names(const std::vector<Command>& commands) {
  Strings names = {"cm"};
  for (const auto& command : commands) names.push_back("cm-" + command.name);
  return names;
}

void print_bash(const std::vector<Command>& commands) {
  Strings verbs;
  std::string cases;
  for (const auto& command : commands) {
    verbs.push_back(command.name);
    Strings names;
    for (const auto& flag : flags_of(command)) names.push_back(flag.name);
    cases += fmt::format("      {}) words='{}' ;;\n", command.name, join(names, " "));
  }
  say(R"(_cm() {{
  local verb=${{1##*/}} words=
  if [[ $verb == cm ]]; then verb=${{COMP_WORDS[1]}}; else verb=${{verb#cm-}}; fi
  if [[ ${{1##*/}} == cm && $COMP_CWORD -eq 1 ]]; then
    words='{}'
  elif [[ $2 == -* ]]; then
    case $verb in
{}    esac
  fi
  # shellcheck disable=SC2207 # macOS has bash 3, without mapfile
  COMPREPLY=($(compgen -W "$words" -- "$2"))
}}
complete -o default -F _cm {})",
      join(verbs, " "), cases, join(program_names(commands), " "));
}

void print_zsh(const std::vector<Command>& commands) {
  say("#compdef {}\nlocal verb=${{service#cm-}}\nif [[ $service == cm ]]; then\n  if (( CURRENT == 2 )); then\n"
      "    local -a verbs=(",
      join(program_names(commands), " "));
  for (const auto& command : commands) say("      {}", in_quotes(command.name + ":" + command.summary));
  say("    )\n    _describe command verbs\n    return\n  fi\n  verb=$words[2]\n  shift words\n  (( CURRENT-- ))\nfi\n"
      "case $verb in");
  for (const auto& command : commands) {
    say("  {}) _arguments \\", command.name);
    for (const auto& flag : flags_of(command)) {
      const std::string value =
          flag.value_name.empty() ? "" : fmt::format(":{}:_files", replace_all(flag.value_name, ":", "\\:"));
      say("    {} \\", in_quotes(fmt::format("{}[{}]{}", flag.name, replace_all(flag.help, "]", "\\]"), value)));
    }
    say("    '*:argument:_files' ;;");
  }
  say("esac");
}

void print_fish(const std::vector<Command>& commands) {
  const auto described = [](std::string_view text) { return in_quotes(replace_all(text, "\\", "\\\\")); };
  for (const auto& command : commands) {
    say("complete -c cm -n __fish_use_subcommand -f -a {} -d {}", command.name, described(command.summary));
    for (const auto& flag : flags_of(command)) {
      say("complete -c cm -n 'contains -- {} (commandline -opc)[2]' -l {}{} -d {}", command.name, flag.name.substr(2),
          flag.value_name.empty() ? "" : " -r", described(flag.help));
    }
    say("complete -c cm-{0} -w 'cm {0}'", command.name);
  }
}

Exit completions_main(const Arguments& arguments) {
  const std::string shell = arguments.one_of("SHELL", {"bash", "zsh", "fish"});
  (shell == "bash" ? print_bash : shell == "zsh" ? print_zsh : print_fish)(all_commands());
  return Exit::done;
}

const Registration completions_command([] {
  return Command{"completions",
                 Group::set_up,
                 "Print the tab completions for a shell",
                 "cm completions bash > ~/.local/share/bash-completion/completions/cm",
                 {{"SHELL", "bash, zsh or fish"}},
                 completions_main};
});

}  // namespace
}  // namespace cm::cli
