// What `cm search` finds, and the conversation around a hit.
#include "stages/recall/pull.h"
#include "stages/recall/search.h"
#include "tools/serve/api.h"
#include "tools/serve/turns.h"

namespace cm::serve {
namespace {

Json search_history(const ApiCall& call) {
  recall::Search search{.query = call.text("query"), .project = call.location.project.id};
  recall::read_filters(search, call.body);
  return Json::array_of(recall::Searcher(call.store).find(search));
}

Json turns_around_hit(const ApiCall& call) {
  const std::string id = call.text("id");
  return turns_around(call.store.db(), call.text("source"),
                      [&](const index::Turn& turn) { return recall::turn_name(turn.id) == id; });
}

}  // namespace

Endpoints search_endpoints() {
  return {{"search", {index::Access::read, search_history}}, {"turns", {index::Access::read, turns_around_hit}}};
}

}  // namespace cm::serve
