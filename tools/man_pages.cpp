#include "base/error.h"
#include "base/resources.h"
#include "base/settings.h"
#include "base/unicode.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

// Text that starts a line also needs "\&" before it, or a full stop would make it a request.
std::string roff(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const auto letter = static_cast<std::uint32_t>(take_code_point(text));
    switch (letter) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '`':
        escaped += "\\(ga";
        break;
      default:
        escaped += letter < 0x80 ? std::string(1, static_cast<char>(letter)) : fmt::format("\\[u{:04X}]", letter);
    }
  }
  return escaped;
}

std::string item(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n\\&{}\n", roff(term), roff(meaning));
}

std::string heading(const std::string& name, std::string_view summary) {
  return fmt::format(".TH {} 1 \"\" \"cm {}\"\n.ad l\n.nh\n.SH NAME\n{} \\- {}\n", name, version(), roff(name),
                     roff(summary));
}

std::string command_page(const Command& command) {
  std::string positionals;
  std::string options;
  for (const auto& option : options_of(command)) {
    if (!option.name.starts_with("--")) positionals += " " + option.name;
    options += item(trim(option.name + " " + option.value_name), option.help);
  }
  std::string page = heading("cm-" + command.name, command.summary);
  page += fmt::format(".SH SYNOPSIS\n\\fBcm {}\\fR [OPTIONS]{}\n.SH OPTIONS\n{}.SH EXAMPLES\n.nf\n", roff(command.name),
                      roff(positionals), options);
  for (const auto line : split_lines(command.example)) page += fmt::format("\\&{}\n", roff(line));
  return page + ".fi\n.SH SEE ALSO\n.BR cm (1)\n";
}

std::string overview_page(const std::vector<Command>& commands) {
  std::string page = heading("cm", "a memory that coding agents can trust");
  page += built_in_resource("data/install/cm.roff");
  page += ".SH COMMANDS\n";
  for (const auto& command : commands) page += item(command.name, command.summary);
  page += ".SH SETTINGS\n";
  for (const auto& spec : setting_specs()) {
    if (!spec.help.empty()) page += item(spec.key + " = " + spec.fallback.dump(), spec.help);
  }
  return page;
}

Exit man_pages_main(const Arguments& arguments) {
  const Path folder = arguments.text("DIR");
  const std::vector<Command> commands = all_commands();
  std::map<Path, std::string> pages{{folder / "cm.1", overview_page(commands)}};
  for (const auto& command : commands) pages[folder / fmt::format("cm-{}.1", command.name)] = command_page(command);
  for (const auto& [file, page] : pages) {
    const auto old = read_if_exists(file);
    if (old && !old->starts_with(fmt::format(R"(.TH {} 1 "" "cm )", file.stem().string())))
      fail("{} is not a page of cm's, so nothing is written", file.string());
  }
  for (const auto& [file, page] : pages) write_file(file, page);
  if (!arguments.json()) say("Wrote {} to {}.", count_of(std::ssize(commands) + 1, "page"), folder.string());
  return Exit::done;
}

const Registration man_pages_command([] {
  return Command{"man-pages",
                 Group::set_up,
                 "Write a man page for cm and for each command",
                 "cm man-pages ~/.local/share/man/man1",
                 {{"DIR", "The folder to write them to"}},
                 man_pages_main};
});

}  // namespace
}  // namespace cm::cli
