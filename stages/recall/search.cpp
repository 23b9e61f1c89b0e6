#include "stages/recall/search.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "index/entries.h"
#include "index/memories.h"
#include "index/projects.h"
#include "index/recall_memories.h"
#include "index/record_json.h"
#include "index/sources.h"
#include "index/usage.h"
#include "stages/recall/pull.h"
#include "stages/recall/query.h"
#include "text/search_terms.h"

namespace cm::recall {
namespace {

constexpr size_t text_bytes = 800;
constexpr size_t excerpt_bytes = 200;

bool is_in_time(const Search& search, Time first, Time last) {
  return (!search.since || last >= *search.since) && (!search.until || first < *search.until);
}

bool may_be_wanted(const Search& search, const index::IndexedSource& source, const Ranked& ranked) {
  if (!search.kind) return true;
  if (ranked.ordinal == Ranked::entry) return search.kind == HitKind::entry;
  return search.kind == (source.kind == "note" ? HitKind::note : HitKind::turn);
}

// Sorting every turn that has a common word takes long, and is needed only if a filter may drop the best ones.
size_t results_needed(const Search& search) {
  constexpr size_t spare = 1000;
  return search.kind || search.since || search.until ? SIZE_MAX : search.limit + spare;
}

text::WordStarts starts_of(const Query& query, text::SearchAnalyser& analyser) {
  text::WordStarts starts;
  for (const auto& want : query.wants) {
    for (const auto& spelling : want.spellings) {
      starts.add(spelling.front());
      for (const auto& form : analyser.irregular_forms_of(spelling.front())) starts.add(form);
    }
  }
  return starts;
}

Path root_of(index::Database& db, index::RowId project) {
  return index::find_project(db, project).value_or(index::Project{}).root;
}

void count_as_used(const index::Store& store, const std::vector<Hit>& hits) {
  Strings used;
  for (const auto& hit : hits) {
    const std::string& id = hit.kind == HitKind::memory ? hit.id : hit.source;
    if (!contains(used, id)) used.push_back(id);
  }
  index::note_use(store.places.data, used, index::Use::hit);
}

}  // namespace

void read_filters(Search& search, const Json& request) {
  const auto given = [&](std::string_view name) { return !request[name].is_null(); };
  if (given("agent")) search.agent = ascii_lower(request["agent"].text());
  if (given("since")) search.since = text::parse_period(request["since"].text(), "since", now()).since;
  if (given("until")) search.until = text::parse_period(request["until"].text(), "until", now()).until;
  if (given("kind")) {
    search.kind = from_name<HitKind>(request["kind"].text());
    if (!search.kind) fail("kind must be one of {}, not {}", join(all_names<HitKind>(), ", "), request["kind"].dump());
  }
  if (given("limit")) {
    if (request["limit"].integer(-1) < 0) fail("limit must be a whole number, not {}", request["limit"].dump());
    search.limit = static_cast<size_t>(request["limit"].integer());
  }
}

Json to_json(const Hit& hit) {
  return Json::object({{"kind", name_of(hit.kind)},
                       {"source", index::text_or_null(hit.source)},
                       {"file", index::text_or_null(hit.file.native())},
                       {"line", hit.line},
                       {"score", std::round(hit.score * 1000) / 1000},
                       {"text", hit.text},
                       {"id", hit.id},
                       {"role", index::text_or_null(hit.role)},
                       {"time", index::time_json(hit.time)},
                       {"project", hit.project.native()}});
}

std::string describe(const Hit& hit) {
  std::string what(name_of(hit.kind));
  if (hit.kind == HitKind::memory) what = hit.role + " memory";
  if (hit.kind == HitKind::turn) what = hit.source.substr(0, hit.source.find(':')) + " " + hit.role;
  return fmt::format("[{}] {}, {}{}\n  {}", hit.id, what, hit.project.filename().string(),
                     hit.time == 0 ? "" : ", " + format_date(hit.time), hit.excerpt);
}

Searcher::Searcher(index::Store& store) : store_(store), vocabulary_(store.db()), meaning_(store) {
  index::update_search_index(store.db());
}

const Corpus& Searcher::corpus_for(const Search& search) {
  const auto [found, is_new] = corpora_.try_emplace(fmt::format(
      "{} {} {} {}", search.project.value_or(-1), search.since.value_or(0), search.until.value_or(0), search.agent));
  if (!is_new) return found->second;
  for (auto& source : index::indexed_sources(store_.db(), search.project)) {
    if (!search.agent.empty() && source.kind != search.agent) continue;
    if (is_in_time(search, source.started, source.ended)) found->second.emplace(source.number, std::move(source));
  }
  return found->second;
}

std::optional<Hit> Searcher::stored_hit(const index::IndexedSource& indexed, const Ranked& ranked) {
  index::Database& db = store_.db();
  const auto source = index::find_source(db, indexed.id);
  if (!source) return std::nullopt;
  Hit hit{.source = source->id, .project = root_of(db, source->project), .file = source->file, .score = ranked.score};
  if (ranked.ordinal == Ranked::entry) {
    const auto entry = index::find_entry(db, source->id);
    if (!entry) return std::nullopt;
    hit.kind = HitKind::entry;
    hit.id = source->id;
    hit.line = 1;
    hit.time = source->ended;
    hit.text = index::searchable_text(*entry);
    return hit;
  }
  const auto turn = index::indexed_turn(db, source->id, ranked.ordinal);
  if (!turn) return std::nullopt;
  hit.kind = source->kind == "note" ? HitKind::note : HitKind::turn;
  hit.id = turn_name(turn->id);
  hit.line = turn->line;
  hit.time = turn->time == 0 ? source->ended : turn->time;
  hit.role = name_of(turn->kind);
  hit.text = full_text(*turn);
  return hit;
}

std::vector<Hit> Searcher::memory_hits(const Search& search, const Query& query, const Ranking& ranking) {
  const auto [known, is_new] = memories_.try_emplace(search.project);
  if (is_new) {
    auto memories = index::searchable_memories(store_.db(), search.project);
    meaning_.prepare(memories);
    for (auto& memory : memories) known->second.push_back({std::move(memory)});
  }
  const text::WordStarts starts = starts_of(query, analyser_);
  std::vector<Hit> hits;
  for (auto& [memory, terms] : known->second) {
    const bool may_match = starts.may_be_in(memory.value) || starts.may_be_in(memory.key);
    if (may_match && terms.empty()) terms = analyser_.terms(memory.key + "\n" + memory.value);
    const double score = meaning_.score_of(memory, may_match ? memory_score(ranking, query, terms) : 0);
    if (score == 0 || !is_in_time(search, memory.standing.stated, memory.standing.stated)) continue;
    auto evidence = index::evidence_of(store_.db(), memory.id);
    if (!search.agent.empty()) {
      std::erase_if(evidence,
                    [&](const index::Evidence& piece) { return !piece.source.starts_with(search.agent + ":"); });
      if (evidence.empty()) continue;
    }
    const index::Evidence latest = evidence.empty() ? index::Evidence{} : evidence.back();
    hits.push_back({.kind = HitKind::memory,
                    .id = memory.id,
                    .source = latest.source,
                    .project = root_of(store_.db(), memory.project),
                    .file = latest.file,
                    .line = latest.line,
                    .time = memory.standing.stated,
                    .score = memory.status() == index::Status::active ? score : score / 2,
                    .role = std::string(name_of(memory.status())),
                    .text = memory.value});
  }
  return hits;
}

std::vector<Hit> Searcher::find(const Search& search) {
  const Query query = parse_query(search.query, analyser_, vocabulary_, now());
  const Corpus& corpus = corpus_for(search);
  const size_t results_to_fuse = meaning_.ask(query.is_only_a_date ? "" : search.query) ? 500 : 0;
  Ranking ranking = rank(store_.db(), corpus, query, std::max(results_needed(search), results_to_fuse));
  meaning_.fuse(corpus, ranking);

  std::vector<Hit> hits;
  for (auto ranked = ranking.results.begin(); ranked != ranking.results.end() && hits.size() < search.limit; ++ranked) {
    const index::IndexedSource& source = corpus.at(ranked->source);
    if (!may_be_wanted(search, source, *ranked)) continue;
    auto hit = stored_hit(source, *ranked);
    if (hit && is_in_time(search, hit->time, hit->time)) hits.push_back(std::move(*hit));
  }
  if (search.kind.value_or(HitKind::memory) == HitKind::memory) {
    const auto memories = memory_hits(search, query, ranking);
    hits.insert(hits.begin(), memories.begin(), memories.end());
    std::stable_sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) { return a.score > b.score; });
  }
  hits.resize(std::min(hits.size(), search.limit));
  for (auto& hit : hits) {
    hit.text = excerpt(hit.text, query, analyser_, text_bytes);
    hit.excerpt = excerpt(one_line(hit.text), query, analyser_, excerpt_bytes);
  }
  count_as_used(store_, hits);
  return hits;
}

}  // namespace cm::recall
