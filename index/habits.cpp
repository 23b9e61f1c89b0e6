#include "index/habits.h"

#include <algorithm>
#include <map>

#include "index/cold_text.h"
#include "index/search_terms.h"

namespace cm {
namespace {

constexpr int conversations = 40;
constexpr size_t prompt_bytes = 600;
constexpr double unseen_prompts = 20;  // keeps a word of three prompts in five from seeming a habit
constexpr double least_share = 0.02;

}  // namespace

void learn_habits(Database& db, RowId project) {
  SearchAnalyser analyser;
  std::map<std::string, int> counts;
  double prompts = unseen_prompts;
  Rows rows = db.query(R"(SELECT text FROM turns WHERE kind = 'prompt' AND source IN (
                            SELECT id FROM sources WHERE project = ? AND parent = ''
                            AND kind IN ('claude', 'codex', 'gemini') ORDER BY ended DESC LIMIT ?))",
                       project, conversations);
  for (; rows.next(); ++prompts) {
    Strings terms = analyser.terms(thawed(rows.text()).substr(0, prompt_bytes));
    std::ranges::sort(terms);
    terms.erase(std::unique(terms.begin(), terms.end()), terms.end());
    for (const auto& term : terms) ++counts[term];
  }
  Transaction transaction(db);
  db.execute("DELETE FROM habits WHERE project = ?", project);
  for (const auto& [term, count] : counts) {
    const double share = (count - 1) / prompts;
    if (share >= least_share) db.execute("INSERT INTO habits VALUES (?, ?, ?)", project, term, share);
  }
  transaction.commit();
}

}  // namespace cm
