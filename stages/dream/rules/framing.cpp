#include "stages/dream/rules/framing.h"

#include <algorithm>
#include <ranges>

#include "stages/dream/rules/wording.h"
#include "text/cues.h"
#include "text/prose.h"

namespace cm::rules {
namespace {

constexpr size_t longest_lead_in = 80;
constexpr size_t shortest_wrapped = 60;

std::string bare_lead_in(std::string_view lead_in) {
  return wording_of(text::rewrite_by_cues("lead_in_marks", std::string(lead_in))).plain;
}

Frame frame_under(std::string_view lead) {
  if (lead.empty() || text::has_cue("idle_lead_in", lead)) return Frame::none;
  if (text::has_cue("supposing", lead) || text::has_cue("content", lead)) return Frame::foreign;
  if (text::has_cue("retracting", lead) && !text::has_cue("question", lead)) return Frame::retracted;
  if (text::has_cue("reported", lead) || text::has_cue("time_limit", lead)) return Frame::foreign;
  return text::has_cue("rule_list", lead) ? Frame::rules : Frame::unclear;
}

bool may_change_meaning(std::string_view lead) {
  return text::has_cue("negation", lead) || text::has_cue("qualifying", lead);
}

// Puts the lead-in's words before the sentence's own. Gives the frame that is left.
Frame take_in(FramedSentence& sentence, const std::string& lead) {
  const bool is_english = text::is_english(lead);
  const std::string rest = in_mid_sentence(sentence.text);
  if (text::has_cue("wants_verb", lead) && text::has_cue("imperative", rest)) {
    sentence.text = lead + (is_english ? " " : "") + rest;
    return Frame::none;
  }
  // "Fix the import: use absolute paths" loses nothing with its task.
  if (!may_change_meaning(lead) && (text::has_cue("aside", lead) || text::has_cue("question", lead)))
    return Frame::unclear;
  if (text::has_cue("scope", lead) && !text::has_cue("negation", lead)) {
    sentence.text = lead + (is_english ? ", " : text::language_of(lead) == text::Language::ja ? "、" : "，") + rest;
    return Frame::none;
  }
  sentence.text = lead + (is_english ? ": " : "：") + rest;
  return Frame::unclear;
}

void apply_lead_in(FramedSentence& sentence, std::string_view lead_in) {
  const std::string lead = bare_lead_in(lead_in);
  Frame frame = frame_under(lead);
  if (frame == Frame::unclear) {
    const bool matters = may_change_meaning(lead);
    const bool is_own_sentence = !text::has_cue("introducing", lead_in) && text::has_cue("full_stop", lead_in);
    if (lead.size() <= longest_lead_in && (matters || !is_own_sentence)) {
      frame = take_in(sentence, lead);
      sentence.quote = text::spanning(lead_in, sentence.typed);
    } else if (matters) {
      frame = Frame::foreign;
    }
  }
  sentence.frame = std::max(sentence.frame, frame);
}

// Gives the lead-in within the sentence, if it also governs what follows on the line.
std::string_view apply_own_lead_in(FramedSentence& sentence) {
  const auto rule = text::find_cue("retracted_rule", sentence.typed);
  const std::string taken_back =
      rule ? std::string(rule->first_group()) : text::rewrite_by_cues("lifted_ban", sentence.text);
  if (taken_back != sentence.text && !text::has_cue("question", sentence.typed) &&
      !text::has_cue("not_retracting", sentence.typed)) {
    sentence.text = taken_back;
    sentence.frame = Frame::retracted;
    return {};
  }
  const auto parts = text::split_at_colon(sentence.typed);
  if (!parts || text::has_cue("marked", sentence.typed)) return {};
  const std::string lead = bare_lead_in(parts->first);
  const Frame frame = frame_under(lead);
  if (frame == Frame::none) {
    sentence.text = one_line(parts->second);
    return {};
  }
  // "Never do X: it breaks Y" has a colon, but no lead-in.
  if (frame == Frame::unclear && text::has_cue("outright", lead) && !text::has_cue("wants_verb", lead)) return {};
  sentence.text = one_line(parts->second);
  sentence.frame = frame == Frame::unclear ? take_in(sentence, lead) : frame;
  return frame == Frame::retracted ? std::string_view() : parts->first;
}

// Joins the halves of a sentence that a person or a terminal has wrapped.
std::vector<text::Sentence> unwrapped(std::vector<text::Sentence> sentences) {
  std::vector<text::Sentence> joined;
  for (auto& sentence : sentences) {
    if (!joined.empty() && !sentence.is_item && sentence.pasted == joined.back().pasted) {
      const std::string_view before = joined.back().text;
      const std::string_view both = text::spanning(before, sentence.text);
      const std::string_view gap = both.substr(before.size(), both.size() - before.size() - sentence.text.size());
      const bool is_open = !text::has_cue("full_stop", before) && !text::has_cue("introducing", before);
      const bool runs_on =
          text::has_cue("unfinished", before) || (before.size() >= shortest_wrapped && is_lower(sentence.text.front()));
      if (std::ranges::count(gap, '\n') == 1 && is_open && runs_on) {
        joined.back().text = both;
        continue;
      }
    }
    joined.push_back(std::move(sentence));
  }
  return joined;
}

}  // namespace

std::vector<FramedSentence> framed_sentences(std::string_view message) {
  std::vector<FramedSentence> framed;
  std::string_view on_this_line;
  bool in_content = false;  // nothing tells where it ends
  for (const auto& typed : unwrapped(text::typed_sentences(message))) {
    FramedSentence sentence{.typed = typed.text,
                            .quote = typed.text,
                            .text = one_line(typed.text),
                            .is_item = typed.is_item,
                            .introduces = text::has_cue("introducing", typed.text)};
    if (!on_this_line.empty() && contains(text::spanning(on_this_line, typed.text), "\n")) on_this_line = {};
    if (typed.pasted || in_content) {
      sentence.frame = Frame::foreign;
    } else {
      const std::string_view own = apply_own_lead_in(sentence);
      if (!on_this_line.empty()) apply_lead_in(sentence, on_this_line);
      for (const auto lead_in : std::views::reverse(typed.lead_ins)) apply_lead_in(sentence, lead_in);
      if (!own.empty() && sentence.frame != Frame::rules) on_this_line = own;
      const std::string_view lead_in = sentence.introduces ? typed.text : own;
      in_content = text::has_cue("content", bare_lead_in(lead_in));
    }
    framed.push_back(std::move(sentence));
  }
  return framed;
}

}  // namespace cm::rules
