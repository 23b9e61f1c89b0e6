// Finds what an answer cites among the turns of its request.
#pragma once

#include <map>
#include <vector>

#include "stages/dream/reading/request.h"
#include "stages/gate/grounding.h"

namespace cm::reading {

// The citations that it gives point into it.
class CitedTurns {
 public:
  CitedTurns(index::Database& db, const Ticket& ticket);

  // For a list such as ["12: open it as a draft"]. A quote that nobody typed gives nothing. One that is long enough to
  // be no accident counts wherever it stands, since the request shows repeated words only once.
  std::vector<gate::Citation> quoted(const Json& list) const;
  // For a list of numbers: each of those turns, whole, and the turns that are the same, if they may ask for `request`.
  std::vector<index::Evidence> numbered(const index::Vocabulary& vocabulary, const Json& list,
                                        std::string_view request) const;
  // Those of the subjects that the person may have named in that conversation.
  Strings named_in(const index::Vocabulary& vocabulary, const std::string& source, Strings subjects) const;
  // Why the first of the list gave nothing.
  std::string explain_refusal(const index::Vocabulary& vocabulary, const Json& list) const;

 private:
  struct Conversation {
    index::Source source;
    std::vector<index::Turn> turns;
  };
  struct Place {
    const Conversation* conversation = nullptr;  // null if the turn has been purged since
    size_t index = 0;
    std::string folded;

    const index::Turn& turn() const { return conversation->turns[index]; }
  };

  const Place* place_of(std::int64_t number) const;

  std::map<std::string, Conversation> conversations_;
  std::vector<Place> places_;
};

}  // namespace cm::reading
