#include "stages/read/templates.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/hash.h"

namespace cm::read {
namespace {

constexpr size_t least_conversations = 3;
// People do paste a paragraph of their own again and again.
constexpr size_t template_bytes = 600;
// Less will do for a form of several lines that nobody follows up: a program started that conversation.
constexpr size_t form_bytes = 200;
constexpr std::ptrdiff_t form_lines = 3;

// Numbers are what a template most often has filled in.
std::uint64_t shape_of(std::string_view line) {
  std::string shape(trim(line));
  std::erase_if(shape, is_digit);
  return hash64(shape);
}

// In how many conversations each line stands.
class LineCounts {
 public:
  void add(std::string_view text, std::string_view source) {
    for (const auto line : split_lines(text)) {
      if (trim(line).empty()) continue;
      auto& sources = sources_[shape_of(line)];
      if (sources.size() < least_conversations) sources.insert(source);
    }
  }

  bool recurs(std::string_view line) const {
    const auto found = sources_.find(shape_of(line));
    return found != sources_.end() && found->second.size() >= least_conversations;
  }

  size_t recurring_bytes(std::string_view text) const {
    size_t bytes = 0;
    for (const auto line : split_lines(text)) bytes += recurs(line) ? line.size() + 1 : 0;
    return bytes;
  }

  // From the first line that recurs to the last.
  std::string_view recurring_part(std::string_view text) const {
    auto lines = split_lines(text);
    std::erase_if(lines, [&](std::string_view line) { return !recurs(line); });
    return lines.empty() ? text.substr(0, 0) : std::string_view(lines.front().begin(), lines.back().end());
  }

 private:
  std::unordered_map<std::uint64_t, std::set<std::string_view>> sources_;
};

bool is_mostly(size_t part, size_t whole) {
  return 10 * part >= 7 * whole;
}

}  // namespace

std::vector<TemplateUse> find_templates(std::span<const index::Turn> prompts) {
  std::unordered_map<std::string_view, int> prompts_of;
  for (const index::Turn& turn : prompts) ++prompts_of[turn.source];
  const auto is_form = [&](const index::Turn& turn) {
    return prompts_of[turn.source] == 1 && std::ranges::count(turn.text, '\n') >= form_lines;
  };
  LineCounts anywhere;
  LineCounts in_forms;
  for (const index::Turn& turn : prompts) {
    // Where a template that was found earlier is kept.
    if (turn.detail.size() >= template_bytes) anywhere.add(turn.detail, turn.source);
    if (turn.text.size() >= template_bytes) anywhere.add(turn.text, turn.source);
    if (turn.text.size() >= form_bytes && is_form(turn)) in_forms.add(turn.text, turn.source);
  }

  std::vector<TemplateUse> uses;
  for (size_t at = 0; at < prompts.size(); ++at) {
    const std::string_view text = prompts[at].text;
    if (prompts[at].origin != index::Origin::person || text.size() < form_bytes) continue;
    const size_t recurring = text.size() < template_bytes ? 0 : anywhere.recurring_bytes(text);
    if (recurring >= template_bytes) {
      const std::string_view part = anywhere.recurring_part(text);
      if (!is_mostly(recurring, part.size())) continue;
      const auto start = static_cast<size_t>(part.data() - text.data());
      const std::string rest = std::string(text.substr(0, start)).append(text.substr(start + part.size()));
      uses.push_back({at, std::string(trim(rest)), std::string(part)});
    } else if (is_form(prompts[at]) && is_mostly(in_forms.recurring_bytes(text), text.size())) {
      uses.push_back({at});
    }
  }
  return uses;
}

}  // namespace cm::read
