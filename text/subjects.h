// What tells a project's own subjects from the words of all software work. Thread safe.
#pragma once

#include <string>
#include <string_view>

namespace cm::text {

// The same for "Z-Wave" and "zwave", and for "BaseLock" and "base locks".
std::string subject_key(std::string_view name);

// Takes a folded word, or a run of CJK characters.
bool is_everyday_word(std::string_view word);

// Whether a text has a word that is neither grammar, a number nor an everyday word.
bool names_a_subject(std::string_view text);

// How many different terms two texts have in common.
size_t shared_terms(std::string_view one, std::string_view other);

// The first line of the message that a `git commit` command gives, without "fix(scope):". Empty for any other command.
std::string commit_subject_in(std::string_view command);

}  // namespace cm::text
