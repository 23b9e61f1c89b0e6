// What `cm context` says of each agent in use.
#include "agents/context.h"
#include "tools/serve/api.h"

namespace cm::serve {
namespace {

Json context_by_agent(const ApiCall& call) {
  const auto in_use = agents::agents_in_use(call.store.db(), call.location.project.id);
  const auto rows = agents::context_of(call.store, call.location, in_use, call.location.checkout);
  return Json::array_of(in_use, [&](const agents::Agent* agent) {
    Json files = Json::array();
    for (const auto& row : rows) {
      if (row.agent == agent->name) files.push(to_json(row));
    }
    return Json::object({{"title", agent->title}, {"files", files}});
  });
}

}  // namespace

Endpoints context_endpoints() {
  return {{"context", {index::Access::read, context_by_agent}}};
}

}  // namespace cm::serve
