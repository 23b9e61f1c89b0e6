#include "stages/dream/reading/exchanges.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/unicode.h"
#include "text/cues.h"

namespace cm::reading {
namespace {

// In bytes.
constexpr size_t longest_turn = 2400;
constexpr size_t short_turn = 200;
constexpr size_t usual_context = 100;
constexpr size_t accepted_context = 280;
constexpr size_t option_context = 200;
constexpr size_t pasted_context = 80;

std::string tail_of(std::string_view text, size_t most_bytes) {
  std::string line = one_line(text);
  if (line.size() <= most_bytes) return line;
  size_t start = line.size() - most_bytes;
  while ((static_cast<unsigned char>(line[start]) & 0xC0U) == 0x80) ++start;
  constexpr size_t longest_word = 16;
  if (const size_t space = line.find(' ', start); space < start + longest_word) start = space + 1;
  return "…" + line.substr(start);
}

// The more a person wrote, the less their words lean on the reply.
size_t context_size(const index::Turn& turn) {
  const bool is_short = turn.text.size() <= short_turn;
  if (index::accepts_reply(turn)) return is_short ? accepted_context : usual_context;
  return is_short ? usual_context : 0;
}

// Rules of tables, emphasis, fences and the targets of links cost tokens and say nothing.
std::string without_decoration(std::string_view reply) {
  static const RE2 decoration(R"(```\w*|\*\*|\]\([^)\s]*\)|[-─━=|: ]{6,})");
  std::string text(reply);
  RE2::GlobalReplace(&text, decoration, " ");
  return text;
}

// Lines of a log or of code, as opposed to a sentence, an item of a list or anything in another script.
bool is_machine_line(std::string_view line) {
  static const RE2 written(R"((?:\pL{2,},? ){3}\pL|[^\PL\p{Latin}]|^\s*(?:[-*]|\d+[.)]) |^[\pL\s,.'!?]+$)");
  return !RE2::PartialMatch({line.data(), line.size()}, written);
}

// Of a long run of such lines, the first and the last are enough to show what was pasted.
std::string without_logs(std::string_view text) {
  constexpr std::ptrdiff_t shortest_log = 5;
  const auto lines = split_lines(text);
  std::string kept;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    kept += fmt::format("{}\n", *line);
    const auto end = std::find_if_not(line, lines.end(), is_machine_line);
    if (end - line < shortest_log) continue;
    line = end - 1;
    kept += fmt::format("… {}\n", *line);
  }
  return kept;
}

std::string without_its_middle(std::string_view text) {
  std::string line = one_line(without_logs(text));
  if (line.size() <= longest_turn) return line;
  return shorten(line, longest_turn * 2 / 3) + " " + tail_of(line, longest_turn / 3);
}

// The part of a reply that sets out the option which a turn picks by its number or letter.
std::string chosen_option(std::string_view turn, std::string_view reply) {
  static const RE2 pick(R"((?i)(?:^\W*|\b(?:option|approach|choice|plan|with|do) #?|案\s*)([1-9a-d])(?:\W|$))");
  std::string mark;
  if (!RE2::PartialMatch({turn.data(), turn.size()}, pick, &mark)) return {};
  const RE2 heading(R"((?im)^([\s#*|-]*(?:(?:option|approach|案)\s*)?)" + mark + R"([.):*].*))");
  re2::StringPiece found;
  if (!RE2::PartialMatch({reply.data(), reply.size()}, heading, &found)) return {};
  return shorten(one_line(reply.substr(static_cast<size_t>(found.data() - reply.data()))), option_context);
}

bool is_surely_nothing(const index::Turn& turn, std::string_view reply) {
  static const text::Patterns nothing("data/model/nothing.txt", text::Patterns::Reach::whole_text);
  static const text::Patterns standing("data/model/standing.txt");
  if (!nothing.match(turn.text)) return false;
  const std::string question = tail_of(reply, usual_context * 2);
  const bool asks = contains(question, "?") || contains(question, "？");
  return !(index::accepts_reply(turn) && asks && standing.match(question));
}

std::string context_of(std::span<const index::Turn> turns, size_t index) {
  const index::Turn& turn = turns[index];
  const std::string_view reply = index::reply_before(turns, index);
  const bool accepts = index::accepts_reply(turn);
  const size_t size = context_size(turn);
  std::string shown = size == 0 ? "" : tail_of(without_decoration(reply), size);
  if (const std::string option = accepts ? chosen_option(turn.text, reply) : "";
      !option.empty() && !contains(shown, option.substr(0, option.size() / 2))) {
    shown = option + " " + shown;
  }
  std::string context = shown.empty() ? "" : fmt::format("> {}\n", shown);
  if (const index::Turn* call = index::refused_call(turns, index)) {
    context += fmt::format("> refused: {} {}\n", name_of(call->kind), shorten(one_line(call->text), usual_context));
  }
  if (turn.kind == index::TurnKind::prompt && !turn.detail.empty()) {
    context += fmt::format("> pasted: {}\n", shorten(one_line(turn.detail), pasted_context));
  }
  return context;
}

}  // namespace

std::vector<Exchange> exchanges_of(std::span<const index::Turn> turns, index::RowId read_to) {
  static const text::Patterns chores("data/model/chores.txt");
  std::vector<Exchange> exchanges;
  std::string_view last_text;
  for (size_t index = 0; index < turns.size(); ++index) {
    const index::Turn& turn = turns[index];
    if (!turn.is_typed() || turn.is_rewound() || !index::is_from_a_person(turn.origin) || turn.id <= read_to) continue;
    const bool is_nothing = is_surely_nothing(turn, index::reply_before(turns, index));
    if (is_nothing && !chores.match(turn.text)) continue;
    Exchange exchange{turn.id, turn.time, is_nothing ? "" : context_of(turns, index), without_its_middle(turn.text),
                      is_nothing};
    // A turn that was interrupted and sent again, perhaps with more at its end, is read once.
    if (!last_text.empty() && index::reply_before(turns, index).empty() && turn.text.starts_with(last_text)) {
      exchange.context = std::move(exchanges.back().context);
      exchanges.pop_back();
    }
    last_text = turn.text;
    exchanges.push_back(std::move(exchange));
  }
  return exchanges;
}

std::int64_t Exchange::tokens() const {
  constexpr std::int64_t number = 2;
  return number + estimate_tokens(context) + estimate_tokens(words);
}

}  // namespace cm::reading
