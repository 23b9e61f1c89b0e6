// The page's calls: POST /api/NAME, JSON in and out. web/types.js describes the replies.
#pragma once

#include <map>
#include <string>

#include "base/error.h"
#include "index/projects.h"

namespace cm::serve {

// An error with an HTTP status of its own.
struct HttpRefusal : Error {
  HttpRefusal(int code, const std::string& message) : Error(message), status(code) {}
  int status;
};

// One call about a known project.
struct ApiCall {
  index::Store& store;
  index::Location location;
  Json body;

  // Throws if the body has no such text.
  std::string text(std::string_view field) const;
};

struct Endpoint {
  index::Access access;
  Json (*answer)(const ApiCall&);
};
using Endpoints = std::map<std::string, Endpoint>;

Endpoints context_endpoints();
Endpoints editor_endpoints();
Endpoints review_endpoints();
Endpoints search_endpoints();

// `start` is the checkout that the server was started in, which counts as known.
Json call_api(const std::string& name, const Path& start, const Json& body);

}  // namespace cm::serve
