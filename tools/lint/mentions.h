// The paths and symbols that an instruction file names, and whether it says that they are in the checkout.
#pragma once

#include <string_view>
#include <vector>

#include "text/statements.h"

namespace cm::lint {

enum class Presence {
  claimed,
  doubtful,     // there is talk nearby of making files, or of another repository
  not_claimed,  // it forbids the thing, gives an example, or speaks of another repository
};

struct Mention {
  text::Statement statement;
  Presence presence = Presence::claimed;
};

// One for each statement.
std::vector<Mention> mentions_in(std::string_view markdown);

// Its code spans, or all of a line of code.
Strings code_in(const text::Statement& statement);
// Without those that stand for any file.
Strings paths_in(const text::Statement& statement);
// The names in backticks that are no plain word: "load()", "parse_row", and both parts of "RowCache.dropAll".
Strings symbols_in(const text::Statement& statement);

}  // namespace cm::lint
