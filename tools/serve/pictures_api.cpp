#include "index/entries.h"
#include "index/memories.h"
#include "index/record_json.h"
#include "index/sources.h"
#include "stages/backtest/backtest.h"
#include "tools/serve/api.h"

namespace cm {
namespace {

Json pictures(const ApiCall& call) {
  Database& db = call.store.db();
  const auto entry_json = [&](const Entry& entry) {
    const Source source = find_source(db, entry.source).value_or(Source());
    return Json::object({{"source", entry.source},
                         {"title", entry.thesis.empty() ? entry.slug : entry.thesis},
                         {"time", time_json(source.started)},
                         {"importance", entry.importance.score},
                         {"concepts", entry.concepts}});
  };
  const auto memory_json = [&](const Memory& memory) {
    const auto evidence = evidence_of(db, memory.id);
    const Time first_said = evidence.empty() ? memory.stated : evidence.front().time;
    return Json::object({{"time", time_json(first_said)}, {"status", name_of(memory.status)}});
  };
  return Json::object({{"entries", Json::array_of(list_entries(db, call.location.project.id), entry_json)},
                       {"memories", Json::array_of(list_memories(db, call.location.project.id), memory_json)}});
}

Json source_text(const ApiCall& call) {
  std::vector<Turn> turns = turns_of(call.store.db(), call.text("source"));
  std::erase_if(turns, [](const Turn& turn) {
    return !turn.is_typed() && turn.kind != TurnKind::reply && turn.kind != TurnKind::section;
  });
  return Json::array_of(
      turns, [](const Turn& turn) { return Json::object({{"kind", name_of(turn.kind)}, {"text", turn.text}}); });
}

Json run_backtest(const ApiCall& call) {
  return to_json(backtest(call.location.checkout));
}

}  // namespace

Endpoints picture_endpoints() {
  return {{"pictures", {Access::read, pictures}},
          {"source", {Access::read, source_text}},
          {"backtest", {Access::read, run_backtest}}};
}

}  // namespace cm
