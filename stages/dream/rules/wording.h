// Turns a clause as it was typed into a line that reads well alone.
#pragma once

#include <string>
#include <string_view>

namespace cm::rules {

struct Wording {
  std::string plain;  // as typed, without "ok,", "please" and the closing punctuation
  std::string core;   // also without "I want you to", "from now on" and the like
};
Wording wording_of(std::string_view clause);

// A reason that tells of the past or of trouble makes a rule no less of one.
std::string_view before_reason(std::string_view text);

// Whether it needs the conversation to be understood: "use that one", "never edit it".
bool is_hanging(std::string_view core);

// Without the capital that it has only for opening a sentence.
std::string in_mid_sentence(std::string_view clause);

// Two clauses as one line.
std::string joined_clauses(std::string_view first, std::string_view second);

// With a capital, unless it starts with a name from code, and with a full stop.
std::string as_sentence(std::string_view core);

}  // namespace cm::rules
