// What may be a credential or a personal detail although no pattern names it, by data/read/sensitive.txt.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cm::text {

// Whether a line must be seen by a person before it is published. It errs towards yes.
bool may_be_sensitive(std::string_view line);

// Matches talk of passwords and keys, in characters or in bytes.
std::string credential_talk();

// The tokens near such talk that look like no word, in order. They point into `text`.
std::vector<std::string_view> odd_tokens_near_talk(std::string_view text);

// Whether a token that stands where a password could is more like one than like a name.
bool looks_like_password(std::string_view token);

// "Don't save this, but…"
bool asks_not_to_be_kept(std::string_view typed);

// "Don't remember that.", and nothing else.
bool takes_back_last_message(std::string_view typed);

}  // namespace cm::text
