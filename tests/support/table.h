// For tests that are a table of texts and what a function makes of each.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <utility>

namespace cm {

template <typename Function>
void expect_table(Function function, std::initializer_list<std::pair<const char*, const char*>> rows) {
  for (const auto& [given, expected] : rows) EXPECT_EQ(std::string(function(given)), expected) << "for: " << given;
}

// "a|b|c"
template <typename Texts>
std::string with_bars(const Texts& texts) {
  std::string joined;
  for (const auto& text : texts) joined.append(joined.empty() ? "" : "|").append(text);
  return joined;
}

}  // namespace cm
