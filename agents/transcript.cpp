#include "agents/transcript.h"

#include <dirent.h>

#include <algorithm>
#include <cerrno>
#include <limits>
#include <utility>

#include "agents/bundle.h"
#include "agents/excerpt.h"
#include "agents/line_reader.h"
#include "base/error.h"
#include "base/resources.h"
#include "index/privacy.h"
#include "index/projects.h"
#include "index/sources.h"

namespace cm::agents {
namespace {

constexpr size_t batch_bytes = size_t{2} << 20U;
constexpr std::int64_t max_head_lines = 10'000;
constexpr int max_folder_depth = 6;
// Raise it when the readers come to tell better who spoke: what is stored is then classified again.
constexpr int reader_version = 2;

void find_below(const Format& format, const std::string& folder, size_t root_length, int depth, Strings& found) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder.c_str()), ::closedir);
  if (!listing) {
    if (errno != ENOENT && errno != ENOTDIR) warn(fmt::format("cannot list {}: {}", folder, errno_text(errno)));
    return;
  }
  // readdir tells a folder from a file without a stat, and builds no path objects.
  while (const dirent* entry = ::readdir(listing.get())) {
    const std::string_view name = entry->d_name;
    if (name.starts_with('.')) continue;
    std::string path = fmt::format("{}/{}", folder, name);
    if (format.is_transcript(std::string_view(path).substr(root_length))) {
      found.push_back(std::move(path));
    } else if (entry->d_type != DT_REG && depth < max_folder_depth) {
      find_below(format, path, root_length, depth + 1, found);
    }
  }
}

bool is_ignored(const Format& format, const Field& record) {
  static const Strings ignored = list_resource("data/read/ignored_records.txt");
  return contains(ignored, fmt::format("{}:{}", format.kind, record["type"].text()));
}

// One a thread, since a parser that is reused allocates nothing.
Field parse(const Line& line) {
  thread_local RecordParser parser;
  return line.too_long ? Field() : parser.parse_padded(line.text);
}

bool is_blank(const Line& line) {
  return !line.too_long && trim(line.text).empty();
}

class TranscriptReading : public Reading {
 public:
  TranscriptReading(const Format& format, const index::Source& source, const index::PrivacyRules& rules)
      : format_(format), source_(source), lines_(source.file), conversation_(source.file, &rules) {
    // A file that changed without growing was edited. What was stored of it is recognised by its fingerprints.
    const bool edited = lines_.stamp().size == source.stamp.size && lines_.stamp() != source.stamp;
    Json cursor;
    if (is_outdated(source)) {
      if (lines_.stamp() == source.stamp) {
        heard_to_ = std::numeric_limits<std::int64_t>::max();
      } else if (!edited && LineReader(source.file).resume(source.cursor["file"])) {
        heard_to_ = source.cursor["file"]["offset"].integer();
      }
    } else if (!edited && lines_.resume(source.cursor["file"])) {
      cursor = source.cursor;
    }
    if (format.erases_rewound && cursor.is_null()) standing_.emplace();
    conversation_.restore(cursor["conversation"]);
    reader_ = format.open(conversation_, cursor["reader"]);
    source_.skipped_lines = cursor["skipped"].integer();
  }

  Batch next() override {
    Batch batch;
    const std::int64_t start = lines_.offset();
    source_.error.clear();
    try {
      if (heard_to_ > 0) hear_again(batch);
      batch.is_last = read_lines(batch);
    } catch (const Error& error) {
      source_.error = error.what();
    }
    if (batch.is_last) reader_->finish();
    batch.turns = conversation_.take_turns();
    batch.folders = std::exchange(conversation_.folders, {});
    batch.rewinds = conversation_.take_rewinds();
    for (const index::Turn& turn : batch.turns) {
      if (standing_ && turn.is_typed()) standing_->push_back(turn.time);
    }
    if (batch.is_last && source_.error.empty() && !conversation_.has_withheld()) batch.left_standing = standing_;
    batch.bytes = lines_.offset() - start;
    batch.is_private = conversation_.is_private();
    batch.is_closed = conversation_.is_closed();
    update_source(batch);
    batch.source = source_;
    return batch;
  }

 private:
  // Adds no turn, since one that the store lacks may have been purged.
  void hear_again(Batch& batch) {
    const std::int64_t end = std::exchange(heard_to_, 0);
    standing_.reset();
    std::vector<index::Turn> heard;
    for (bool is_done = false; !is_done;) {
      is_done = read_lines(batch, end);
      if (is_done) reader_->finish();
      for (index::Turn& turn : conversation_.take_turns()) {
        if (turn.is_typed()) heard.push_back(std::move(turn));
      }
    }
    conversation_.folders.clear();
    if (!conversation_.has_withheld()) batch.heard_again = std::move(heard);
  }

  // Returns whether there is no more to read.
  bool read_lines(Batch& batch, std::int64_t end = std::numeric_limits<std::int64_t>::max()) {
    while (!half_written_ && lines_.offset() < end) {
      const auto line = lines_.next();
      if (!line) break;
      if (is_blank(*line)) continue;
      const Field record = parse(*line);
      if (!record.exists() || (!reader_->read(record, line->number) && !is_ignored(format_, record))) {
        ++batch.skipped_lines;
      }
      if (!line->ended) {
        half_written_ = !record.exists();
        if (half_written_) lines_.put_back();
        break;
      }
      if (conversation_.is_private()) break;
      if (conversation_.kept_bytes() >= batch_bytes) return false;
    }
    return true;
  }

  void update_source(const Batch& batch) {
    for (const index::Turn& turn : batch.turns) source_.ended = std::max(source_.ended, turn.time);
    if (!conversation_.branch.empty()) source_.branch = context_excerpt(conversation_.branch);
    if (!conversation_.title.empty()) source_.title = one_line(context_excerpt(conversation_.title));
    source_.skipped_lines += batch.skipped_lines;
    // Without a stamp the source stays pending, should this process be killed before the last batch.
    source_.stamp = batch.is_last ? lines_.stamp() : FileStamp();
    source_.cursor = Json::object({{"version", reader_version},
                                   {"file", lines_.bookmark()},
                                   {"skipped", source_.skipped_lines - (half_written_ ? 1 : 0)},
                                   {"conversation", conversation_.save()},
                                   {"reader", reader_->save()}});
  }

  const Format& format_;
  index::Source source_;
  LineReader lines_;
  Conversation conversation_;
  std::unique_ptr<FormatReader> reader_;
  bool half_written_ = false;
  std::int64_t heard_to_ = 0;  // the offset that an older reader got to
  std::optional<std::vector<Time>> standing_;
};

}  // namespace

const Format* format_of(std::string_view kind) {
  for (const Format& format : transcript_formats()) {
    if (format.kind == kind) return &format;
  }
  return nullptr;
}

std::vector<std::string> find_transcripts(const Format& format, const Path& folder) {
  Strings found;
  find_below(format, folder, folder.native().size() + 1, 0, found);
  std::sort(found.begin(), found.end());
  return found;
}

std::optional<Head> read_head(const Format& format, const Path& file, bool is_guess) {
  if (format.open == nullptr) return std::nullopt;
  LineReader lines(file);
  Conversation conversation(file, nullptr);
  const auto reader = format.open(conversation, {});
  std::int64_t skipped = 0;
  for (auto line = lines.next(); line && line->number <= max_head_lines; line = lines.next()) {
    if (is_blank(*line)) continue;
    const Field record = parse(*line);
    const bool is_whole = line->ended || file.extension() == ".json";
    if (!reader->read(record, line->number) && !is_ignored(format, record) && is_whole) ++skipped;
    conversation.head.branch = context_excerpt(conversation.branch);
    if (conversation.head.complete) return conversation.head;
  }
  if (skipped > 0 && !is_guess) {
    warn(
        fmt::format("{} holds no conversation that cm can read: {} skipped", file.string(), count_of(skipped, "line")));
  }
  return std::nullopt;
}

index::Source source_from(const Format& format, const Path& file, const Head& head) {
  return {.id = fmt::format("{}:{}", format.kind, head.id),
          .kind = std::string(format.kind),
          .file = file,
          .parent = head.parent.empty() ? "" : fmt::format("{}:{}", format.kind, head.parent),
          .cwd = head.cwd,
          .branch = head.branch,
          .started = head.started};
}

Strings ties_of(const Format& format, const Head& head) {
  Strings ties;
  for (const auto& tie : {head.id, head.parent, head.origin}) {
    if (!tie.empty()) ties.push_back(fmt::format("{}:{}", format.kind, tie));
  }
  return ties;
}

std::unique_ptr<Reading> open_transcript(const Format& format, const index::Source& source,
                                         const index::PrivacyRules& rules) {
  return std::make_unique<TranscriptReading>(format, source, rules);
}

bool is_outdated(const index::Source& source) {
  return !source.cursor.is_null() && source.cursor["version"].integer() < reader_version && !is_bundled(source);
}

std::optional<SourceText> peek_transcript(index::Store& store, const Path& file) {
  for (const Format& format : transcript_formats()) {
    const auto head = read_head(format, file, /*is_guess=*/true);
    if (!head) continue;
    SourceText text{source_from(format, file, *head)};
    index::Privacy privacy(store);
    text.source.project = index::ProjectFinder(store).locate(head->cwd, head->remote).project.id;
    if (privacy.excludes(text.source) || index::is_any_hidden(store.db(), ties_of(format, *head))) return std::nullopt;
    const auto reading = open_transcript(format, text.source, privacy.rules_in(head->cwd, text.source.project));
    for (bool is_last = false; !is_last;) {
      Batch batch = reading->next();
      if (batch.is_private || batch.is_closed) return std::nullopt;
      text.source = std::move(batch.source);
      std::move(batch.turns.begin(), batch.turns.end(), std::back_inserter(text.turns));
      for (const LineRange& range : batch.rewinds) {
        std::erase_if(text.turns, [&](const index::Turn& turn) {
          return !range.stands && turn.is_typed() && turn.line >= range.first && turn.line < range.end;
        });
      }
      is_last = batch.is_last;
    }
    for (index::Turn& turn : text.turns) turn.source = text.source.id;
    return text;
  }
  return std::nullopt;
}

}  // namespace cm::agents
