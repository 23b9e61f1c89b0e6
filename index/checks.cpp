#include "index/checks.h"

#include <fmt/format.h>

#include "index/record_json.h"

namespace cm::index {
namespace {

Check read_check(Rows& row) {
  const auto lines = [](const std::string& text) {
    const auto views = split_lines(text);
    return Strings(views.begin(), views.end());
  };
  return {row.text(), row.integer(), row.named<CheckKind>(), row.text(), lines(row.text()), row.text(),
          row.text(), row.text(),    row.integer(),          row.text()};
}

}  // namespace

void save_check(Database& db, const Check& check) {
  db.execute(R"(INSERT INTO guards (project, kind, command, paths, text, rule, memory, added, file)
                VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
                ON CONFLICT DO UPDATE SET rule = ?6, memory = ?7, file = ?9)",
             check.project, check.kind, check.command, join(check.paths, "\n"), check.text,
             check.memory.empty() ? check.rule : "", check.memory, now(), check.file);
}

std::vector<Check> list_checks(Database& db, std::optional<RowId> project) {
  return db
      .query(R"(SELECT g.id, g.project, kind, command, g.paths, text, coalesce(value, rule), memory, g.added,
                       g.file
                FROM guards g LEFT JOIN memories m ON m.id = memory
                WHERE (? OR g.project IN (0, ?)) AND (memory = '' OR status = 'active'))",
             !project, project.value_or(0))
      .all(read_check);
}

void remove_check(Database& db, std::string_view id) {
  db.execute("DELETE FROM guards WHERE id = ?", id);
}

std::string describe(const Check& check) {
  const std::string edit = fmt::format("an edit{}{}", check.paths.empty() ? "" : " to " + join(check.paths, ", "),
                                       check.text.empty() ? "" : " that adds `" + check.text + "`");
  switch (check.kind) {
    case CheckKind::deny_command:
      return fmt::format("denies `{}`{}", check.command, check.text.empty() ? "" : " without `" + check.text + "`");
    case CheckKind::deny_edit:
      return "denies " + edit;
    case CheckKind::flag_edit:
      return "flags " + edit;
    case CheckKind::before_commit:
      return fmt::format("requires `{}` between {} and a commit", check.command, edit);
    case CheckKind::before_stop:
      return fmt::format("requires `{}` between {} and the end of the turn", check.command, edit);
    case CheckKind::remind:
      break;
  }
  return fmt::format("holds back the first `{}` of a conversation, to recall the rule", check.command);
}

Json to_json(const Check& check) {
  return Json::object({{"kind", name_of(check.kind)},
                       {"command", text_or_null(check.command)},
                       {"paths", check.paths},
                       {"text", text_or_null(check.text)},
                       {"rule", check.rule},
                       {"memory", text_or_null(check.memory)},
                       {"global", check.project == 0}});
}

}  // namespace cm::index
