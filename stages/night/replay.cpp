#include "stages/night/replay.h"

#include <algorithm>

#include "base/unicode.h"
#include "index/memories.h"
#include "index/sources.h"
#include "stages/dream/rules/rules.h"
#include "stages/gate/admission.h"
#include "stages/publish/layout.h"
#include "text/publishable.h"

namespace cm::night {
namespace {

// What is learnt at one moment: a source that has ended, or a rule that was given by hand.
struct Lesson {
  Time time = 0;
  std::optional<index::Source> source;
  std::optional<index::Candidate> by_hand;
};

bool is_replayed(const index::Source& source) {
  return source.parent.empty() && source.started != 0 && source.is_conversation();
}

std::vector<Lesson> lessons_of(index::Database& db, const std::vector<index::Source>& sources,
                               const std::vector<index::Memory>& stored) {
  std::vector<Lesson> lessons;
  for (const auto& source : sources) {
    if (source.kind != index::note_kind && source.ended != 0) lessons.push_back({source.ended, source});
  }
  for (const auto& memory : stored) {
    for (const auto& evidence : index::evidence_of(db, memory.id)) {
      if (evidence.turn != 0 || evidence.origin != index::Origin::person || !memory.is_active()) continue;
      lessons.push_back(
          {.time = evidence.time,
           .by_hand = index::Candidate{memory.category, memory.key, memory.value, index::Scope::project, evidence}});
    }
  }
  std::ranges::stable_sort(lessons, {}, &Lesson::time);
  return lessons;
}

class Replayer {
 public:
  Replayer(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location)
      : store_(store), vocabulary_(vocabulary), project_(location.project) {
    budget_ = publish::budget_of(store.settings.for_project(location.checkout));
    for (const auto& memory : index::list_memories(store.db())) {
      if (memory.project == project_.id || memory.scope == index::Scope::global) todays_.push_back(memory.value);
    }
    index::erase_memories(store.db());
  }

  void learn(const Lesson& lesson) {
    std::vector<index::Candidate> candidates;
    if (lesson.by_hand) candidates.push_back(*lesson.by_hand);
    if (lesson.source)
      candidates =
          rules::candidates_by_rules(vocabulary_, *lesson.source, index::turns_of(store_.db(), lesson.source->id));
    bool matters = false;
    for (auto& candidate : candidates) {
      if (text::publishable_value(candidate.value).empty()) continue;
      if (candidate.evidence.grade == index::Grade::guess) {
        guesses_.push_back(std::move(candidate));
      } else {
        gate::record(store_.db(), vocabulary_, project_, std::move(candidate));
        matters = true;
      }
    }
    if (matters) publish(lesson.time);
  }

  void begin(const index::Source& source) { replay_.conversations.push_back({source, block_, block_tokens_}); }

  Replay finish() {
    for (auto& guess : guesses_) gate::record(store_.db(), vocabulary_, project_, std::move(guess));
    gate::settle(store_, project_.id, todays_);
    for (const auto& memory : index::list_memories(store_.db(), project_.id)) {
      replay_.already_written += memory.standing.reason == index::Reason::repeats_line ? 1 : 0;
    }
    return std::move(replay_);
  }

 private:
  void publish(Time time) {
    gate::settle(store_, project_.id, todays_);
    auto memories = index::list_memories(store_.db(), project_.id);
    std::erase_if(memories, [](const index::Memory& memory) { return !memory.is_active(); });
    const text::Block block = publish::lay_out(memories, {}, budget_).block;
    block_tokens_ = block.items.empty() ? 0 : estimate_tokens(join(block.lines(), "\n"));
    block_.clear();
    for (const auto& item : block.items) {
      const auto memory = std::ranges::find(memories, item.id, &index::Memory::id);
      if (memory == memories.end()) continue;
      block_.push_back(item.id);
      if (replay_.rules.contains(item.id)) continue;
      replay_.rules[item.id] = {*memory, index::evidence_of(store_.db(), item.id).front(), time};
    }
  }

  index::Store& store_;
  const index::Vocabulary& vocabulary_;
  index::Project project_;
  Strings todays_;  // the wordings by which the gate tells our own block from a person's lines
  publish::Budget budget_;
  Strings block_;
  int block_tokens_ = 0;
  std::vector<index::Candidate> guesses_;  // they change no published line, so they can wait until the end
  Replay replay_;
};

}  // namespace

Replay replay_project(index::Store& store, const index::Vocabulary& vocabulary, const index::Project& project) {
  index::Database& db = store.db();
  auto sources = index::list_sources(db, project.id);
  std::ranges::stable_sort(sources, {}, &index::Source::started);
  if (std::ranges::none_of(sources, is_replayed)) return {};
  const auto stored = index::list_memories(db, project.id);
  const auto lessons = lessons_of(db, sources, stored);

  const index::Transaction never_committed(db);
  Replayer replayer(store, vocabulary, index::working_location(db, project));
  auto lesson = lessons.begin();
  for (const auto& source : sources) {
    if (!is_replayed(source)) continue;
    for (; lesson != lessons.end() && lesson->time < source.started; ++lesson) replayer.learn(*lesson);
    replayer.begin(source);
  }
  for (; lesson != lessons.end(); ++lesson) replayer.learn(*lesson);

  return replayer.finish();
}

}  // namespace cm::night
