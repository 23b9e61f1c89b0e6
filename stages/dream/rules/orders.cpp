#include "stages/dream/rules/orders.h"

#include <algorithm>

#include "text/cues.h"

namespace cm::rules {
namespace {

// A message this long is a task's specification, whose "always" and "never" end with the task.
constexpr size_t specification_sentences = 12;
constexpr size_t longest_order = 240;

bool has_any(std::initializer_list<std::string_view> cues, std::string_view text) {
  return std::ranges::any_of(cues, [&](std::string_view cue) { return text::has_cue(cue, text); });
}

// "Always use X was the old policy": a verb follows, with nothing before it that opens a clause.
bool is_talked_about(std::string_view rule) {
  const auto subject = text::find_cue("before_finite_verb", rule);
  return subject && !text::has_cue("embedding", subject->first_group());
}

// "We dropped that last year", "Er, Memcached": it is about the order, and neither a task nor mere stress.
bool remarks_on_order(std::string_view typed) {
  const Wording wording = wording_of(typed);
  if (wording.plain.empty() || text::has_cue("stressing", wording.plain) || is_outright(wording)) return false;
  if (text::has_cue("comments_on_it", wording.plain)) return true;
  if (text::has_cue("aside", wording.plain) || text::has_cue("imperative", wording.core)) return false;
  return has_any({"points_back", "fragment"}, wording.plain);
}

std::string_view doubt_in_words(const Wording& wording) {
  const std::string_view rule = before_reason(wording.core);
  if (wording.core.size() > longest_order) return "too long to be one rule";
  if (text::has_cue("temporary", rule)) return "may be meant for the moment";
  if (has_any({"hedging", "reported"}, wording.plain) || is_talked_about(wording.plain))
    return "may not be meant as a rule";
  if (text::has_cue("may_be_fault", rule) && !text::has_cue("workflow", rule)) return "may report a fault";
  if (has_any({"of_this_task", "run_on"}, rule)) return "may be meant for one task";
  return {};
}

std::string_view doubt_from_before(const Wording& wording, std::span<const FramedSentence> message, size_t at) {
  const FramedSentence& own = message[at];
  if (at > 0 && !own.is_item && text::has_cue("may_point_back", wording.core))
    return "needs its conversation to be understood";
  const bool lasts = (own.frame == Frame::rules && own.is_item) || text::has_cue("lasting_order", own.typed);
  if (!lasts && message.size() >= specification_sentences) return "part of a task's specification";
  const bool is_workflow = text::has_cue("workflow", wording.core);
  const bool is_behaviour = text::has_cue("program_behaviour", wording.core);
  const bool is_ban = text::has_cue("negation", wording.core);
  for (size_t index = 0; index <= at; ++index) {
    const std::string plain = wording_of(message[index].typed).plain;
    // An order is no frame for itself, nor for the next one.
    if (text::is_english(plain) && text::has_cue("outright", plain)) continue;
    if (index == at && plain == wording.plain) continue;
    if (has_any({"pretending", "content"}, plain) || (own.frame != Frame::rules && text::has_cue("points_down", plain)))
      return "may be a text or a supposition";
    if (lasts) continue;
    if (has_any({"time_limit", "sets_scene"}, plain)) return "may be meant for the moment, or for one place";
    if (index + 2 >= at && has_any({"reported", "retracting"}, plain)) return "may not be your own rule";
    const bool specifies =
        text::has_cue("commissioning", plain) ? !is_workflow : is_behaviour && index < at && !message[index].introduces;
    if (specifies) return "part of a task's specification";
    if (is_ban && !is_workflow && text::has_cue("bounded_task", plain)) return "may be meant for one task";
  }
  return {};
}

std::string_view doubt_from_after(std::span<const FramedSentence> message, size_t next) {
  for (size_t index = next; index < message.size(); ++index) {
    const std::string_view typed = message[index].typed;
    if (has_any({"slip", "disowning", "second_thought", "takes_it_back"}, typed))
      return "the message goes on to question it";
    if (text::has_cue("exception", typed) && !is_outright(wording_of(typed))) return "may have an exception";
    if (index == next && remarks_on_order(typed)) return "the message goes on to question it";
    if (text::has_cue("points_up", typed)) return "may be a text or a supposition";
  }
  return {};
}

}  // namespace

bool is_outright(const Wording& wording) {
  return has_any({"outright", "marked"}, wording.plain) && !text::has_cue("no_order", wording.plain) &&
         !text::has_cue("no_order", wording.core) && !text::has_cue("fault", before_reason(wording.core));
}

bool dangles(const Wording& wording) {
  if (is_hanging(wording.core)) return true;
  const auto scoped = text::find_cue("after_scope", wording.core);
  return scoped && is_hanging(scoped->first_group()) && !text::has_cue("scope_names_thing", wording.core);
}

std::string_view doubt_about(const Wording& wording, std::span<const FramedSentence> message, size_t at, size_t next) {
  if (message[at].frame == Frame::unclear) return "stands under a lead-in that may change its meaning";
  std::string_view doubt = doubt_in_words(wording);
  if (doubt.empty()) doubt = doubt_from_before(wording, message, at);
  return doubt.empty() ? doubt_from_after(message, next) : doubt;
}

std::string_view doubt_in_sequel(const Wording& sequel) {
  if (has_any({"hedging", "reported"}, sequel.plain)) return "may not be meant as a rule";
  const bool is_reason = text::has_cue("continues", sequel.plain) && !text::has_cue("qualifying", sequel.plain);
  if (is_reason || is_outright(sequel)) return {};
  return has_any({"imperative", "of_this_task", "temporary"}, sequel.plain) ? "may have an exception" : "";
}

}  // namespace cm::rules
