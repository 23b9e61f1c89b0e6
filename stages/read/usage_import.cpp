#include "stages/read/usage_import.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/resources.h"
#include "base/unicode.h"
#include "index/foreign_tables.h"
#include "stages/read/cell_values.h"
#include "stages/read/csv.h"
#include "text/article.h"
#include "text/decoding.h"

namespace cm::read {
namespace {

using Columns = std::map<std::string, size_t>;

struct Table {
  std::string place;  // before a row's number in an error
  Strings headings;
  Columns columns;
  std::vector<TableRow> rows;

  std::string cell(const TableRow& row, const std::string& role) const {
    const auto column = columns.find(role);
    if (column == columns.end() || column->second >= row.cells.size()) return "";
    const std::string& text = row.cells[column->second];
    return contains({"-", "–", "—", "n/a", "#n/a", "na", "nan", "null", "none"}, ascii_lower(text)) ? "" : text;
  }
  std::string heading(const std::string& role) const {
    return columns.contains(role) ? headings[columns.at(role)] : "";
  }
};

Columns columns_among(const Strings& headings, const ImportHints& hints) {
  static const auto patterns = [] {
    std::vector<std::pair<std::string, std::unique_ptr<RE2>>> result;
    for (const auto& line : list_resource("data/notes/usage_columns.txt")) {
      const size_t space = line.find(' ');
      result.emplace_back(line.substr(0, space), std::make_unique<RE2>(line.substr(space + 1)));
    }
    return result;
  }();
  Strings names;
  for (const auto& heading : headings) names.push_back(text::slug_of(heading));
  Columns columns;
  const auto take = [&](const std::string& role, Strings::iterator name) {
    if (name == names.end() || !columns.emplace(role, name - names.begin()).second) return;
    name->clear();
  };
  for (const auto& [role, heading] : hints.columns) take(role, std::ranges::find(names, text::slug_of(heading)));
  if (columns.size() < hints.columns.size()) return {};
  for (const auto& pattern : patterns) {
    take(pattern.first,
         std::ranges::find_if(names, [&](const auto& name) { return RE2::FullMatch(name, *pattern.second); }));
  }
  return columns.contains("page") && columns.size() > 1 ? columns : Columns();
}

constexpr std::string_view what_is_needed =
    "a column for the page (slug, path or URL) beside one for views, scroll depth, dwell time or date. "
    "--column page=HEADING --column views=HEADING names them";

// The separator is the one that gives a row of headings, whatever titles stand above it.
Table csv_table(const Path& file, const ImportHints& hints) {
  const std::string text = text::read_text_file(file);
  Table best{.place = file.string() + ", line"};
  std::string failure;
  for (const char separator : {',', ';', '\t', '|'}) {
    try {
      const auto rows = parse_csv(text, separator, file.string());
      for (auto row = rows.begin(); row != rows.end() && row - rows.begin() < 50; ++row) {
        const Columns columns = columns_among(row->cells, hints);
        if (columns.size() > best.columns.size()) best = {best.place, row->cells, columns, {row + 1, rows.end()}};
      }
    } catch (const Error& error) {
      failure = error.what();
    }
  }
  if (best.columns.empty() && !failure.empty()) throw Error(failure);
  if (best.columns.empty()) fail("{}: no row of headings has {}", file.string(), what_is_needed);
  return best;
}

Table sqlite_table(const Path& file, const ImportHints& hints) {
  index::ForeignTables tables(file);
  const Strings names = tables.names();
  if (!hints.table.empty() && !contains(names, hints.table)) {
    fail("{} has no table \"{}\", only {}", file.string(), hints.table, join(names, ", "));
  }
  Strings fitting = hints.table.empty() ? names : Strings{hints.table};
  const auto columns_of = [&](const auto& name) { return columns_among(tables.columns_of(name), hints); };
  std::erase_if(fitting, [&](const auto& name) { return columns_of(name).empty(); });
  if (fitting.empty()) fail("{}: no table has {}", file.string(), what_is_needed);
  if (fitting.size() > 1) fail("{}: choose one of {} with --table", file.string(), join(fitting, ", "));
  const std::string& name = fitting.front();
  Table table{fmt::format("{}, table {}, row", file.string(), name), tables.columns_of(name), columns_of(name)};
  for (auto& cells : tables.rows_of(name)) table.rows.push_back({table.rows.size() + 1, std::move(cells)});
  return table;
}

// Totals, comments and the headings of a second page.
void drop_other_rows(Table& table) {
  static const RE2 total("(grand-)?totals?|sum|summe|gesamt|合計|総計|合计|总计");
  std::erase_if(table.rows, [&](const TableRow& row) {
    const std::string page = table.cell(row, "page");
    const bool is_remark = std::ranges::count_if(row.cells, [](const auto& cell) { return !cell.empty(); }) == 1;
    return page.empty() || page == table.heading("page") || row.cells.front().starts_with('#') || is_remark ||
           RE2::FullMatch(text::slug_of(page), total) || RE2::FullMatch(text::slug_of(row.cells.front()), total);
  });
}

// Without a count of views each row is one view. That must not hide a count under a heading that we do not know.
void check_rows_are_views(const Table& table) {
  if (table.columns.contains("views") || table.rows.empty()) return;
  const TableRow& row = table.rows.front();
  for (size_t index = 0; index < std::min(row.cells.size(), table.headings.size()); ++index) {
    const bool is_known =
        std::ranges::any_of(table.columns, [&](const auto& column) { return column.second == index; });
    if (is_known || !parse_number(replace_all(row.cells[index], ",", "")) ||
        text::slug_of(table.headings[index]).ends_with("id"))
      continue;
    fail(
        "{} {}: no column counts the views. If \"{}\" does, say --column views=\"{}\"; if each row is one view, say "
        "--column views=",
        table.place, row.line, table.headings[index], table.headings[index]);
  }
}

// "https://example.com/ja/Blog/pools.html?x=1" gives "ja/blog/pools".
std::string page_name(std::string page, const std::string& locale) {
  static const RE2 outside(R"(^note:|^[a-z]+://[^/]*/?|^/+|(?:/index)?\.(?:html?|mdx?)(?:[?#].*)?$|/*(?:[?#]\S*)?$)");
  page = fold(page);
  RE2::GlobalReplace(&page, outside, "");
  static const RE2 escaped("%([0-9a-f]{2})");
  std::string decoded;
  for (re2::StringPiece rest(page); !rest.empty();) {
    unsigned byte = static_cast<unsigned char>(rest[0]);
    if (!RE2::Consume(&rest, escaped, RE2::Hex(&byte))) rest.remove_prefix(1);
    decoded += static_cast<char>(byte);
  }
  return fold(to_valid_utf8(locale.empty() ? decoded : locale + "/" + decoded));
}

// What a file's own values prove about how it writes them.
struct Conventions {
  std::optional<char> decimal_mark;
  std::optional<text::DateOrder> date_order;
  double scroll_unit = 1;
  double dwell_unit = 1;
};

Conventions conventions_of(const Table& table, const ImportHints& hints) {
  Conventions found{hints.decimal_mark, hints.date_order};
  // By a vote, so that one slip among fractions is refused rather than turning them all into percentages.
  int votes_for_percent = 0;
  for (const auto& row : table.rows) {
    for (const char* role : {"scroll", "dwell", "views"}) {
      if (!found.decimal_mark) found.decimal_mark = decimal_mark_of(table.cell(row, role));
    }
    if (!found.date_order) found.date_order = text::date_order_of(table.cell(row, "date"));
    const double scroll = parse_number(replace_all(table.cell(row, "scroll"), ",", ".")).value_or(0);
    if (scroll > 0) votes_for_percent += scroll > 1 ? 1 : -1;
  }
  if (votes_for_percent > 0) found.scroll_unit = 0.01;
  const std::string dwell = text::slug_of(table.heading("dwell"));
  if (RE2::PartialMatch(dwell, R"(ms$|\bms\b|milli|msec)")) found.dwell_unit = 0.001;
  if (RE2::PartialMatch(dwell, R"(\bmin(s|utes|uten)?\b)")) found.dwell_unit = 60;
  return found;
}

index::PageViews read_row(const Table& table, const TableRow& row, const Conventions& conventions) {
  const auto is_filled = [](const auto& cell) { return !cell.empty(); };
  if (row.cells.size() > table.headings.size() &&
      std::any_of(row.cells.begin() + std::ssize(table.headings), row.cells.end(), is_filled)) {
    fail("{} values stand under {} headings; a value that holds the separator needs quotes", row.cells.size(),
         table.headings.size());
  }
  index::PageViews result{.page = page_name(table.cell(row, "page"), table.cell(row, "locale"))};
  if (const auto date = table.cell(row, "date"); !date.empty())
    result.day = text::read_day(date, conventions.date_order);
  if (result.day == 0 && table.columns.contains("date")) fail("the date is missing");
  if (const auto views = table.cell(row, "views"); !views.empty())
    result.views = read_count(views, conventions.decimal_mark);
  if (!table.columns.contains("views")) result.views = 1;
  if (const auto scroll = table.cell(row, "scroll"); !scroll.empty()) {
    const double depth = read_decimal(scroll, contains(scroll, ",") ? ',' : '.') *
                         (contains(scroll, "%") ? 0.01 : conventions.scroll_unit);
    if (depth > 1) fail("a scroll depth of \"{}\" is more than the whole page", scroll);
    result.scroll.add(depth, result.views);
  }
  if (const auto dwell = table.cell(row, "dwell"); !dwell.empty()) {
    result.dwell.add(read_duration(dwell, conventions.dwell_unit, conventions.decimal_mark), result.views);
  }
  return result;
}

}  // namespace

std::vector<index::PageViews> read_page_views(const Path& file, const ImportHints& given) {
  ImportHints hints = given;
  const bool rows_are_views = std::erase_if(hints.columns, [](const auto& item) { return item.second.empty(); }) > 0;
  const bool is_sqlite = index::is_sqlite_file(file);
  if (is_sqlite && !hints.decimal_mark) hints.decimal_mark = '.';
  Table table = is_sqlite ? sqlite_table(file, hints) : csv_table(file, hints);
  const size_t first_line = table.rows.empty() ? 0 : table.rows.front().line;
  drop_other_rows(table);
  if (first_line > 0 && table.rows.empty())
    fail("{} {}: no row names a page under \"{}\"", table.place, first_line, table.heading("page"));
  if (rows_are_views) table.columns.erase("views");
  if (!rows_are_views) check_rows_are_views(table);

  const Conventions conventions = conventions_of(table, hints);
  std::map<std::pair<std::string, Time>, index::PageViews> merged;
  for (const auto& row : table.rows) {
    try {
      const index::PageViews read = read_row(table, row, conventions);
      const auto [place, is_first] = merged.try_emplace({read.page, read.day}, read);
      if (!is_first) place->second.add(read);
    } catch (const Error& error) {
      fail("{} {}: {}", table.place, row.line, error.what());
    }
  }
  std::vector<index::PageViews> rows;
  rows.reserve(merged.size());
  for (auto& [key, row] : merged) rows.push_back(std::move(row));
  return rows;
}

}  // namespace cm::read
