#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace cm::text {

struct DataPoint {
  std::string name;
  std::string value;
};

// Each number with a unit in a paragraph, as written and named by the words around it.
std::vector<DataPoint> data_points_in(std::string_view paragraph);

// The figures of a text in a form that is the same in every spelling and language: "1,200ms" and "1200 ミリ秒" give
// "1200 ms". A number of two or more digits without a unit stands alone.
std::set<std::string> figures_in(std::string_view text);

}  // namespace cm::text
