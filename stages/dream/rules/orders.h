// Whether a statement is an outright standing order, and what keeps one from being published unasked.
#pragma once

#include <span>
#include <string_view>

#include "stages/dream/rules/framing.h"
#include "stages/dream/rules/wording.h"

namespace cm::rules {

// "Always…", "never…", "from now on…" or "remember that…", also after a scope such as "In tests,".
bool is_outright(const Wording& wording);

// Whether an outright order's wording leans on the conversation: "in tests, always mock it".
bool dangles(const Wording& wording);

// For people; empty if there is none. The order is in `message[at]`, and has taken in the sentences before `next`.
std::string_view doubt_about(const Wording& wording, std::span<const FramedSentence> message, size_t at, size_t next);

// The same for a reason or an exception that the order has taken in.
std::string_view doubt_in_sequel(const Wording& sequel);

}  // namespace cm::rules
