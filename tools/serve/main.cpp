// cm-web CHECKOUT PORT text|json, as `cm serve` starts it.
#include <fmt/format.h>

#include <cstdio>

#include "base/error.h"
#include "base/json.h"
#include "base/strings.h"
#include "tools/serve/server.h"

int main(int argc, char** argv) {
  try {
    const cm::Strings words(argv, argv + argc);
    const auto port = words.size() == 4 ? cm::parse_integer(words[2]) : std::nullopt;
    if (!port) cm::fail("start this program with `cm serve`");
    cm::serve::serve(words[1], static_cast<int>(*port), [&](const cm::serve::Address& address) {
      if (words[3] == "json") {
        fmt::print("{}\n",
                   cm::Json::object({{"url", address.url()}, {"port", address.port}, {"token", address.token}}).dump());
      } else {
        fmt::print("Open {}\nWhoever has this address can read your memories. Ctrl+C stops the server.\n",
                   address.url());
      }
      std::fflush(stdout);
    });
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cm: %s\n", error.what());
    return 2;
  }
}
