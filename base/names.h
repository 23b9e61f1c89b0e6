#pragma once
// Enums that are stored or printed by name.

#include <optional>
#include <string_view>

#include "base/strings.h"

namespace cm {

// Each enum has a names_of() in the order of its values. The names are stored and printed, so they never change.
template <typename Enum>
std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<size_t>(value));
}

template <typename Enum>
std::optional<Enum> from_name(std::string_view name) {
  const auto names = names_of(Enum{});
  for (size_t index = 0; index < names.size(); ++index) {
    if (names[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

template <typename Enum>
Strings all_names() {
  const auto names = names_of(Enum{});
  return {names.begin(), names.end()};
}

}  // namespace cm
