#include <cmath>
#include <set>

#include "base/error.h"
#include "index/record_json.h"
#include "index/sources.h"
#include "index/usage.h"
#include "stages/dream/note_entries.h"
#include "stages/dream/note_importance.h"
#include "stages/read/usage_import.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

read::ImportHints hints_from(const Arguments& arguments) {
  read::ImportHints hints{.table = arguments.text("--table")};
  const Strings roles{"page", "views", "scroll", "dwell", "date", "locale"};
  for (const auto& given : arguments.list("--column")) {
    const size_t sign = given.find('=');
    if (sign == std::string::npos || !contains(roles, given.substr(0, sign))) {
      fail("--column takes ROLE=HEADING with one of the roles {}, not \"{}\"", join(roles, ", "), given);
    }
    hints.columns[given.substr(0, sign)] = given.substr(sign + 1);
  }
  if (arguments.has("--decimal"))
    hints.decimal_mark = arguments.one_of("--decimal", {"point", "comma"}) == "comma" ? ',' : '.';
  if (arguments.has("--dates")) {
    hints.date_order = arguments.one_of("--dates", {"dmy", "mdy"}) == "dmy" ? text::DateOrder::day_first
                                                                            : text::DateOrder::month_first;
  }
  return hints;
}

void import_views(const Arguments& arguments) {
  index::Store store(index::Access::write);
  const Path file = store.places.expand(arguments.text("--import"));
  const auto rows = read::read_page_views(file, hints_from(arguments));
  const dream::Readership readership(store.db(), index::find_notes(store), {});
  std::set<std::string> unknown;
  std::int64_t views = 0;
  index::Transaction transaction(store.db());
  for (const auto& row : rows) {
    index::save_page_views(store.db(), row);
    views += row.views;
    if (!readership.slug_of_page(row.page)) unknown.insert("/" + row.page);
  }
  dream::refresh_note_usage(store);
  transaction.commit();
  fmt::print(stderr, "Imported {} from {}.\n", count_of(views, "view"), short_path(file));
  if (!unknown.empty())
    warn(fmt::format("no note was found for {}, such as {}", count_of(std::ssize(unknown), "page"), *unknown.begin()));
}

Json rounded(const index::Mean& mean) {
  return mean.value() ? Json(std::round(*mean.value() * 1000) / 1000) : Json();
}

void show(const std::string& source, const std::string& slug, const dream::SourceUse& use, bool json) {
  const int usage_points = index::points_for_use(use.uses());
  const int depth_points = use.is_read_in_depth() ? 1 : 0;
  if (json) {
    return print_json(Json::object({{"source", source},
                                    {"slug", index::text_or_null(slug)},
                                    {"hits", use.hits},
                                    {"pulls", use.pulls},
                                    {"views", use.pages.views},
                                    {"scroll_depth", rounded(use.pages.scroll)},
                                    {"dwell_seconds", rounded(use.pages.dwell)},
                                    {"usage_points", usage_points},
                                    {"depth_points", depth_points}}));
  }
  std::string line = fmt::format("{}: {}, {}", slug.empty() ? source : slug, count_of(use.hits, "recall hit"),
                                 count_of(use.pages.views, "view"));
  if (const auto scroll = use.pages.scroll.value()) line += fmt::format(", scroll {:.2f}", *scroll);
  if (const auto dwell = use.pages.dwell.value()) line += fmt::format(", dwell {:.0f} s", *dwell);
  say("{} (+{} for use, +{} for depth)", line, usage_points, depth_points);
}

index::Period period_from(const Arguments& arguments) {
  index::Period period;
  if (arguments.has("--days")) period.since = now() - std::min<Time>(arguments.count("--days", 0), 100'000) * one_day;
  if (arguments.has("--since")) period.since = text::parse_period(arguments.text("--since"), "--since", now()).since;
  if (arguments.has("--until")) {
    const text::DateRange last = text::parse_period(arguments.text("--until"), "--until", now());
    period.until = std::max(last.since, last.until - 1) / one_day * one_day + one_day - 1;
  }
  if (period.since > period.until) fail("the period ends before it starts");
  return period;
}

Exit usage_count_main(const Arguments& arguments) {
  if (arguments.has("--import")) import_views(arguments);
  index::Store store(index::Access::append);
  index::absorb_noted_use(store.db(), store.places.data);
  const auto notes = index::find_notes(store);
  const dream::Readership readership(store.db(), notes, period_from(arguments));
  if (arguments.has("SOURCE")) {
    const auto note = index::note_named(notes, arguments.text("SOURCE"));
    const std::string id = note ? note->id() : index::resolve_source(store.db(), arguments.text("SOURCE")).id;
    show(id, note ? note->slug : "", readership.of(id), arguments.json());
    return Exit::done;
  }
  std::set<std::string> shown;
  const auto show_if_used = [&](const std::string& id, const std::string& slug) {
    const dream::SourceUse use = readership.of(id);
    if (use.hits + use.pulls + use.pages.views > 0 && shown.insert(slug.empty() ? id : slug).second)
      show(id, slug, use, arguments.json());
  };
  for (const auto& note : notes) show_if_used(note.id(), note.slug);
  for (const auto& source : index::list_sources(store.db(), arguments.selected_project(store))) {
    if (source.kind != index::note_kind) show_if_used(source.id, "");
  }
  if (shown.empty() && !arguments.json()) say("No source was used in that period.");
  return Exit::done;
}

const Registration usage_count_command([] {
  return Command{"usage-count",
                 Group::stages,
                 "Count how much sources were recalled and read, or import page views",
                 "cm usage-count cloud-bill --since 30d\ncm usage-count --import views.csv",
                 {{"[SOURCE]", "A source or a note's slug; without it, all that were used"},
                  {"--since", "A date, or a span such as 30d", "WHEN"},
                  {"--until", "The last day that counts", "WHEN"},
                  {"--days", "The same as --since Nd", "N"},
                  {"--import", "First read page views from a CSV export or an SQLite file", "FILE"},
                  {"--table", "The SQLite table, if several fit", "NAME"},
                  {"--column", "Name the column for page, views, scroll, dwell, date or locale", "ROLE=HEADING..."},
                  {"--decimal", "point or comma, if the file leaves it open", "MARK"},
                  {"--dates", "dmy or mdy, if the file leaves it open", "ORDER"}},
                 usage_count_main};
});

}  // namespace
}  // namespace cm::cli
