#include "tools/lint/mentions.h"

#include <re2/re2.h>

#include <set>

#include "base/resources.h"
#include "base/unicode.h"
#include "text/captures.h"
#include "tools/lint/inventory.h"

namespace cm::lint {
namespace {

RE2 cues_of(std::string_view list) {
  return {R"((?i)(?:^|\PL)(?:)" + join(list_resource(list), "|") + R"()(?:\PL|$))"};
}

bool has_cue(std::string_view text, const RE2& cues) {
  static const RE2 code(R"(`[^`]*`|\]\([^)]*\))");
  std::string words = to_valid_utf8(text);
  RE2::GlobalReplace(&words, code, " ");
  return RE2::PartialMatch(words, cues);
}

// "`../engine`", "cd ~/src/engine".
bool leaves_the_checkout(std::string_view text) {
  static const RE2 outside(R"((?:`|\bcd )(?:\.\./[\w.-]+/?|~/[\w./-]+)(?:`|\s|$)|\bgit clone )");
  return RE2::PartialMatch(std::string(text), outside);
}

}  // namespace

std::vector<Mention> mentions_in(std::string_view markdown) {
  static const RE2 absent = cues_of("data/lint/absence_cues.txt");
  static const RE2 made = cues_of("data/lint/making_cues.txt");
  static const RE2 elsewhere = cues_of("data/lint/elsewhere_cues.txt");
  const auto is_abroad = [](const std::string& text) { return has_cue(text, elsewhere) || leaves_the_checkout(text); };
  const std::vector<text::Statement> statements = text::statements_of(markdown);
  std::set<size_t> paragraphs_abroad;
  std::set<Strings> sections_abroad;
  for (const auto& statement : statements) {
    if (!is_abroad(statement.text)) continue;
    paragraphs_abroad.insert(statement.paragraph);
    sections_abroad.insert(statement.headings);
  }
  std::vector<Mention> mentions;
  for (const auto& statement : statements) {
    const std::string& own = statement.kind == text::StatementKind::code ? statement.lead : statement.text;
    const std::string heading = statement.headings.empty() ? "" : statement.headings.back();
    const std::string around = statement.lead + "\n" + heading;
    Presence presence = Presence::claimed;
    if (has_cue(own, absent) || paragraphs_abroad.contains(statement.paragraph) || is_abroad(around)) {
      presence = Presence::not_claimed;
    } else if (has_cue(join({own, around}, "\n"), made) || has_cue(around, absent) ||
               (!heading.empty() && sections_abroad.contains(statement.headings))) {
      presence = Presence::doubtful;
    }
    mentions.push_back({statement, presence});
  }
  return mentions;
}

Strings code_in(const text::Statement& statement) {
  static const RE2 span("`([^`]+)`");
  return statement.kind == text::StatementKind::code ? Strings{statement.text} : text::captures(statement.text, span);
}

Strings paths_in(const text::Statement& statement) {
  static const RE2 link(R"(\]\(([^)#?\s]+)[^)]*\))");
  static const RE2 plain_path(R"(([\pL\pN_.][\pL\pN_./-]*)(?::\d+)?)");
  static const RE2 script_call(R"(^(?:\$ )?(?:(?:bash|sh|python3?|node) |\./)([\w./-]+/[\w.-]+)(?:\s|$))");
  static const RE2 placeholder(R"((?i)(?:^|[/_.-])(?:)" + join(list_resource("data/lint/placeholders.txt"), "|") +
                               R"()(?:[/_.-]|$)|\.\.\.)");
  Strings words = statement.kind == text::StatementKind::code ? Strings() : text::captures(statement.text, link);
  for (const auto& code : code_in(statement)) {
    std::string script;
    if (RE2::PartialMatch(code, script_call, &script)) words.push_back(script);
    if (script.empty() && statement.kind != text::StatementKind::code) words.push_back(code);
  }
  Strings paths;
  for (const auto& word : words) {
    std::string path;
    if (!RE2::FullMatch(word, plain_path, &path) || RE2::PartialMatch(path, placeholder)) continue;
    if (has_file_extension(path) || path.ends_with('/') || (path.starts_with("./") && contains(path.substr(2), "/")))
      paths.push_back(path);
  }
  return paths;
}

Strings symbols_in(const text::Statement& statement) {
  static const RE2 reference(R"([@#]?([A-Za-z_]\w*(?:(?:\.|::|->|#)[A-Za-z_]\w*)*)(\(.*\))?)");
  static const RE2 part(R"((\w+))");
  static const RE2 coined(R"([A-Za-z0-9]_[A-Za-z0-9]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2})");
  if (statement.kind == text::StatementKind::code) return {};
  Strings symbols;
  for (const auto& code : code_in(statement)) {
    std::string name;
    std::string call;
    if (!RE2::FullMatch(code, reference, &name, &call) || (call.empty() && has_file_extension(name))) continue;
    const Strings parts = text::captures(name, part);
    for (const auto& word : parts) {
      const bool is_called = !call.empty() && parts.size() == 1;
      if (is_called || RE2::PartialMatch(word, coined)) symbols.push_back(word);
    }
  }
  return symbols;
}

}  // namespace cm::lint
