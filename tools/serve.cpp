#include <unistd.h>

#include <cerrno>

#include "base/error.h"
#include "base/programs.h"
#include "tools/cli/command.h"

namespace cm::cli {
namespace {

// The server is a program of its own, because its HTTP library loads OpenSSL and would slow every command's start.
Exit serve_main(const Arguments& arguments) {
  constexpr std::int64_t highest_port = 65535;
  const std::int64_t port = arguments.count("--port", 0);
  if (port > highest_port) fail("--port must be at most {}", highest_port);
  Path checkout;
  {
    index::Store store(index::Access::read);
    checkout = arguments.location(store).checkout;
  }
  const Path server = our_program("cm-web");
  const std::string port_text = std::to_string(port);
  execl(server.c_str(), server.c_str(), checkout.c_str(), port_text.c_str(), arguments.json() ? "json" : "text",
        nullptr);
  fail("cannot start {}: {}", server.string(), errno_text(errno));
}

const Registration serve_command([] {
  return Command{"serve",
                 Group::everyday,
                 "Edit instruction files and review memories in your browser",
                 "cm serve\ncm serve --port 7411",
                 {{"--port", "Listen on this port of 127.0.0.1, instead of any free one", "N"}},
                 serve_main};
});

}  // namespace
}  // namespace cm::cli
