// A statement, read into the form in which the gate compares it.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "index/vocabulary.h"
#include "stages/gate/literals.h"

namespace cm {

// Things of which a statement picks one: rival tools, or scopes such as the front end and the back end.
struct Family {
  bool is_scope = false;
  Strings purposes;  // terms for what the members are for, which naming one implies
  Strings uses;      // the purposes, and terms for what else they may be picked for
};

struct ClaimTerm {
  std::string text;
  double weight = 1;  // before any collection's frequencies
  Stance stance = Stance::positive;
  int clause = 0;
  size_t first = 0;  // its words
  size_t last = 0;
  std::string_view written;  // points into Claim::text
  bool is_light = false;     // a word such as "make", which fits any rule
  bool is_listed = false;    // the vocabulary knows it, so another spelling would have matched
  bool is_tool = false;
  bool is_compound = false;
  bool reverses = false;
  std::span<const Family* const> families;
};

// What stands around a statement and may supply words that it leaves out.
struct Surroundings {
  std::string_view lead;  // a memory's key, a parent bullet, a table's header
  std::string_view heading;
  std::string_view paragraph;
  std::string_view outer_headings;
};

struct Claim {
  std::shared_ptr<const std::string> text;
  std::string wording;  // its words alone, folded: equal wordings are duplicates whatever their terms
  std::vector<ClaimTerm> terms;
  std::vector<Literal> literals;
  std::unordered_map<std::string, double> context;  // terms of the surroundings, and how far each counts as said
  std::vector<Literal> context_literals;
  bool is_cjk = false;

  bool has(const std::string& term) const;
  // Whether it has the term other than to rule it out.
  bool allows(const std::string& term) const;
  // 1 for a term of its own, less for one of its surroundings, else 0.
  double credit_for(const std::string& term) const;
  bool has_as(const std::string& term, Stance stance) const;
};

// `vocabulary` must outlive it, and it must outlive its claims.
class ClaimReader {
 public:
  explicit ClaimReader(const Vocabulary& vocabulary);

  Claim read(std::string_view text, const Surroundings& surroundings = {}) const;
  // What to index and look up a statement by: its terms, and the purposes of the tools that it names.
  Strings keys_of(std::string_view text) const;

 private:
  void load_families(std::string_view resource, bool is_scope);
  void add_terms(Claim& claim, std::span<const Word> words, std::span<const WordStance> stances) const;
  void add_context(Claim& claim, std::string_view text, double credit) const;

  const Vocabulary& vocabulary_;
  std::vector<std::unique_ptr<Family>> families_;
  std::unordered_map<std::string, std::vector<const Family*>> families_of_;
  std::unordered_set<std::string> light_;
  std::unordered_set<std::string> tools_;
};

}  // namespace cm
