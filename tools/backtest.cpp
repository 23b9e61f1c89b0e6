#include "stages/night/backtest.h"
#include "base/unicode.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

void show_quote(std::string_view label, const index::Evidence& evidence) {
  say("  {:<9} {}  \"{}\"", label, format_date(evidence.time), shorten(one_line(evidence.quote), 200));
  if (!evidence.file.empty()) say("{:24}{}:{}", "", short_path(evidence.file), evidence.line);
}

std::string cell(const night::Friction& friction) {
  return fmt::format("{} / {} / {}", friction.corrections, friction.failures, friction.conversations);
}

void show_rules(const night::Backtest& result, bool every_rule) {
  int hidden = 0;
  bool headed = false;
  for (const auto& rule : result.rules) {
    if (!every_rule && rule.after.corrections + rule.after.failures == 0) {
      ++hidden;
      continue;
    }
    if (!std::exchange(headed, true))
      say("Times that you said it / failed commands / conversations, before and after it was published:\n{:<15} {:<15} "
          "rule",
          "before", "after");
    say("{:<15} {:<15} {}", cell(rule.before), cell(rule.after), shorten(rule.value, 100));
  }
  if (hidden > 0) say("{} met no correction or failure once published; --rules lists them.", count_of(hidden, "rule"));
}

void show(const night::Backtest& result, bool every_rule) {
  if (!result.nothing_found.empty()) return print_line(result.nothing_found);
  for (const auto& repeat : result.repeats) {
    say("{}  (block: {} tokens)", repeat.value, repeat.block_tokens);
    show_quote("first", repeat.first);
    show_quote(repeat.is_correction ? "corrected" : "again", repeat.again);
    print_line("");
  }
  show_rules(result, every_rule);
  say("\nReplayed {} with {} of yours. You repeated what cm would have published {}.",
      count_of(result.conversations, "conversation"), count_of(result.turns, "turn"),
      count_of(std::ssize(result.repeats), "time"));
  if (result.conversations_with_block > 0) {
    say("The block would have cost about {} tokens in each of {}.", result.mean_block_tokens(),
        count_of(result.conversations_with_block, "conversation"));
  }
  if (result.already_written > 0) {
    say("Left out: {} that your instruction files state today.", count_of(result.already_written, "rule"));
  }
}

std::optional<Path> selected_folder(const Arguments& arguments) {
  index::Store store(index::Access::read);
  const auto selection = arguments.selection(store);
  return selection ? std::optional(selection->checkout) : std::nullopt;
}

Exit backtest_main(const Arguments& arguments) {
  ProgressLine progress;
  const night::Backtest result =
      night::backtest(selected_folder(arguments), [&](std::string_view line) { progress.show(line); });
  progress.clear();
  if (!arguments.json()) {
    show(result, arguments.has("--rules"));
    return Exit::done;
  }
  for (const auto& repeat : result.repeats) print_json(to_json(repeat));
  for (const auto& rule : result.rules) print_json(to_json(rule));
  print_json(night::summary_json(result));
  return Exit::done;
}

const Registration backtest_command([] {
  return Command{"backtest",
                 Group::look_up,
                 "Replay your history and list what you would not have had to repeat",
                 "cm backtest --all",
                 {{"--rules", "List every rule, also those that met no correction or failure"}},
                 backtest_main};
});

}  // namespace
}  // namespace cm::cli
