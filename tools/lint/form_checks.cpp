// What one file shows by itself: markers, fences, secrets and size.
#include <re2/re2.h>

#include <algorithm>

#include "base/resources.h"
#include "base/unicode.h"
#include "text/decoding.h"
#include "text/markdown.h"
#include "text/redact.h"
#include "tools/lint/checks.h"
#include "tools/regions/region_edits.h"

namespace cm::lint {
namespace {

constexpr size_t armour_lines = 5;

std::int64_t line_number(size_t index) {
  return static_cast<std::int64_t>(index) + 1;
}

// `before` is the line up to the value. People choose weak passwords, but a key or token is made by a machine.
bool is_real_secret(const std::string& before, const std::string& value, const std::string& after) {
  static const RE2 stand_in("(?i)(?:" + join(list_resource("data/lint/stand_ins.txt"), ")|(?:") + ")");
  static const RE2 own_machine(R"(^@(?:localhost|127\.0\.0\.1|\[::1\])\b)");
  static const RE2 password_talk(R"((?i)pass|\bpwd?\b|_pwd?\b|\bpin\b|cred|log ?in|://| -[pu]|パス|密[码碼]|口令)");
  static const RE2 made_by_machine(R"([A-Za-z]\d+[A-Za-z]+\d|[A-Za-z0-9+/]{20}|(?:\d[ -]?){13})");
  if (RE2::FullMatch(value, stand_in) || RE2::PartialMatch(after, own_machine)) return false;
  return RE2::PartialMatch(before, password_talk) || RE2::PartialMatch(value, made_by_machine);
}

// Redaction errs towards removing, so each value that it would replace gets a second look.
bool holds_secret(std::string_view raw) {
  const std::string line = replace_all(replace_all(to_valid_utf8(raw), "private>", "tag>"), text::redacted_mark, "...");
  const std::string redacted = text::redact(line);
  if (redacted == line) return false;
  const std::string pattern =
      replace_all(RE2::QuoteMeta(redacted), RE2::QuoteMeta(std::string(text::redacted_mark)), "(.+?)");
  const RE2 values("(?s)" + pattern, RE2::Quiet);
  std::vector<re2::StringPiece> found(static_cast<size_t>(std::max(values.NumberOfCapturingGroups(), 0)) + 1);
  if (!values.Match(line, 0, line.size(), RE2::ANCHOR_BOTH, found.data(), static_cast<int>(found.size()))) return true;
  return std::any_of(found.begin() + 1, found.end(), [&](const re2::StringPiece& value) {
    const auto start = static_cast<size_t>(value.data() - line.data());
    return is_real_secret(line.substr(0, start), line.substr(start, value.size()), line.substr(start + value.size()));
  });
}

void check_markers(const Path& file, const regions::Document& document, LintFindings& findings) {
  for (const auto& problem : document.problems())
    findings.push_back({file, line_number(problem.line - 1), LintRule::unbalanced_markers, problem.message});
  if (const auto line = text::unclosed_fence(document.text())) {
    findings.push_back({file, line_number(*line), LintRule::unclosed_fence,
                        "this code fence is never closed, so whatever is added below it is code"});
  }
  if (!document.problems().empty()) return;
  for (const auto& region : document.regions()) {
    if (regions::tidy_region(document, region.name) == document.text()) continue;
    findings.push_back({file, line_number(region.first), LintRule::untidy_region,
                        fmt::format("region \"{}\" has blank lines in a row", region.name),
                        LintRepair{LintRepair::Kind::tidy, region.name}});
  }
}

void check_lines(const Path& file, const regions::Document& document, LintFindings& findings) {
  bool is_utf8 = true;
  for (size_t index = 0; index < document.lines().size(); ++index) {
    const std::string_view raw = document.lines()[index];
    if (is_utf8 && !is_valid_utf8(raw)) {
      is_utf8 = false;
      findings.push_back(
          {file, line_number(index), LintRule::encoding, "this line is not UTF-8, so the agent misreads it"});
    }
    // The armour of a private key says nothing without the lines below it.
    const size_t end = std::min(document.lines().size(), index + (contains(raw, "-----BEGIN") ? armour_lines : 1));
    if (holds_secret(document.bytes(index, end))) {
      findings.push_back({file, line_number(index), LintRule::secret,
                          "this line holds what looks like a secret, which is sent with every conversation"});
    }
  }
}

void check_size(const LintScope& scope, const agents::InstructionFile& file, LintFindings& findings) {
  const std::int64_t limit = scope.settings.integer("lint.max_bytes");
  const std::string text = replace_all(without_bom(file.content), "\r\n", "\n");
  if (std::ssize(text) > limit) {
    findings.push_back({file.file, 1, LintRule::file_size,
                        fmt::format("{:.1f} KB, about {} tokens, is over the limit of {:g} KB a file",
                                    static_cast<double>(text.size()) / 1024, estimate_tokens(text),
                                    static_cast<double>(limit) / 1024)});
  }
  if (file.reason != agents::LoadReason::auto_memory) return;
  const size_t lines = split_lines(read_if_exists(file.file).value_or("")).size();
  const size_t loaded_memory_lines = agents::lead_agent().loading.memory_lines;
  if (lines > loaded_memory_lines) {
    findings.push_back({file.file, line_number(loaded_memory_lines), LintRule::memory_length,
                        fmt::format("only the first {} of {} lines are loaded", loaded_memory_lines, lines)});
  }
}

}  // namespace

void check_form(const LintScope& scope, const agents::InstructionFile& file, LintFindings& findings) {
  const std::string bytes = read_if_exists(file.file).value_or("");
  if (!text::is_editable_text(bytes)) {
    findings.push_back({file.file, 1, LintRule::encoding, "this file is UTF-16 or binary; save it as UTF-8"});
    return;
  }
  if (contains(bytes, "\r") && !contains(bytes, "\n")) {
    findings.push_back(
        {file.file, 1, LintRule::encoding, "this file's lines end in a lone CR; save it with LF or CRLF"});
    return;
  }
  const regions::Document document(file.content);
  check_size(scope, file, findings);
  check_lines(file.file, document, findings);
  if (is_prose(file.file)) check_markers(file.file, document, findings);
}

}  // namespace cm::lint
