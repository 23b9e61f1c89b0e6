#pragma once

#include <functional>
#include <string>

#include "base/files.h"

namespace cm::serve {

struct Address {
  int port = 0;
  std::string token;

  std::string url() const;
};

// Listens on 127.0.0.1, on any free port if `port` is 0, until the process is ended. The page opens on `checkout`.
void serve(const Path& checkout, int port, const std::function<void(const Address&)>& on_listening);

}  // namespace cm::serve
