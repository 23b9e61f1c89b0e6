#pragma once

#include <re2/re2.h>

#include "base/strings.h"

namespace cm::text {

// The first group of each match, in order.
inline Strings captures(std::string_view text, const RE2& pattern) {
  Strings found;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string capture; RE2::FindAndConsume(&rest, pattern, &capture);) found.push_back(capture);
  return found;
}

}  // namespace cm::text
