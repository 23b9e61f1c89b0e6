#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "stages/gate/compare.h"
#include "stages/gate/gate.h"
#include "stages/gate/second_opinion.h"
#include "text/statements.h"

namespace cm::gate {

// Statements that candidates are compared with: TF-IDF finds the closest, and compare() judges each of those.
// `reader` must outlive it.
class Collection {
 public:
  struct Item {
    Match match;  // what a match with it reports
    std::int64_t last_line = 0;
    std::string lead;
    std::string paragraph;
    Strings headings;
    bool is_code_block = false;
  };

  Collection(const ClaimReader& reader, Against against) : reader_(reader), against_(against) {}

  // Call it before anything is added. Null leaves the collection to words alone.
  void consult(std::shared_ptr<embeddings::Meaning> meaning);

  size_t add(Item item);
  // The statements of one file, but for those that `skip` picks.
  void add_file(const Path& file, const std::vector<text::Statement>& statements,
                const std::function<bool(const text::Statement&)>& skip = {});

  // The closest items, with their relation to the candidate, in no order.
  std::vector<Match> matches(const Claim& candidate, const Ignoring& ignoring = {});

  // After this, and until something is added, threads may share matches(). False if a model is consulted.
  bool open_to_threads();

 private:
  struct LazyClaim {
    std::once_flag reading;
    std::unique_ptr<Claim> claim;
  };

  const Claim& claim_of(size_t number);

  const ClaimReader& reader_;
  Against against_;
  index::TfIdf index_;
  std::optional<SecondOpinion> second_opinion_;
  std::vector<Item> items_;
  std::deque<LazyClaim> claims_;
};

// Orders the matches, drops the weak ones, and gives the verdict of the closest one that decides.
Judgement judgement_of(std::vector<Match> matches);

}  // namespace cm::gate
