#include "index/entries.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "index/sources.h"
#include "stages/night/backtest.h"
#include "tools/serve/api.h"

namespace cm::serve {
namespace {

Json pictures(const ApiCall& call) {
  index::Database& db = call.store.db();
  const auto entry_json = [&](const index::Entry& entry) {
    const index::Source source = index::find_source(db, entry.source).value_or(index::Source());
    return Json::object({{"source", entry.source},
                         {"title", entry.thesis.empty() ? entry.slug : entry.thesis},
                         {"time", index::time_json(source.started)},
                         {"importance", entry.importance.score},
                         {"concepts", entry.concepts}});
  };
  const auto memory_json = [&](const index::Memory& memory) {
    const auto evidence = index::evidence_of(db, memory.id);
    const Time first_said = evidence.empty() ? memory.stated : evidence.front().time;
    return Json::object({{"time", index::time_json(first_said)}, {"status", name_of(memory.status)}});
  };
  return Json::object({{"entries", Json::array_of(index::list_entries(db, call.location.project.id), entry_json)},
                       {"memories", Json::array_of(index::list_memories(db, call.location.project.id), memory_json)}});
}

Json source_text(const ApiCall& call) {
  std::vector<index::Turn> turns = index::turns_of(call.store.db(), call.text("source"));
  std::erase_if(turns, [](const index::Turn& turn) {
    return !turn.is_typed() && turn.kind != index::TurnKind::reply && turn.kind != index::TurnKind::section;
  });
  return Json::array_of(
      turns, [](const index::Turn& turn) { return Json::object({{"kind", name_of(turn.kind)}, {"text", turn.text}}); });
}

Json run_backtest(const ApiCall& call) {
  return to_json(night::backtest(call.location.checkout));
}

}  // namespace

Endpoints picture_endpoints() {
  return {{"pictures", {index::Access::read, pictures}},
          {"source", {index::Access::read, source_text}},
          {"backtest", {index::Access::read, run_backtest}}};
}

}  // namespace cm::serve
