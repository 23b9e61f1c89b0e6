// Judges a candidate against what the agents in use load and all that the store holds. It stores nothing:
// settle.h acts on its verdicts.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "index/projects.h"
#include "index/vocabulary.h"
#include "stages/gate/tie.h"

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
  std::string id;   // of the memory or idea
  std::string why;  // for a conflict: "negated", "npm against pnpm"
  Tie tie = Tie::none;
  bool is_tombstone = false;  // of kind `forgotten`, and forgotten rather than superseded or stale
};

// What to leave out when a statement that is already there is checked against the rest.
struct Ignoring {
  std::string memory;  // its id
  Path file;
  std::int64_t line = 0;  // 0 for the whole file
};

// Where a statement is to hold, which decides what files have a say. By default, in the whole project.
struct Reach {
  index::Scope scope = index::Scope::project;
  Strings paths;
};

struct Judgement {
  index::Verdict verdict = index::Verdict::fresh;
  // Closest first: every duplicate and conflict, and a few lines that are merely close.
  std::vector<Match> matches;
  Strings known_to;  // the agents in use whose files say it already; it is a duplicate once they all do

  bool allows() const { return verdict == index::Verdict::fresh; }
};

Match match_with(const index::Memory& memory, index::Verdict relation = index::Verdict::fresh);
// The closest line of an instruction file that stands in this relation to what was judged.
const Match* instruction_match(const Judgement& judgement, index::Verdict relation);
// "already in FILE:LINE" or "contradicts FILE:LINE".
std::string objection_of(const Match& instruction);

// All that verdicts rest on, besides the memories: while it is the same, so are they.
std::string gate_inputs(index::Store& store, const index::Location& location);

Json to_json(const Match& match);
Json to_json(const Judgement& judgement);

// Loads once and then answers many questions. `store` and `vocabulary` must outlive it.
//
// Active memories match as `memory`, pending ones as `pool_dup`, and forgotten, superseded and stale ones as
// `forgotten`. Of those last, only a duplicate of a forgotten one decides the verdict. Lines of our own block are left
// to the memories that they stand for; a line in it that the store does not know is an instruction.
class Gate {
 public:
  // `also_ours` are more wordings whose lines in the block are no instructions.
  Gate(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
       const Strings& also_ours = {});
  ~Gate();

  Judgement check(std::string_view statement, const Ignoring& ignoring = {}, const Reach& reach = {});
  // Against the instruction files alone.
  Judgement check_instructions(std::string_view statement, const Reach& reach = {});
  Judgement check_instructions(const index::Memory& memory) {
    return check_instructions(memory.value, {memory.scope, memory.paths});
  }

  // The memories, in any status, to which one memory's wording has a tie.
  std::vector<Match> ties_of(std::string_view value, const std::string& id);
  // Those that some agent in use has at the start.
  const std::vector<index::InstructionLine>& instruction_lines() const;

  // Lets several threads ask at once. False where they may not, as with an embedding model.
  bool open_to_threads();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cm::gate
