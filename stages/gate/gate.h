// Judges a candidate against all that the agent loads in a project and all that the store holds. It stores nothing:
// admission.h acts on its verdicts.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "index/projects.h"
#include "index/vocabulary.h"

namespace cm::gate {

enum class MatchKind { instruction, memory, forgotten, flagship_concept, section, pool_dup };
constexpr auto names_of(MatchKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"instruction", "memory", "forgotten", "flagship_concept", "section", "pool_dup"});
}

struct Match {
  MatchKind kind = MatchKind::instruction;
  index::Verdict relation = index::Verdict::fresh;  // to this one line; `fresh` means merely close
  double similarity = 0;
  std::string text;
  Path file;
  std::int64_t line = 0;
  std::string slug;
  std::string section;
  std::string id;             // of the memory or idea
  std::string why;            // for a conflict: "negated", "npm against pnpm"
  bool is_tombstone = false;  // of kind `forgotten`, and forgotten rather than superseded or stale
};

// What to leave out when a statement that is already there is checked against the rest.
struct Ignoring {
  std::string memory;  // its id
  Path file;
  std::int64_t line = 0;  // 0 for the whole file
};

struct Judgement {
  index::Verdict verdict = index::Verdict::fresh;
  // Closest first: every duplicate and conflict, and a few lines that are merely close.
  std::vector<Match> matches;

  bool allows() const { return verdict == index::Verdict::fresh; }
};

Json to_json(const Match& match);
Json to_json(const Judgement& judgement);

// Loads once and then answers many questions. `store` and `vocabulary` must outlive it.
//
// Active memories match as `memory`, pending ones as `pool_dup`, and forgotten, superseded and stale ones as
// `forgotten`. Of those last, only a duplicate of a forgotten one decides the verdict. Lines of our own block are left
// to the memories that they stand for; a line in it that the store does not know is an instruction.
class Gate {
 public:
  // `arriving` are values about to be stored whose lines git has already put into the block.
  Gate(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
       const Strings& arriving = {});
  ~Gate();

  Judgement check(std::string_view statement, const Ignoring& ignoring = {});
  // Against the instruction files alone.
  Judgement check_instructions(std::string_view statement, const Ignoring& ignoring = {});

  // Keeps the gate in step with a memory that was just added or changed.
  void note(const index::Memory& memory);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cm::gate
