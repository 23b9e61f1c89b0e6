#include "stages/install/part.h"

#include "stages/install/agent_json.h"
#include "stages/install/codex_toml.h"
#include "stages/install/git_hook.h"

namespace cm {
namespace {

std::string without_tagged_lines(std::string text) {
  for (size_t tag = text.find(line_tag); tag != std::string::npos; tag = text.find(line_tag)) {
    const size_t begin = text.rfind('\n', tag) + 1;
    text.erase(begin, std::min(text.find('\n', tag), text.size()) + 1 - begin);
  }
  return text;
}

std::string with_cron_line(const std::string& crontab, const std::string& line) {
  if (contains(crontab, line)) return crontab;
  const std::string others = without_tagged_lines(crontab);
  return others + (others.empty() || others.ends_with('\n') ? "" : "\n") + line + "\n";
}

}  // namespace

std::string with_part(const Part& part, const Content& content) {
  const std::string text = content.value_or("");
  switch (part.kind) {
    case PartKind::agent_json:
      return with_wiring(part, text);
    case PartKind::codex_toml:
      return with_codex_server(part, text);
    case PartKind::crontab:
      return with_cron_line(text, part.text);
    case PartKind::git_hook:
      return contains(text, part.text) ? text : with_git_hook(part, without_tagged_lines(text));
    case PartKind::own_file:
      break;
  }
  return part.text;
}

Content without_part(const Part& part, const Content& content) {
  if (!content || part.kind == PartKind::own_file) return std::nullopt;
  std::string rest = part.kind == PartKind::agent_json   ? without_wiring(part, *content)
                     : part.kind == PartKind::codex_toml ? without_codex_server(part, *content)
                                                         : without_tagged_lines(*content);
  const bool is_bare = contains({"", "{}", std::string(shell_header)}, trim(rest));
  if (!is_bare || rest == *content) return rest;
  if (part.found["missing"].boolean()) return std::nullopt;
  return part.found["blank"].text(rest);
}

Json describe_found(const Part& part, const Content& content) {
  if (!content || (part.kind == PartKind::git_hook && must_set_aside(part.file))) {
    return Json::object({{"missing", true}});
  }
  if (trim(without_bom(*content)).empty()) return Json::object({{"blank", *content}});
  return part.kind == PartKind::agent_json ? Json::object({{"containers", blank_wiring(*content)}}) : Json::object();
}

}  // namespace cm
