#include "tools/serve/api.h"

#include <algorithm>

#include "tools/regions/operations.h"

namespace cm::serve {
namespace {

std::vector<Path> known_checkouts(index::Store& store, const Path& start) {
  std::vector<Path> checkouts;
  for (const auto& [project, checkout] : index::working_locations(store.db())) {
    if (checkout != start && checkout.is_absolute()) checkouts.push_back(checkout);
  }
  std::ranges::sort(checkouts);
  checkouts.insert(checkouts.begin(), start);
  return checkouts;
}

Json welcome(const Path& start) {
  index::Store store(index::Access::read);
  const auto describe_project = [](const Path& root) {
    return Json::object({{"root", root.native()}, {"name", root.filename().native()}});
  };
  const auto describe_template = [](const auto& named) {
    return Json::object({{"name", named.first}, {"text", named.second}});
  };
  return Json::object({{"home", store.places.home.native()},
                       {"projects", Json::array_of(known_checkouts(store, start), describe_project)},
                       {"templates", Json::array_of(regions::region_templates(store.places), describe_template)}});
}

const Endpoints& all_endpoints() {
  static const Endpoints all = [] {
    Endpoints endpoints = editor_endpoints();
    endpoints.merge(context_endpoints());
    endpoints.merge(review_endpoints());
    endpoints.merge(search_endpoints());
    return endpoints;
  }();
  return all;
}

}  // namespace

std::string ApiCall::text(std::string_view field) const {
  if (!body[field].is_text()) fail("the request needs \"{}\" as text", field);
  return body[field].text();
}

Json call_api(const std::string& name, const Path& start, const Json& body) {
  if (name == "welcome") return welcome(start);
  const auto endpoint = all_endpoints().find(name);
  if (endpoint == all_endpoints().end()) throw HttpRefusal(404, fmt::format("there is no call \"{}\"", name));
  index::Store store(endpoint->second.access);
  const Path checkout = body["project"].text();
  if (std::ranges::count(known_checkouts(store, start), checkout) == 0)
    throw HttpRefusal(403, fmt::format("{} is not a known project", checkout.string()));
  return endpoint->second.answer({store, index::ProjectFinder(store).locate(checkout), body});
}

}  // namespace cm::serve
