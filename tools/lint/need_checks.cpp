// What every conversation loads and few need: sections about one folder, and long imports.
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/resources.h"
#include "base/unicode.h"
#include "stages/publish/own_lines.h"
#include "text/markdown.h"
#include "text/redact.h"
#include "text/terms.h"
#include "text/text_file.h"
#include "tools/lint/checks.h"
#include "tools/lint/inventory.h"
#include "tools/lint/mentions.h"
#include "tools/lint/own_lines.h"
#include "tools/lint/past_work.h"

namespace cm::lint {
namespace {

constexpr std::int64_t fewest_conversations = 10;
// Seldom is at most one conversation in this many.
constexpr std::int64_t seldom = 3;
constexpr int least_saving = 10;
constexpr int long_import_tokens = 1000;

// A section with its heading, or one paragraph or bullet with what hangs under it.
struct Passage {
  LineSpan span;
  std::string title;  // empty for a paragraph
  std::vector<text::Statement> statements;
};

// Outer ones first. The file's title makes no section.
std::vector<Passage> passages_of(const agents::InstructionFile& file) {
  static const RE2 heading(R"((#{1,6}) +(.*))");
  const auto lines = split_lines(without_bom(file.content));
  const std::vector<bool> is_code = text::code_lines(file.content);
  const std::vector<text::Statement> statements = publish::own_statements(file.content);
  const auto level_at = [&](size_t line, std::string* title = nullptr) {
    std::string marks;
    return !is_code.at(line) && RE2::FullMatch(std::string(lines[line]), heading, &marks, title) ? marks.size() : 0;
  };
  const std::vector<size_t> marked = text::marked_lines(lines);
  std::vector<Passage> passages;
  for (size_t first = 0; first < lines.size(); ++first) {
    Passage passage;
    const size_t level = level_at(first, &passage.title);
    if (level == 1 || is_code.at(first) || trim(lines[first]).empty() || text::indent_of(lines[first]) > 0) continue;
    const auto goes_on = [&](size_t line) {
      if (std::ranges::binary_search(marked, line)) return false;
      if (level > 0) return level_at(line) == 0 || level_at(line) > level;
      return trim(lines[line]).empty() || text::indent_of(lines[line]) > 0;
    };
    size_t end = first + 1;
    while (end < lines.size() && goes_on(end)) ++end;
    while (trim(lines[end - 1]).empty()) --end;
    passage.span = {static_cast<std::int64_t>(first) + 1, static_cast<std::int64_t>(end)};
    const auto is_inside = [&](const text::Statement& one) {
      return one.line >= passage.span.first && one.last_line <= passage.span.last;
    };
    std::ranges::copy_if(statements, std::back_inserter(passage.statements), is_inside);
    const auto is_cut_off = [&](const text::Statement& one) {
      return !is_inside(one) && (one.paragraph == passage.statements.front().paragraph ||
                                 one.paragraph == passage.statements.back().paragraph);
    };
    if (passage.statements.empty() || std::ranges::any_of(statements, is_cut_off)) continue;
    if (level > 0 || !passage.statements.back().text.ends_with(':')) passages.push_back(std::move(passage));
  }
  return passages;
}

std::string folder_of(const std::string& path) {
  return path.substr(0, path.rfind('/') + 1);
}

std::string shared_folder(const std::string& one, const std::string& other) {
  return folder_of({one.begin(), std::ranges::mismatch(one, other).in1});
}

class NeedChecker {
 public:
  NeedChecker(const LintScope& scope, LintFindings& findings)
      : scope_(scope), inventory_(scope.checkout), findings_(findings) {}

  void check_passages(const agents::InstructionFile& file) {
    std::int64_t reported_to = 0;
    for (const auto& passage : passages_of(file)) {
      if (passage.span.first <= reported_to) continue;
      const std::string folder = folder_for(passage);
      if (!folder.empty() && check_passage(file, passage, folder)) reported_to = passage.span.last;
    }
  }

  void check_import(const agents::InstructionFile& file) {
    const auto importer = std::ranges::find(scope_.files, file.imported_by, &agents::InstructionFile::file);
    const int tokens = estimate_tokens(replace_all(file.content, "\r\n", "\n"));
    if (importer == scope_.files.end() || !scope_.is_about_project(*importer) || tokens < long_import_tokens) return;
    if (std::ranges::count(scope_.files, file.file, &agents::InstructionFile::imported_by) > 0) return;
    const std::vector<text::Statement> statements = text::statements_of(file.content);
    const bool has_title = !statements.empty() && !statements.front().headings.empty();
    const std::string title = has_title ? statements.front().headings.front() : file.file.stem().native();
    const auto signs = signs_of_need(file.file.stem().native() + " " + title, statements);
    if (!signs) return;
    const RE2 sign(*signs, RE2::Quiet);
    auto saving = saving_of(tokens, [&](const index::Turn& turn) { return RE2::PartialMatch(turn.text, sign); });
    if (!sign.ok() || !saving) return;
    if (auto change = with_pointer(*importer, file, title)) saving->changes.push_back(std::move(*change));
    findings_.push_back({.file = importer->file,
                         .line = file.import_line,
                         .rule = LintRule::long_import,
                         .message = fmt::format("{} came up in {} of {} conversations, and could be read on demand",
                                                scope_.name_of(file.file), saving->evidence.size(), past().size()),
                         .saving = std::move(saving)});
  }

 private:
  const PastWork& past() {
    if (!past_) past_.emplace(scope_);
    return *past_;
  }

  std::optional<LintSaving> saving_of(int tokens, const PastWork::Test& needs) {
    const std::int64_t all = past().size();
    if (all < fewest_conversations) return std::nullopt;
    LintSaving saving{.evidence = past().where(needs)};
    saving.tokens = static_cast<int>(tokens * (all - std::ssize(saving.evidence)) / all);
    if (std::ssize(saving.evidence) * seldom > all || saving.tokens < least_saving) return std::nullopt;
    return saving;
  }

  // The folder that a heading names, or that a paragraph opens by limiting itself to.
  std::string declared_folder(const Passage& passage) {
    static const RE2 opening(
        R"((?i)^(?:\*\*[^*]+\*\*:? )?(?:in|inside|within|under|for|when (?:editing|changing|)"
        R"(working|touching|modifying))(?: (?:in|on|the|files?|code|anything|under))* `([\w./-]+?)/?\**`)");
    // "Tests in `e2e/` must…", but not "Tests are in `e2e/`", which is how the agent finds them.
    static const RE2 subject(R"((?i)^(?:\*\*[^*]+\*\*:? )?(?:[\w-]+ ){1,3}(?:in|under|inside) `([\w./-]+?)/?\**` )"
                             R"((?:must|should|uses?|needs?|never|always|follows?|ha(?:s|ve) to|may)\b)");
    static const RE2 in_title(R"((?:^|[`(\s])([\w.-]+/[\w./-]*)(?:[`)*\s]|$))");
    // These name an activity too, which is done from anywhere.
    static const RE2 activity(
        R"(tests?|testing|docs?|documentation|scripts?|tools|build|config\w*|examples|deploy\w*|release\w*|setup|commands)");
    std::string path = ascii_lower(replace_all(passage.title, "`", ""));
    if (passage.title.empty()) {
      const std::string& first = passage.statements.front().text;
      if (!RE2::PartialMatch(first, opening, &path) && !RE2::PartialMatch(first, subject, &path)) return {};
    } else if (!RE2::PartialMatch(passage.title, in_title, &path) &&
               (RE2::FullMatch(path, activity) || !is_folder(scope_.checkout / path))) {
      return {};
    }
    return inventory_.find(path.ends_with('/') ? path : path + "/").value_or("");
  }

  // The one folder that all its paths lie in, if it says so or most of its paragraphs name a file there.
  std::string folder_for(const Passage& passage) {
    const std::string declared = declared_folder(passage);
    if (declared.empty() && passage.title.empty()) return {};
    std::optional<std::string> shared;
    std::set<size_t> paragraphs;
    std::set<size_t> placed;
    for (const auto& statement : passage.statements) {
      paragraphs.insert(statement.paragraph);
      for (const auto& written : paths_in(statement)) {
        const auto path = inventory_.find(written);
        if (!path) continue;
        shared = shared_folder(shared.value_or(*path), *path);
        // A pointer to a page or a script is what leads the agent there in the first place.
        if (!is_prose(*path) && statement.kind != text::StatementKind::code && !path->ends_with(".sh"))
          placed.insert(statement.paragraph);
      }
    }
    if (!declared.empty()) return shared.value_or(declared).starts_with(declared) ? declared : "";
    return placed.size() > 2 && placed.size() * 3 >= paragraphs.size() * 2 ? *shared : "";
  }

  bool check_passage(const agents::InstructionFile& file, const Passage& passage, const std::string& folder) {
    static const RE2 keeps_out(
        R"((?i)\b(?:never|not|don['’]t) (?:\w+ )?(?:edit|modify|touch|change|read|create|add|delete|remove|commit)\b)");
    const std::string text = join(lines_at(file, passage.span), "\n") + "\n";
    // A path rule is loaded when a file there is read, which is too late for a ban on going there.
    if (RE2::PartialMatch(text, keeps_out) || !text::imports_of(text).empty()) return false;
    const auto opens = [&](const index::Turn& turn) { return turn.is_of_a_file() && turn.text.starts_with(folder); };
    auto saving = saving_of(estimate_tokens(text), opens);
    if (!saving) return false;
    Strings commands;
    for (const auto& statement : passage.statements) {
      for (const auto& code : code_in(statement)) {
        if (contains(code, " ") || code.starts_with("./")) commands.emplace_back(trim(code.substr(0, code.find(" #"))));
      }
    }
    const auto runs_one = [&](const index::Turn& turn) {
      return turn.kind == index::TurnKind::command &&
             std::ranges::any_of(commands, [&](const auto& command) { return contains(turn.text, command); });
    };
    if (!past().where(runs_one, opens).empty()) return false;
    saving->changes = move_to_rule(file, passage, folder, text);
    const std::string subject =
        passage.title.empty() ? shorten(text::redact(passage.statements.front().text), 60) : passage.title;
    findings_.push_back(
        {.file = file.file,
         .line = passage.span.first,
         .rule = LintRule::one_folder,
         .message = fmt::format("\"{}\" is about {}, which {} of {} conversations opened, and could be a path rule",
                                subject, folder, saving->evidence.size(), past().size()),
         .saving = std::move(saving)});
    return true;
  }

  // None where another agent would lose the lines, or where personal ones would reach a file that others commit.
  std::vector<index::FileChange> move_to_rule(const agents::InstructionFile& file, const Passage& passage,
                                              const std::string& folder, const std::string& text) const {
    static const RE2 odd(R"([^\pL\pN]+)");
    const agents::Agent& lead = agents::lead_agent();
    const bool is_for_others = std::ranges::any_of(
        file.agents, [&](const auto& name) { return name != lead.name && agents::find_agent(name) != nullptr; });
    // Links would lead elsewhere from the new place.
    if (is_for_others || real_path(file.file) != scope_.checkout / lead.writing.main_files.front() ||
        contains(text, "]("))
      return {};
    std::string name = folder.substr(folder.starts_with('.') ? 1 : 0);
    RE2::GlobalReplace(&name, odd, "-");
    name.pop_back();
    const Path rule = scope_.checkout / lead.writing.rules_folder / (name + ".md");
    const auto checkout = Checkout::containing(scope_.checkout);
    const auto is_ignored = [&](const Path& path) { return checkout && checkout->ignores(path); };
    if (!is_within(real_path(rule), scope_.checkout) || is_ignored(rule) != is_ignored(file.file)) return {};

    const std::string binding = agents::binding_to_paths({folder + "**"});
    const auto before = read_if_exists(rule);
    const auto removal = with_lines(scope_, file, passage.span, {});
    if (!removal || (before && !replace_all(*before, "\r\n", "\n").starts_with(binding))) return {};
    text::TextFile after(before.value_or(binding));
    Strings added = lines_at(file, passage.span);
    added.insert(added.begin(), "");
    after.replace(after.size(), 0, added);
    return {{rule, before, after.bytes()}, *removal};
  }

  // A pattern for any word of the subject and any name in the text. Nothing if need would leave no such trace.
  static std::optional<std::string> signs_of_need(const std::string& subject,
                                                  const std::vector<text::Statement>& statements) {
    static const Strings general = list_resource("data/lint/general_topics.txt");
    constexpr size_t fewest_names = 3;
    std::set<std::string> signs;
    for (const auto& statement : statements) {
      for (const auto& names : {paths_in(statement), symbols_in(statement)}) {
        for (const auto& name : names) signs.insert(RE2::QuoteMeta(name));
      }
      for (const auto& code : code_in(statement)) {
        const auto words = split(code, ' ');
        if (words.size() > 1 && is_lower(code.front()))
          signs.insert(RE2::QuoteMeta(fmt::format("{} {}", words[0], words[1])));
      }
    }
    if (signs.size() < fewest_names) return std::nullopt;
    for (const auto& word : text::words_of(subject)) {
      if (contains(general, word.text)) return std::nullopt;
    }
    for (const auto& term : text::terms_of(subject))
      signs.insert(fmt::format("(?i:{}{})", is_letter(term.front()) ? R"(\b)" : "", RE2::QuoteMeta(term)));
    return join({signs.begin(), signs.end()}, "|");
  }

  std::optional<index::FileChange> with_pointer(const agents::InstructionFile& importer,
                                                const agents::InstructionFile& file, const std::string& title) const {
    static const RE2 only_marks(R"(\s*(?:[-*+] )?\s*)");
    const LineSpan span{file.import_line, file.import_line};
    for (const auto& import : text::imports_of(importer.content)) {
      if (import.line != span.first ||
          agents::import_path(scope_.store.places, real_path(importer.file), import.target) != file.file)
        continue;
      const std::string line = lines_at(importer, span).front();
      const std::string written = "@" + import.target;
      std::string pointer = fmt::format("`{}`", scope_.name_of(file.file));
      if (RE2::FullMatch(replace_all(line, written, ""), only_marks))
        pointer = fmt::format("Read {} when a task concerns: {}", pointer, title);
      return with_lines(scope_, importer, span, {replace_all(line, written, pointer)});
    }
    return std::nullopt;
  }

  const LintScope& scope_;
  Inventory inventory_;
  LintFindings& findings_;
  std::optional<PastWork> past_;
};

}  // namespace

void check_seldom_needed(const LintScope& scope, const FileList& files, LintFindings& findings) {
  NeedChecker checker(scope, findings);
  for (const agents::InstructionFile* file : files) {
    if (file->on_demand || file->reason == agents::LoadReason::auto_memory) continue;
    const size_t before = findings.size();
    if (file->reason == agents::LoadReason::imported) checker.check_import(*file);
    if (findings.size() == before) checker.check_passages(*file);
  }
}

}  // namespace cm::lint
