#include "tools/setup/codex_toml.h"

#include <toml++/toml.h>

#include <algorithm>

#include "base/error.h"
#include "tools/setup/agent_json.h"

namespace cm::setup {
namespace {

toml::table parse(std::string_view text, const Path& file) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    fail("{}:{}: {}", file.string(), error.source().begin.line, error.description());
  }
}

const toml::table* server_in(const toml::table& config) {
  return config["mcp_servers"][server_name].as_table();
}

bool is_ours(const toml::table& server) {
  return is_our_server(server["command"].value_or(std::string_view()));
}

// For these types, JSON is TOML.
std::string server_table(const Json& server, std::string_view line_end) {
  Strings lines = {fmt::format("[mcp_servers.{}]", server_name), "command = " + server["command"].dump()};
  Strings variables;
  for (const auto& [name, value] : server["env"].fields()) variables.push_back(name + " = " + value.dump());
  if (!variables.empty()) lines.push_back("env = { " + join(variables, ", ") + " }");
  return join(lines, line_end);
}

// The first and last line of a table, and of each table below it that has a header of its own.
void collect_lines(const toml::table& table, std::vector<std::pair<size_t, size_t>>& ranges) {
  size_t last = 0;
  for (const auto& [key, node] : table) {
    if (node.is_table() && !node.as_table()->is_inline()) {
      collect_lines(*node.as_table(), ranges);
    } else {
      last = std::max<size_t>(last, node.source().end.line);
    }
  }
  if (last != 0) ranges.emplace_back(table.source().begin.line, last);
}

// With the blank line before them. The line end after them stays, for the line that now comes last.
void erase_lines(std::string& text, size_t first, size_t last) {
  const auto lines = split_lines(text);
  const auto end_of = [&](size_t line) {
    return static_cast<size_t>(lines[line - 1].data() - text.data()) + lines[line - 1].size();
  };
  if (first > 1 && lines[first - 2].empty()) --first;
  if (first > 1) {
    text.erase(end_of(first - 1), end_of(last) - end_of(first - 1));
  } else {
    const size_t begin = text.size() - without_bom(text).size();
    text.erase(begin, std::min(text.find('\n', end_of(last)), text.size()) + 1 - begin);
  }
}

toml::table without_server(toml::table config) {
  if (auto* servers = config["mcp_servers"].as_table()) {
    servers->erase(server_name);
    if (servers->empty()) config.erase("mcp_servers");
  }
  return config;
}

}  // namespace

std::string with_codex_server(const Part& part, const std::string& text) {
  const std::string line_end = contains(text, "\r\n") ? "\r\n" : "\n";
  const std::string table = server_table(part.server, line_end);
  const toml::table config = parse(text, part.file);
  if (const toml::table* old = server_in(config)) {
    if (!is_ours(*old)) {
      warn(fmt::format("{} already has an MCP server named {}, which is left as it is", part.file.string(),
                       server_name));
      return text;
    }
    // The user may have added keys, such as which tools need approval.
    const toml::table wanted = parse(table, part.file);
    const auto agrees = [&](std::string_view key) {
      const toml::node_view old_value = (*old)[key];
      const toml::node_view new_value = (*server_in(wanted))[key];
      if (old_value.is_table() && new_value.is_table()) return *old_value.as_table() == *new_value.as_table();
      return old_value.value<std::string>() == new_value.value<std::string>() && old_value.type() == new_value.type();
    };
    if (agrees("command") && agrees("env")) return text;
  }
  std::string edited = without_codex_server(part, text);
  if (without_bom(edited).empty()) return edited + table + line_end;
  edited += edited.ends_with('\n') ? line_end + table + line_end : line_end + line_end + table;
  if (const auto* servers = config["mcp_servers"].as_table(); servers != nullptr && servers->is_inline()) {
    fail("{}:{}: cannot add to an inline table; write mcp_servers as [mcp_servers.NAME] tables", part.file.string(),
         servers->source().begin.line);
  }
  parse(edited, part.file);
  return edited;
}

std::string without_codex_server(const Part& part, const std::string& text) {
  const toml::table config = parse(text, part.file);
  const toml::table* server = server_in(config);
  if (server == nullptr || !is_ours(*server)) return text;
  std::vector<std::pair<size_t, size_t>> ranges;
  collect_lines(*server, ranges);
  std::sort(ranges.rbegin(), ranges.rend());
  std::string edited = text;
  for (const auto& [first, last] : ranges) erase_lines(edited, first, last);
  if (without_server(parse(edited, part.file)) != without_server(config)) {
    fail("{}:{}: cannot take out mcp_servers.{} as it is written; remove it by hand", part.file.string(),
         server->source().begin.line, server_name);
  }
  return edited;
}

}  // namespace cm::setup
