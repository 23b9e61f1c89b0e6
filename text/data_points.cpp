#include "text/data_points.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <memory>

#include "base/resources.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace cm::text {
namespace {

struct Units {
  std::map<std::string, std::string> by_spelling;
  std::unique_ptr<RE2> figure;  // groups: the whole, currency, number, unit
};

const Units& units() {
  static const Units table = [] {
    Units result;
    Strings spellings;
    for (const auto& line : list_resource("data/notes/units.txt")) {
      const auto names = split(line, '|');
      for (const auto name : names) {
        result.by_spelling.emplace(fold(trim(name)), trim(names.front()));
        spellings.emplace_back(trim(name));
      }
    }
    std::ranges::stable_sort(spellings, std::greater(), &std::string::size);
    for (auto& spelling : spellings) {
      const bool ends_in_letter = spelling.back() >= 'A' && spelling.back() <= 'z';
      spelling = RE2::QuoteMeta(spelling) + (ends_in_letter ? R"(\b)" : "");
    }
    result.figure = std::make_unique<RE2>(
        R"((?i)(([$€£¥]?)(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.,]\d+)?)(?:[kKM]\b)?(?:[ \x{A0}\x{202F}-]?()" +
        join(spellings, "|") + "))?)");
    return result;
  }();
  return table;
}

struct Figure {
  size_t start = 0;
  std::string written;
  std::string number;
  std::string unit;
};

bool is_ascii_word(char character) {
  return is_alphanumeric(character) || character == '_';
}

// As in "p95", "v1.2.3", "utf-8" and "10:30".
bool is_part_of_name(std::string_view text, size_t start, size_t end) {
  const auto joins = [](char character) { return contains(".:/", std::string_view(&character, 1)); };
  if (start > 0 && (is_ascii_word(text[start - 1]) || text[start - 1] == '#')) return true;
  if (start > 1 && joins(text[start - 1]) && is_ascii_word(text[start - 2])) return true;
  if (start > 1 && text[start - 1] == '-' && is_letter(text[start - 2])) return true;
  return end < text.size() && is_ascii_word(text[end]) && is_ascii_word(text[end - 1]);
}

std::string plain_number(const std::string& number) {
  static const RE2 grouped(R"([1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?)");
  const std::string digits = replace_all(number, ",", RE2::FullMatch(number, grouped) ? "" : ".");
  return fmt::format("{}", parse_number(digits).value_or(0));
}

std::vector<Figure> find_figures(std::string_view text) {
  std::vector<Figure> figures;
  re2::StringPiece rest(text.data(), text.size());
  Figure figure;
  std::string currency;
  while (RE2::FindAndConsume(&rest, *units().figure, &figure.written, &currency, &figure.number, &figure.unit)) {
    const size_t end = text.size() - rest.size();
    figure.start = end - figure.written.size();
    if (is_part_of_name(text, figure.start, end)) continue;
    const auto unit = units().by_spelling.find(fold(currency.empty() ? figure.unit : currency));
    figure.unit = unit == units().by_spelling.end() ? "" : unit->second;
    figure.number = plain_number(figure.number);
    figures.push_back(figure);
  }
  return figures;
}

// The end of the clause before a figure or, if that says too little, the start of the one after it.
std::string name_of_figure(std::string_view paragraph, const Figure& figure) {
  static const RE2 before(R"(((?:[^\s.,;!?()。、，；（）]{1,24}[\s.]?\s?){1,7})$)");
  static const RE2 after(R"(^\s*((?:[^\s.,;!?()。、，；（）]{1,24}\s?){1,6}))");
  const size_t reach = std::min<size_t>(figure.start, 70);
  std::string name;
  RE2::PartialMatch(to_valid_utf8(paragraph.substr(figure.start - reach, reach)), before, &name);
  if (const size_t stop = name.rfind(". "); stop != std::string::npos) name.erase(0, stop + 2);
  if (std::string rest; trim(name).size() < 12) {
    RE2::PartialMatch(std::string(paragraph.substr(figure.start + figure.written.size(), 200)), after, &rest);
    name += trim(name).empty() || rest.empty() ? rest : " … " + rest;
  }
  name = one_line(replace_all(replace_all(name, "\uFFFD", ""), "|", " "));
  return name.empty() ? figure.unit : shorten(name, 80);
}

}  // namespace

std::vector<DataPoint> data_points_in(std::string_view paragraph) {
  std::vector<DataPoint> points;
  for (const auto& figure : find_figures(paragraph)) {
    if (!figure.unit.empty()) points.push_back({name_of_figure(paragraph, figure), figure.written});
  }
  return points;
}

std::set<std::string> figures_in(std::string_view text) {
  std::set<std::string> figures;
  for (const auto& figure : find_figures(fold(text))) {
    if (!figure.unit.empty()) figures.insert(figure.number + " " + figure.unit);
    if (figure.number.size() > 1) figures.insert(figure.number);
  }
  return figures;
}

}  // namespace cm::text
