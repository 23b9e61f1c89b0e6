// Who may ask, and what is served. docs/privacy.md lists the guards.
#include "tools/serve/server.h"

#include <httplib.h>

#include <map>
#include <optional>
#include <random>

#include "base/error.h"
#include "base/resources.h"
#include "stages/review/by_hand.h"
#include "tools/serve/api.h"

namespace cm::serve {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr size_t largest_request = size_t{2} << 20U;

std::string new_token() {
  std::random_device entropy("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());
}

// Takes as long wherever the difference is.
bool is_same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  int difference = 0;
  for (size_t index = 0; index < secret.size(); ++index) difference |= given[index] ^ secret[index];
  return difference == 0;
}

std::optional<HttpRefusal> refusal_of(const httplib::Request& request, const Address& address) {
  const std::string host = request.get_header_value("Host");
  if (host != fmt::format("{}:{}", loopback, address.port) && host != fmt::format("localhost:{}", address.port))
    return HttpRefusal(403, "this server answers only to 127.0.0.1 and localhost");
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
    return HttpRefusal(403, "requests from other pages are refused");
  // The page's scripts and styles hold no data, and a module's import can carry no token.
  const bool is_public = request.method == "GET" && request.path.starts_with("/web/");
  const bool has_token = is_same_secret(request.get_header_value("Authorization"), "Bearer " + address.token) ||
                         (request.method == "GET" && is_same_secret(request.get_param_value("token"), address.token));
  if (!is_public && !has_token) return HttpRefusal(401, "open the address that `cm serve` printed, with its token");
  // Both would get round the limit on a request's size.
  const bool hides_size = request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding");
  if (hides_size || (request.method != "GET" && !request.has_header("Content-Length")))
    return HttpRefusal(411, "send a plain body with a Content-Length");
  return std::nullopt;
}

void send_error(httplib::Response& response, int status, std::string_view message) {
  response.status = status;
  response.set_content(Json::object({{"error", message}}).dump(), "application/json");
}

void send_resource(httplib::Response& response, const std::string& name) {
  static const std::map<Path, std::string> types{
      {".html", "text/html"}, {".js", "text/javascript"}, {".css", "text/css"}, {".svg", "image/svg+xml"}};
  const auto type = types.find(Path(name).extension());
  for (const auto& resource : resources_in("web/")) {
    if (resource.name == name && type != types.end())
      return response.set_content(std::string(resource.content), type->second + "; charset=utf-8");
  }
  response.status = 404;
}

void answer(const Path& checkout, const httplib::Request& request, httplib::Response& response) {
  try {
    const Json reply = call_api(request.matches[1], checkout, Json::parse(request.body, "the request"));
    response.set_content(reply.dump(), "application/json");
  } catch (const HttpRefusal& refusal) {
    send_error(response, refusal.status, refusal.what());
  } catch (const review::NeedsPerson& refusal) {
    send_error(response, 403, refusal.what());
  } catch (const Error& error) {
    send_error(response, 400, error.what());
  } catch (const std::exception& error) {
    send_error(response, 500, error.what());
  }
}

void set_limits(httplib::Server& server) {
  server.set_payload_max_length(largest_request);
  // The unread body of a refused request must not be taken for the next request.
  server.set_keep_alive_max_count(1);
  // The library's own options would let another process listen on the same port.
  server.set_socket_options([](auto socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_default_headers({{"Content-Security-Policy",
                               "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                               "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                               "require-trusted-types-for 'script'"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"Referrer-Policy", "same-origin"},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"Cache-Control", "no-store"}});
}

}  // namespace

std::string Address::url() const {
  return fmt::format("http://{}:{}/memory?token={}", loopback, port, token);
}

void serve(const Path& checkout, int port, const std::function<void(const Address&)>& on_listening) {
  httplib::Server server;
  Address address{port, new_token()};
  set_limits(server);
  server.set_pre_routing_handler([&](const auto& request, auto& response) {
    const auto refusal = refusal_of(request, address);
    if (!refusal) return httplib::Server::HandlerResponse::Unhandled;
    send_error(response, refusal->status, refusal->what());
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Get("/", [&](const auto&, auto& response) { response.set_redirect("/memory?token=" + address.token); });
  server.Get("/memory", [](const auto&, auto& response) { send_resource(response, "web/index.html"); });
  server.Get("/(web/.+)", [](const auto& request, auto& response) { send_resource(response, request.matches[1]); });
  server.Post("/api/([a-z-]+)", [&](const auto& request, auto& response) { answer(checkout, request, response); });

  if (port == 0) {
    address.port = server.bind_to_any_port(loopback);
  } else if (!server.bind_to_port(loopback, port)) {
    address.port = -1;
  }
  if (address.port < 0) fail("cannot listen on {}:{}; is the port in use?", loopback, port);
  on_listening(address);
  if (!server.listen_after_bind()) fail("the server stopped accepting connections");
}

}  // namespace cm::serve
