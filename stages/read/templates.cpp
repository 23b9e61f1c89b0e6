#include "stages/read/templates.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/hash.h"
#include "text/prose.h"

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

// The lines with which conversations start before they go their own ways.
class Openings {
 public:
  void add(std::string_view text, std::string_view source) {
    const std::vector<Cut> cuts = cuts_of(text);
    for (size_t at = 0; at + 1 < cuts.size(); ++at) {
      Seen& seen = seen_[cuts[at].shape];
      seen.sources.insert(source);
      seen.sequels.insert(cuts[at + 1].shape);
    }
  }

  // The longest that recurs, if it has several sentences. One sentence is a person's standing order.
  std::string_view preamble_of(std::string_view text) const {
    std::string_view longest;
    for (const Cut& cut : cuts_of(text)) {
      const auto found = seen_.find(cut.shape);
      if (found == seen_.end() || found->second.sources.size() < least_conversations) break;
      if (found->second.sequels.size() > 1) longest = text.substr(0, cut.end);
    }
    return text::typed_sentences(longest).size() > 1 ? longest : std::string_view();
  }

 private:
  struct Cut {
    std::uint64_t shape = 0;  // of all up to here
    size_t end = 0;
  };
  struct Seen {
    std::set<std::string_view> sources;
    std::set<std::uint64_t> sequels;
  };

  static std::vector<Cut> cuts_of(std::string_view text) {
    std::vector<Cut> cuts;
    for (const auto line : split_lines(text)) {
      if (trim(line).empty()) continue;
      const auto start = static_cast<size_t>(line.data() - text.data());
      cuts.push_back({(cuts.empty() ? 0 : cuts.back().shape * 31) + shape_of(line), start + line.size()});
      if (start > template_bytes) break;
    }
    return cuts;
  }

  std::unordered_map<std::uint64_t, Seen> seen_;
};

Openings openings_of(std::span<const index::Turn> prompts) {
  std::unordered_map<std::string_view, const index::Turn*> firsts;
  for (const index::Turn& turn : prompts) {
    const index::Turn*& first = firsts[turn.source];
    if (first == nullptr || turn.id < first->id) first = &turn;
  }
  Openings openings;
  for (const auto& [source, turn] : firsts) {
    openings.add(turn->text, source);
    if (!turn->detail.empty()) openings.add(turn->detail + "\n" + turn->text, source);
  }
  return openings;
}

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
  const Openings openings = openings_of(prompts);

  std::vector<TemplateUse> uses;
  for (size_t at = 0; at < prompts.size(); ++at) {
    const std::string_view text = prompts[at].text;
    if (prompts[at].origin != index::Origin::person) continue;
    const size_t recurring = text.size() < template_bytes ? 0 : anywhere.recurring_bytes(text);
    if (recurring >= template_bytes) {
      const std::string_view part = anywhere.recurring_part(text);
      if (!is_mostly(recurring, part.size())) continue;
      const auto start = static_cast<size_t>(part.data() - text.data());
      const std::string rest = std::string(text.substr(0, start)).append(text.substr(start + part.size()));
      const bool is_filled_in = trim(rest).empty() && std::ranges::any_of(split_lines(part), [&](auto line) {
                                  return !trim(line).empty() && !anywhere.recurs(line);
                                });
      uses.push_back({at, std::string(trim(rest)), is_filled_in ? "" : std::string(part)});
    } else if (text.size() >= form_bytes && is_form(prompts[at]) &&
               is_mostly(in_forms.recurring_bytes(text), text.size())) {
      uses.push_back({at});
    } else if (const std::string_view preamble = openings.preamble_of(text); !preamble.empty()) {
      uses.push_back({at, std::string(trim(text.substr(preamble.size()))), std::string(preamble)});
    }
  }
  return uses;
}

}  // namespace cm::read
