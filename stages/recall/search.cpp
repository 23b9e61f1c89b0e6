#include "stages/recall/search.h"

#include <algorithm>
#include <cmath>

#include <set>
#include <tuple>
#include "agents/agent.h"
#include "base/error.h"
#include "base/lists.h"
#include "base/process.h"
#include "index/entries.h"
#include "index/memories.h"
#include "index/projects.h"
#include "index/recall_memories.h"
#include "index/record_json.h"
#include "index/sources.h"
#include "index/usage.h"
#include "stages/recall/changes.h"
#include "stages/recall/conversation.h"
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
  return search.kind == (source.kind == index::note_kind ? HitKind::note : HitKind::turn);
}

// The first `limit` hits that `make` gives for the candidates, in their order. One conversation gets only its share of
// the list, unless too few others have anything.
template <typename Candidate, typename Name, typename Make>
std::vector<Hit> spread(const std::vector<Candidate>& candidates, size_t limit, Name conversation, Make make) {
  const size_t share = std::max<size_t>(limit / 5, 3);
  std::map<std::string, size_t> taken;
  std::map<size_t, Hit> chosen;
  for (const size_t most : {share, limit}) {
    for (size_t at = 0; at < candidates.size() && chosen.size() < limit; ++at) {
      size_t& count = taken[conversation(candidates[at])];
      if (count >= most || chosen.contains(at)) continue;
      std::optional<Hit> hit = make(candidates[at]);
      if (!hit) continue;
      chosen.emplace(at, std::move(*hit));
      ++count;
    }
  }
  std::vector<Hit> hits;
  hits.reserve(chosen.size());
  for (auto& [at, hit] : chosen) hits.push_back(std::move(hit));
  return hits;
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

Hit turn_hit(index::Database& db, const index::Source& source, const index::Turn& turn) {
  return {.kind = source.kind == index::note_kind ? HitKind::note : HitKind::turn,
          .id = turn_name(turn.id),
          .source = source.id,
          .project = root_of(db, source.project),
          .file = source.file,
          .line = turn.line,
          .time = turn.time == 0 ? source.ended : turn.time,
          .role = std::string(name_of(turn.kind)),
          .text = full_text(turn)};
}

std::string where_and_when(const Hit& hit) {
  return hit.project.filename().string() + (hit.time == 0 ? "" : ", " + format_date(hit.time));
}

std::string describe_conversation(const Hit& best, const std::vector<Hit>& hits) {
  constexpr size_t most_files = 3;
  std::string text = fmt::format("{}\n  [{}] {}\n", best.title, best.conversation, where_and_when(best));
  for (const auto& hit : hits) {
    if (hit.conversation != best.conversation) continue;
    if (hit.kind == HitKind::entry) {
      text += fmt::format("  digest: {}\n", hit.excerpt);
    } else {
      text += fmt::format("  [{}] {}{}: {}\n", hit.id, hit.source == hit.conversation ? "" : "subagent's ", hit.role,
                          hit.excerpt);
    }
    if (hit.changed.empty()) continue;
    Strings files = hit.changed;
    keep_first(files, most_files);
    if (hit.changed.size() > most_files) files.push_back(fmt::format("{} more", hit.changed.size() - most_files));
    text += fmt::format("    changed {}\n", one_line(join(files, ", ")));
  }
  if (!best.resume.empty()) return text + "  Resume: " + best.resume + "\n";
  if (agents::find_agent(best.conversation.substr(0, best.conversation.find(':'))) == nullptr) return text;
  return text + fmt::format("  Read it: cm source-pull {} --markdown\n", shell_quote(best.conversation));
}

void count_as_used(const index::Store& store, const std::vector<Hit>& hits) {
  Strings used;
  for (const auto& hit : hits) {
    const std::string& id = hit.kind == HitKind::memory ? hit.id : hit.source;
    add_once(used, id);
  }
  index::note_use(store.places.data, used, index::Use::hit);
}

}  // namespace

void read_filters(Search& search, const Json& request) {
  const auto given = [&](std::string_view name) { return !request[name].is_null(); };
  if (given("agent")) {
    search.agent = ascii_lower(request["agent"].text());
    Strings kinds = agents::agent_names();
    for (const auto kind : {index::note_kind, index::commit_kind, index::decisions_kind, index::memory_kind})
      kinds.emplace_back(kind);
    if (!search.agent.empty() && !contains(kinds, search.agent))
      fail("agent must be one of {}, not \"{}\"", join(kinds, ", "), search.agent);
  }
  if (given("since")) search.since = text::parse_period(request["since"].text(), "since", now()).since;
  if (given("until")) search.until = text::parse_period(request["until"].text(), "until", now()).until;
  if (given("file")) {
    search.file = request["file"].text();
    if (search.file.empty()) fail("file must be a path, not {}", request["file"].dump());
  }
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
                       {"project", hit.project.native()},
                       {"excerpt", hit.excerpt},
                       {"changed", Json::array_of(hit.changed, [](const std::string& file) { return Json(file); })},
                       {"conversation", index::text_or_null(hit.conversation)},
                       {"title", index::text_or_null(hit.title)},
                       {"resume", index::text_or_null(hit.resume)}});
}

std::string describe(const std::vector<Hit>& hits) {
  Strings groups;
  std::set<std::string> described;
  for (const auto& hit : hits) {
    if (hit.kind == HitKind::memory) {
      groups.push_back(fmt::format("[{}] {} memory, {}\n  {}\n", hit.id, hit.role, where_and_when(hit), hit.excerpt));
    } else if (described.insert(hit.conversation).second) {
      groups.push_back(describe_conversation(hit, hits));
    }
  }
  return join(groups, "\n");
}

Searcher::Searcher(index::Store& store) : store_(store), vocabulary_(store.db()), meaning_(store) {
  index::update_search_index(store.db());
}

std::vector<index::Write> Searcher::writes_for(const Search& search) {
  const Path file = search.file.native().starts_with('~') ? store_.places.expand(search.file.native()) : search.file;
  return writes_to(store_, file, search.folder, search.project);
}

const Corpus& Searcher::corpus_for(const Search& search) {
  const bool only_notes = search.kind == HitKind::note;
  const auto [found, is_new] = corpora_.try_emplace(
      fmt::format("{} {} {} {} {} {} {}", search.project.value_or(-1), search.since.value_or(0),
                  search.until.value_or(0), search.agent, only_notes, search.folder.native(), search.file.native()));
  if (!is_new) return found->second;
  std::set<std::string> writers;
  if (!search.file.empty()) {
    for (auto& write : writes_for(search)) writers.insert(std::move(write.source));
    for (const auto& id : Strings(writers.begin(), writers.end())) {
      if (const auto source = index::find_source(store_.db(), id))
        writers.insert(conversation_of(store_.db(), *source).id);
    }
  }
  for (auto& source : index::indexed_sources(store_.db(), search.project)) {
    if (!search.agent.empty() && source.kind != search.agent) continue;
    if (only_notes && source.kind != index::note_kind) continue;
    if (!search.file.empty() && !writers.contains(source.id)) continue;
    if (is_in_time(search, source.started, source.ended)) found->second.emplace(source.number, std::move(source));
  }
  return found->second;
}

std::optional<Hit> Searcher::stored_hit(const index::IndexedSource& indexed, const Ranked& ranked) {
  index::Database& db = store_.db();
  const auto source = index::find_source(db, indexed.id);
  if (!source) return std::nullopt;
  if (ranked.ordinal == Ranked::entry) {
    const auto entry = index::find_entry(db, source->id);
    if (!entry) return std::nullopt;
    return Hit{.kind = HitKind::entry,
               .id = source->id,
               .source = source->id,
               .project = root_of(db, source->project),
               .file = source->file,
               .line = 1,
               .time = source->ended,
               .score = ranked.score,
               .text = index::searchable_text(*entry)};
  }
  const auto turn = index::indexed_turn(db, source->id, ranked.ordinal);
  if (!turn) return std::nullopt;
  Hit hit = turn_hit(db, *source, *turn);
  hit.score = ranked.score;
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
  std::vector<std::pair<double, const index::Memory*>> scored;
  for (auto& [memory, terms] : known->second) {
    const bool may_match = starts.may_be_in(memory.value) || starts.may_be_in(memory.key);
    if (may_match && terms.empty()) terms = analyser_.terms(memory.key + "\n" + memory.value);
    const double score = meaning_.score_of(memory, may_match ? memory_score(ranking, query, terms) : 0);
    if (score == 0 || !is_in_time(search, memory.standing.stated, memory.standing.stated)) continue;
    scored.emplace_back(memory.status() == index::Status::active ? score : score / 2, &memory);
  }
  std::ranges::stable_sort(scored, std::greater(), [](const auto& entry) { return entry.first; });
  std::vector<Hit> hits;
  for (const auto& [score, found] : scored) {
    if (hits.size() == search.limit) break;
    const index::Memory& memory = *found;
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
                    .score = score,
                    .role = std::string(name_of(memory.status())),
                    .text = memory.value});
  }
  return hits;
}

std::vector<Hit> Searcher::ranked_hits(const Search& search, const Query& query) {
  const Corpus& corpus = corpus_for(search);
  meaning_.ask(query.is_only_a_date ? "" : search.query);
  Ranking ranking = rank(store_.db(), corpus, query);
  meaning_.fuse(corpus, ranking);

  const auto conversation = [&](const Ranked& ranked) -> const std::string& {
    const index::IndexedSource& source = corpus.at(ranked.source);
    return source.parent.empty() ? source.id : source.parent;
  };
  std::vector<Hit> hits = spread(ranking.results, search.limit, conversation, [&](const Ranked& ranked) {
    const index::IndexedSource& source = corpus.at(ranked.source);
    auto hit = may_be_wanted(search, source, ranked) ? stored_hit(source, ranked) : std::nullopt;
    if (hit && !is_in_time(search, hit->time, hit->time)) hit.reset();
    return hit;
  });
  if (search.file.empty() && search.kind.value_or(HitKind::memory) == HitKind::memory) {
    const auto memories = memory_hits(search, query, ranking);
    hits.insert(hits.begin(), memories.begin(), memories.end());
    std::ranges::stable_sort(hits, std::greater(), &Hit::score);
  }
  keep_first(hits, search.limit);
  return hits;
}

std::vector<Hit> Searcher::request_hits(const Search& search) {
  if (search.kind.value_or(HitKind::turn) != HitKind::turn) return {};
  index::Database& db = store_.db();
  std::map<std::string, std::vector<index::Write>> by_source;
  for (auto& write : writes_for(search)) by_source[write.source].push_back(std::move(write));
  std::map<index::RowId, Hit> by_request;
  for (const auto& [id, writes] : by_source) {
    const auto source = index::find_source(db, id);
    if (!source || (!search.agent.empty() && source->kind != search.agent)) continue;
    const index::Source conversation = conversation_of(db, *source);
    const std::vector<index::Turn> typed = index::typed_turns_of(db, conversation.id);
    for (const auto& write : writes) {
      const auto turn = index::find_turn(db, write.turn);
      if (!turn || !is_in_time(search, turn->time, turn->time)) continue;
      const index::Turn* request = request_behind(typed, *turn);
      // Where nothing was typed, as after a bare slash command, one write stands for all.
      const auto [found, is_new] = by_request.try_emplace(request != nullptr ? request->id : writes.front().turn);
      Hit& hit = found->second;
      if (is_new) hit = request != nullptr ? turn_hit(db, conversation, *request) : turn_hit(db, *source, *turn);
      const Path file = is_within(write.file, source->cwd) ? write.file.lexically_relative(source->cwd) : write.file;
      add_once(hit.changed, file.native());
    }
  }
  std::vector<Hit> hits;
  hits.reserve(by_request.size());
  for (auto& [request, hit] : by_request) hits.push_back(std::move(hit));
  std::ranges::stable_sort(hits, std::greater(), &Hit::time);
  return spread(
      hits, search.limit, [](const Hit& hit) { return hit.source; }, [](const Hit& hit) { return std::optional(hit); });
}

void Searcher::name_conversations(std::vector<Hit>& hits) {
  std::map<std::string, const Hit*> named;
  for (auto& hit : hits) {
    if (hit.kind == HitKind::memory) continue;
    const Hit& first = *named.try_emplace(hit.source, &hit).first->second;
    if (&first != &hit) {
      std::tie(hit.conversation, hit.title, hit.resume) = std::tie(first.conversation, first.title, first.resume);
    } else if (const auto source = index::find_source(store_.db(), hit.source)) {
      const index::Source conversation = conversation_of(store_.db(), *source);
      hit.conversation = conversation.id;
      hit.title = title_of(store_.db(), conversation);
      hit.resume = resume_command(conversation);
    }
  }
}

std::vector<Hit> Searcher::find(const Search& search) {
  const Query query = parse_query(search.query, analyser_, vocabulary_, now());
  const bool is_by_file = !search.file.empty() && trim(search.query).empty();
  std::vector<Hit> hits = is_by_file ? request_hits(search) : ranked_hits(search, query);
  name_conversations(hits);
  for (auto& hit : hits) {
    hit.text = excerpt(hit.text, query, analyser_, text_bytes);
    hit.excerpt = marked(excerpt(one_line(hit.text), query, analyser_, excerpt_bytes), query, analyser_);
  }
  count_as_used(store_, hits);
  return hits;
}

}  // namespace cm::recall
