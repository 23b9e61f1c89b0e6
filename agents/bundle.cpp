#include "agents/bundle.h"

#include <algorithm>
#include <map>

#include "agents/excerpt.h"
#include "agents/line_reader.h"

namespace cm::agents {
namespace {

// Reads all of a conversation each time, since its records may be rewritten, and gives the turns that are new.
class BundledReading : public Reading {
 public:
  BundledReading(const Format& format, index::Source source, const Bundled& bundled, const index::PrivacyRules& rules)
      : format_(format), source_(std::move(source)), bundled_(bundled), conversation_(source_.file, &rules) {}

  Batch next() override {
    Batch batch{.source = source_};
    index::Source& source = batch.source;
    conversation_.set_folder(bundled_.head.cwd.native());
    const auto reader = format_.bundle.open(conversation_, {});
    RecordParser parser;
    const std::pair read_to(source.cursor["changed"].integer(), source.cursor["line"].integer());
    auto latest = read_to;
    std::vector<Time> standing;
    for (const BundledRecord& record : bundled_.records()) {
      const std::pair position(record.changed, record.line);
      const bool is_read = reader->read(parser.parse(record.json), record.line);
      for (index::Turn& turn : conversation_.take_turns()) {
        if (turn.is_typed()) standing.push_back(turn.time);
        source.ended = std::max(source.ended, turn.time);
        if (position > read_to) batch.turns.push_back(std::move(turn));
      }
      if (position <= read_to) continue;
      latest = std::max(latest, position);
      batch.skipped_lines += is_read ? 0 : 1;
      batch.bytes += std::ssize(record.json);
    }
    batch.is_private = conversation_.is_private();
    batch.is_closed = conversation_.is_closed();
    if (batch.is_private || batch.is_closed) batch.turns.clear();
    if (format_.erases_rewound && !conversation_.has_withheld()) batch.left_standing = std::move(standing);
    source.title = one_line(context_excerpt(conversation_.title));
    source.skipped_lines += batch.skipped_lines;
    source.error.clear();
    source.stamp = bundled_.stamp;
    source.cursor.set("changed", latest.first).set("line", latest.second);
    return batch;
  }

 private:
  const Format& format_;
  index::Source source_;
  const Bundled& bundled_;
  Conversation conversation_;
};

}  // namespace

index::Source source_from(const Format& format, const Path& file, const Bundled& bundled) {
  index::Source source = source_from(format, file, bundled.head);
  source.cursor = Json::object({{"bundled", true}});
  return source;
}

bool is_bundled(const index::Source& source) {
  return source.cursor["bundled"].boolean();
}

std::unique_ptr<Reading> open_bundled(const Format& format, const index::Source& source, const Bundled& bundled,
                                      const index::PrivacyRules& rules) {
  return std::make_unique<BundledReading>(format, source, bundled, rules);
}

std::vector<Bundled> list_history(const Path& file, const HistoryFields& fields, const IsWanted& is_wanted) {
  struct Found {
    Bundled bundled;
    std::vector<BundledRecord> records;
  };
  std::map<std::string, Found, std::less<>> by_id;
  LineReader lines(file);
  RecordParser parser;
  while (const auto line = lines.next()) {
    const Field record = line->too_long ? Field() : parser.parse_padded(line->text);
    const std::string_view id = record[fields.conversation].text();
    if (id.empty() || !is_wanted(id)) continue;
    constexpr std::int64_t latest_time = 9'000'000'000'000;  // in nanoseconds, a later one would overflow
    const Time time =
        std::clamp<std::int64_t>(record[fields.time].integer().value_or(0), 0, latest_time / fields.unit) * fields.unit;
    auto& [bundled, records] = by_id[std::string(id)];
    if (records.empty()) bundled.head = {.id = std::string(id), .cwd = record[fields.folder].text(), .started = time};
    bundled.stamp = {bundled.stamp.size + std::ssize(line->text), time * 1'000'000};
    records.push_back({line->number, time, std::string(line->text)});
  }
  std::vector<Bundled> all;
  for (auto& [id, found] : by_id) {
    found.bundled.records = [records = std::move(found.records)] { return records; };
    all.push_back(std::move(found.bundled));
  }
  return all;
}

}  // namespace cm::agents
