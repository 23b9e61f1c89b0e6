#include "stages/review/ranking.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "index/memories.h"
#include "stages/gate/compare.h"
#include "stages/gate/standing.h"
#include "stages/review/recurrence.h"
#include "text/cues.h"
#include "text/terms.h"
#include "text/worth.h"

namespace cm::review {
namespace {

constexpr double worth_of_awaited = 0.95;
// The rules' best guesses are right less often than their confidence says, and than a model's.
constexpr double most_for_a_guess = 0.6;
// Only so many guesses are looked for in the history, which bounds the time that `cm status` takes.
constexpr size_t most_looked_for = 300;
constexpr double same_fact = 0.5;
constexpr double same_subject = 0.3;
constexpr size_t most_neighbours = 24;
// What is left of a row's worth after a better one on its subject, from its turn, or also from no person.
constexpr double after_its_like = 0.6;

bool is_persons(const index::Evidence& seen) {
  return seen.origin == index::Origin::person;
}

bool overturns_a_line(const ReviewItem& item) {
  const index::Reason reason = item.memory.standing.reason;
  return (reason == index::Reason::contradicts || reason == index::Reason::contradicts_line) &&
         std::ranges::any_of(item.evidence, [](const index::Evidence& seen) {
           return is_persons(seen) && text::has_cue("announces_change", seen.quote);
         });
}

// A person said it firmly, added it, changed it or took it out, and expects to find it here.
bool is_awaited(index::Database& db, const ReviewItem& item) {
  using index::Reason;
  constexpr std::array held{Reason::sensitive, Reason::needs_review, Reason::untrusted_team,
                            Reason::taken_out, Reason::undone,       Reason::retracted};
  return std::ranges::count(held, item.memory.standing.reason) > 0 || overturns_a_line(item) ||
         std::ranges::any_of(item.evidence,
                             [](const index::Evidence& seen) {
                               return index::is_firm(seen) ||
                                      (is_persons(seen) && seen.source == index::from_command_line);
                             }) ||
         std::ranges::count(index::decisions_of(db, item.memory.id), index::Deed::reword, &index::Decision::deed) > 0;
}

bool is_persons_guess(const index::Evidence& seen) {
  return is_persons(seen) && seen.grade == index::Grade::guess;
}

// The chance that it is right, from one sighting.
double chance_by(const index::Evidence& seen, double conversations) {
  const bool is_by_model = seen.grade == index::Grade::likely || seen.grade == index::Grade::sure;
  if (seen.grade == index::Grade::retraction) return 0;
  if (is_by_model) return (0.9 - 0.3 / conversations) * (is_persons(seen) ? 1 : 0.5);
  switch (seen.origin) {
    case index::Origin::person:
      return seen.confidence * most_for_a_guess;
    case index::Origin::script:
      return seen.confidence * 0.15;
    case index::Origin::agent:
      return seen.source == index::from_command_line ? 0.5 : seen.grade == index::Grade::noted ? 0.09 : 0.05;
    case index::Origin::observed:
      return seen.grade == index::Grade::fix ? 0.08 : 0.03;
  }
  return 0;
}

struct Row {
  ReviewItem item;
  double worth = 0;
  bool is_awaited = false;
};

Row row_for(index::Database& db, ReviewItem item) {
  Row row{.is_awaited = is_awaited(db, item)};
  const auto conversations = static_cast<double>(std::max<std::int64_t>(1, gate::conversations_in(item.evidence)));
  for (const auto& seen : item.evidence) row.worth = std::max(row.worth, chance_by(seen, conversations));
  if (row.is_awaited) {
    row.worth = worth_of_awaited - (std::ranges::any_of(item.evidence, is_persons) ? 0.05 / conversations : 0.2);
  }
  row.item = std::move(item);
  return row;
}

// Ids break ties, since they come from the wordings and not from the order of reading.
void sort_rows(std::vector<Row>& rows) {
  std::ranges::sort(rows, [](const Row& one, const Row& other) {
    return std::tie(other.worth, one.item.memory.id) < std::tie(one.worth, other.item.memory.id);
  });
}

void weigh_recurrence(index::Database& db, index::RowId project, std::vector<Row>& rows) {
  std::optional<Recurrence> recurrence;
  size_t looked_for = 0;
  for (auto& row : rows) {
    double confidence = 0;
    for (const auto& seen : row.item.evidence) {
      if (is_persons_guess(seen)) confidence = std::max(confidence, seen.confidence);
    }
    if (row.is_awaited || confidence == 0 || ++looked_for > most_looked_for) continue;
    if (!recurrence) recurrence.emplace(db, project);
    double lift = 0;
    for (const auto& [name, value] : recurrence->features_of(text::terms_of(row.item.memory.value))) {
      lift += value * text::worth_of(name);
    }
    row.worth = std::max(row.worth, text::chance_from(text::log_odds_of(confidence) + lift) * most_for_a_guess);
  }
}

// Finds the wordings that say much the same as another.
class Wordings {
 public:
  explicit Wordings(gate::LazyReader& reader) : reader_(reader) {}

  void add(std::string value) {
    index_.add(terms_.emplace_back(reader_.vocabulary.terms(value)));
    values_.push_back(std::move(value));
  }

  std::vector<index::TfIdf::Hit> near(size_t one) const { return index_.closest(terms_[one], most_neighbours); }

  // "Deploy from staging" and "deploy from release" are close, and two facts.
  bool say_the_same(size_t one, const index::TfIdf::Hit& other) {
    if (other.similarity < same_fact) return false;
    const gate::Comparison forth = gate::compare_statements(reader_.get(), values_[one], values_[other.document]);
    const gate::Comparison back = gate::compare_statements(reader_.get(), values_[other.document], values_[one]);
    return forth.relation != index::Verdict::conflict && back.relation != index::Verdict::conflict &&
           !(forth.differs && back.differs);
  }

 private:
  gate::LazyReader& reader_;
  index::TfIdf index_;
  std::vector<Strings> terms_;
  Strings values_;
};

// What is published or was turned down needs no second decision.
Strings decided_values(index::Database& db, index::RowId project) {
  std::set<std::string> values;
  for (const auto& memory : index::list_memories(db, project)) {
    if (memory.is_active() || memory.status() == index::Status::forgotten) values.insert(memory.value);
  }
  return {values.begin(), values.end()};
}

void follow(ReviewItem& leader, ReviewItem& follower) {
  follower.needs_no_row = true;
  leader.alike.push_back(follower.memory.id);
  for (const auto& seen : follower.evidence) {
    if (seen.turn == 0 || std::ranges::count(leader.evidence, seen.turn, &index::Evidence::turn) == 0) {
      leader.evidence.push_back(seen);
    }
  }
  std::ranges::stable_sort(leader.evidence, {}, &index::Evidence::time);
}

// Best first, so that the best wording of a fact gets its row.
void give_each_fact_one_row(index::Database& db, gate::LazyReader& reader, index::RowId project,
                            std::vector<Row>& rows) {
  Wordings wordings(reader);
  for (const auto& row : rows) wordings.add(row.item.memory.value);
  for (auto& value : decided_values(db, project)) wordings.add(std::move(value));
  for (size_t at = 0; at < rows.size(); ++at) {
    Row& row = rows[at];
    if (row.is_awaited) continue;
    bool has_its_like = false;
    for (const auto& hit : wordings.near(at)) {
      const bool is_decided = hit.document >= rows.size();
      if (hit.similarity < same_subject || (!is_decided && hit.document >= at)) continue;
      has_its_like = has_its_like || !is_decided;
      const bool clashes = row.item.memory.standing.reason == index::Reason::contradicts;
      if ((is_decided && clashes) || !wordings.say_the_same(at, hit)) continue;
      if (is_decided) {
        row.item.needs_no_row = true;
      } else if (!rows[hit.document].item.needs_no_row) {
        follow(rows[hit.document].item, row.item);
      }
      if (row.item.needs_no_row) break;
    }
    if (has_its_like) row.worth *= after_its_like;
  }
}

// One long message, or what no person said, must not fill the list.
void spread_out(std::vector<Row>& rows) {
  std::set<index::RowId> turns;
  double share = 1;
  for (auto& [item, worth, is_awaited] : rows) {
    if (item.needs_no_row || is_awaited || item.evidence.empty()) continue;
    const index::Evidence& first = item.evidence.front();
    if (std::ranges::none_of(item.evidence, is_persons)) {
      worth *= std::exchange(share, share * after_its_like);
    } else if (item.evidence.size() == 1 && is_persons_guess(first) && !turns.insert(first.turn).second) {
      worth *= after_its_like;
    }
  }
}

}  // namespace

std::vector<double> rank_pending(index::Store& store, gate::LazyReader& reader, index::RowId project,
                                 std::vector<ReviewItem>& items) {
  index::Database& db = store.db();
  const auto still = db.hold_still();
  std::vector<Row> rows;
  rows.reserve(items.size());
  for (auto& item : items) rows.push_back(row_for(db, std::move(item)));
  sort_rows(rows);
  weigh_recurrence(db, project, rows);
  sort_rows(rows);
  give_each_fact_one_row(db, reader, project, rows);
  spread_out(rows);
  sort_rows(rows);
  std::vector<double> worths;
  items.clear();
  for (auto& row : rows) {
    items.push_back(std::move(row.item));
    worths.push_back(row.worth);
  }
  return worths;
}

}  // namespace cm::review
