#include "stages/publish/team_lines.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/hash.h"
#include "base/unicode.h"
#include "index/memories.h"
#include "index/scrub.h"
#include "text/markdown.h"
#include "text/publishable.h"

namespace cm::publish {
namespace {

constexpr std::string_view title = "# Team memory";
constexpr std::string_view note =
    "<!-- Kept by cm. Add or delete a line, or use `cm remember --scope team` and `cm forget`. -->";

// With milliseconds, so that every clone orders two statements as their authors' stores do.
std::string time_comment(Time time) {
  if (time <= 0) return "";
  return fmt::format(" <!-- {}.{:03}Z -->", format_time(time).substr(0, 19), time % one_second);
}

std::string spell(const TeamLine& line) {
  const std::string label = line.key.empty() ? "" : fmt::format("**{}**: ", line.key);
  return fmt::format("- [{}] {}{}{}", name_of(line.category), label, line.value, time_comment(line.time));
}

// Returns false if it is neither a memory nor a retirement.
bool take_line(std::string_view text, std::int64_t number, TeamLines& lines) {
  static const RE2 shape(R"([-*+]\s+\\?\[(\w+)\\?\]\s+(?:\*\*([^*]+)\*\*:\s+)?(.+?)(?:\s+<!-- ([\d:.TZ-]+) -->)?)");
  std::string kind;
  std::string date;
  TeamLine line{.number = number};
  // Text that was copied from a web page has no-break spaces.
  if (!RE2::FullMatch(replace_all(text, "\u00A0", " "), shape, &kind, &line.key, &line.value, &date)) return false;
  line.time = parse_time(date).value_or(0);
  if (kind == "retired") {
    Time& until = lines.retired[line.value];
    until = std::max(until, line.time);
    return true;
  }
  const auto category = from_name<index::Category>(ascii_lower(kind));
  if (!category || text::publishable_value(line.value).empty()) return false;
  line.category = *category;
  const auto [known, is_first] = lines.live.emplace(wording_id(line.value), line);
  if (!is_first && std::pair(line.time, spell(line)) > std::pair(known->second.time, spell(known->second))) {
    known->second = line;
  }
  return true;
}

}  // namespace

std::string wording_id(std::string_view value) {
  return hash_hex(without_full_stop(fold(text::publishable_value(value))), 12);
}

TeamLines TeamLines::parse(std::string_view text) {
  TeamLines lines;
  std::int64_t number = 0;
  const std::string valid = to_valid_utf8(without_bom(text));
  const auto all = split_lines(valid);
  // A fence that is never closed would hide every memory below it.
  const auto in_code = text::unclosed_fence(valid) ? std::vector<bool>(all.size()) : text::code_lines(valid);
  const bool has_conflict = std::ranges::count(all, text::ConflictMark::opens, text::conflict_mark) > 0;
  for (const auto raw : all) {
    const std::string_view line = trim(raw);
    const bool is_example = in_code[static_cast<size_t>(number++)];
    const bool is_ours = !is_example && (line == title || line == note ||
                                         (has_conflict && text::conflict_mark(line) != text::ConflictMark::none) ||
                                         take_line(line, number, lines));
    if (!is_ours && !(line.empty() && lines.other.empty())) lines.other.emplace_back(raw);
  }
  while (!lines.other.empty() && trim(lines.other.back()).empty()) lines.other.pop_back();

  std::erase_if(lines.retired, [&](const auto& mark) {
    const auto line = lines.live.find(mark.first);
    return line != lines.live.end() && line->second.time > mark.second;
  });
  std::erase_if(lines.live, [&](const auto& line) { return lines.retired.contains(line.first); });
  return lines;
}

std::string TeamLines::text() const {
  Strings memories;
  for (const auto& [wording, line] : live) memories.push_back(spell(line));
  std::ranges::sort(memories);
  for (const auto& [wording, time] : retired) {
    memories.push_back(fmt::format("- [retired] {}{}", wording, time_comment(time)));
  }
  Strings paragraphs = {std::string(title), std::string(note), join(other, "\n"), join(memories, "\n")};
  std::erase(paragraphs, "");
  return join(paragraphs, "\n\n") + "\n";
}

void TeamLines::add(TeamLine line) {
  const std::string wording = wording_id(line.value);
  if (const auto mark = retired.extract(wording)) line.time = std::max(line.time, mark.mapped() + 1);
  live[wording] = std::move(line);
}

void TeamLines::retire(const std::string& wording) {
  if (const auto line = live.extract(wording)) retired[wording] = line.mapped().time;
}

namespace {

std::string state_name(const index::Location& location) {
  return "team_lines:" + location.checkout.string();
}

}  // namespace

KnownLines load_known_lines(index::Database& db, const index::Location& location) {
  KnownLines lines;
  for (const auto& [wording, line] : index::load_state(db, state_name(location)).fields()) {
    lines[wording] = {line["memory"].text(), line["time"].integer()};
  }
  return lines;
}

void save_known_lines(index::Database& db, const index::Location& location, const KnownLines& lines) {
  if (lines == load_known_lines(db, location)) return;
  Json state = Json::object();
  for (const auto& [wording, line] : lines) {
    state.set(wording, Json::object({{"memory", line.memory}, {"time", line.time}}));
  }
  index::save_state(db, state_name(location), state);
}

bool was_purged(index::Database& db, const index::Location& location, const TeamLine& line) {
  const Time purged = index::when_purged(db, location.project.id, line.value);
  return purged != 0 && line.time <= purged;
}

bool has_own_evidence(index::Database& db, const index::Memory& memory) {
  return std::ranges::any_of(index::sightings_of(db, memory.id),
                             [](const auto& piece) { return piece.source != index::from_team; });
}

}  // namespace cm::publish
