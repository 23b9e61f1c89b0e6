// The ends of a list, which may be shorter than `most`.
#pragma once

#include <algorithm>
#include <span>

namespace cm {

auto first_few(auto& items, size_t most) {
  return std::span(items).first(std::min(items.size(), most));
}

auto last_few(auto& items, size_t most) {
  return std::span(items).last(std::min(items.size(), most));
}

void keep_first(auto& items, size_t most) {
  items.resize(std::min(items.size(), most));
}

}  // namespace cm
