#include <gtest/gtest.h>

#include "base/error.h"
#include "tests/support/table.h"
#include "text/dates.h"

namespace cm::text {
namespace {

Time a_wednesday_noon() {
  return parse_time("2026-06-17T12:00:00Z").value_or(0);
}

std::string days_of(const DateRange& range) {
  return range.since == range.until ? format_time(range.since)
                                    : format_date(range.since) + " " + format_date(range.until);
}

TEST(Dates, InAQuery) {
  const auto found = [](const char* text) {
    const auto phrase = find_date(text, a_wednesday_noon());
    return phrase ? days_of(phrase->period) : "";
  };
  expect_table(found, {
                          {"deploy last March", "2026-03-01 2026-04-01"},
                          {"deploy last June", "2025-06-01 2025-07-01"},
                          {"deploy on 10 March, 2025", "2025-03-10 2025-03-11"},
                          {"deploy March 10th 2025", "2025-03-10 2025-03-11"},
                          {"deploy 2025年3月", "2025-03-01 2025-04-01"},
                          {"deploy 2025-08-22", "2025-08-22 2025-08-23"},
                          {"in Sept", "2025-09-01 2025-10-01"},
                          {"yesterday", "2026-06-16 2026-06-17"},
                          {"two weeks ago", "2026-06-01 2026-06-08"},
                          {"2025-02-30", ""},
                          {"we may march", ""},
                          {"photos from mars", ""},
                      });
}

TEST(Dates, InAFilter) {
  expect_table([](const char* text) { return days_of(parse_period(text, "--since", a_wednesday_noon())); },
               {
                   {"12h", "2026-06-17T00:00:00Z"},
                   {"7d", "2026-06-10T12:00:00Z"},
                   {"2 weeks", "2026-06-03T12:00:00Z"},
                   {"2.weeks.ago", "2026-06-03T12:00:00Z"},
                   {"1 year ago", "2025-06-17T12:00:00Z"},
                   {"3 days ago", "2026-06-14 2026-06-15"},
                   {"today", "2026-06-17 2026-06-18"},
                   {"March", "2026-03-01 2026-04-01"},
                   {"2026-03-01", "2026-03-01 2026-03-02"},
                   {"2026-03-01T09:30:00Z", "2026-03-01T09:30:00Z"},
               });
  for (const char* text : {"", "soonish", "2025-02-30", "31 feb 2023"})
    EXPECT_THROW(parse_period(text, "--since", a_wednesday_noon()), Error) << text;
}

TEST(Dates, InACell) {
  for (const char* cell : {"2025-03-14", "14.03.2025", "3/14/25", "14/03/2025", "2025年3月14日", "Mar 14, 2025",
                           "14. März 2025", "14 mars 2025", "20250314", "45730", "1741950000"}) {
    EXPECT_EQ(format_date(read_day(cell, date_order_of(cell))), "2025-03-14") << cell;
  }
  for (const char* cell : {"03/04/2025", "2025-02-30", "14 Smarch 2025", ""})
    EXPECT_THROW(read_day(cell, date_order_of(cell)), Error) << cell;
}

}  // namespace
}  // namespace cm::text
