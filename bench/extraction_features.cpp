// Prints every statement of a store's typed turns with its features, as JSON lines, for bench/extraction_training.py.
#include <cstdio>

#include "base/error.h"
#include "index/projects.h"
#include "index/sources.h"
#include "stages/dream/rules/statement_finder.h"
#include "stages/review/recurrence.h"
#include "text/terms.h"

namespace cm {
namespace {

void print_features(index::Database& db, const index::Source& source, const review::Recurrence& recurrence) {
  const std::vector<index::Turn> turns = index::turns_of(db, source.id);
  for (size_t at = 0; at < turns.size(); ++at) {
    if (!turns[at].is_typed() || turns[at].origin != index::Origin::person) continue;
    for (const auto& statement : rules::read_statements(turns[at].text, rules::occasion_of(turns, at))) {
      Json features = Json::object();
      for (const auto& name : statement.features) features.set(name, 1);
      for (const auto& [name, value] : recurrence.features_of(text::terms_of(statement.value)))
        features.set(name, value);
      const Json row = Json::object({{"file", source.file.native()},
                                     {"line", turns[at].line},
                                     {"value", statement.value},
                                     {"features", features}});
      fmt::print("{}\n", row.dump());
    }
  }
}

}  // namespace
}  // namespace cm

int main() {
  try {
    cm::index::Store store(cm::index::Access::read);
    for (const auto& project : cm::index::all_projects(store.db())) {
      const cm::review::Recurrence recurrence(store.db(), project.id);
      for (const auto& source : cm::index::list_sources(store.db(), project.id)) {
        cm::print_features(store.db(), source, recurrence);
      }
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
