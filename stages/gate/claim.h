// A statement, read into the form in which the gate compares it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "index/vocabulary.h"
#include "stages/gate/literals.h"
#include "stages/gate/row.h"

namespace cm::gate {

// Things of which a statement picks one: rival tools, or scopes such as the front end and the back end.
struct Family {
  enum class Kind { rivals, choices, scopes };  // each has its file in data/gate/
  Kind kind = Kind::rivals;
  Strings purposes;  // terms for what the members are for, which naming one implies
  Strings uses;      // the purposes, and terms for what else they may be picked for

  bool is_scope() const { return kind == Kind::scopes; }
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
  bool is_in_path = false;
  bool is_alternative = false;  // stands next to an "or"
  bool is_compound = false;
  bool reverses = false;
  std::span<const Family* const> families;
  std::span<const std::string> kin;  // broader and narrower terms
  WordClass word;

  bool is_in(const Family* family) const;
  // Whether it is more than a light word, a reason, a contrast or a small part of a name.
  bool is_key() const { return weight > 0.45; }
};

struct WordRange {
  size_t first = 1;
  size_t last = 0;

  bool holds(const ClaimTerm& term) const { return first <= last && term.first <= last && term.last >= first; }
};

// What stands around a statement and may supply words that it leaves out.
struct Surroundings {
  std::string_view lead;  // a memory's key, a parent bullet, a table's header
  std::string_view heading;
  std::string_view paragraph;
  std::string_view outer_headings;
  bool is_code_block = false;
};

struct Claim {
  std::shared_ptr<const std::string> text;
  std::string wording;  // its words alone, folded: equal wordings are duplicates whatever their terms
  std::vector<ClaimTerm> terms;
  std::vector<Literal> literals;
  Row row;
  std::unordered_map<std::string, double> context;  // terms of the surroundings, and how far each counts as said
  std::vector<Literal> context_literals;
  std::vector<std::string_view> kin;  // terms that are broader or narrower than one of its own
  bool is_cjk = false;
  bool has_exception = false;
  bool is_entry = false;  // of a table, a listing or a code block: it names a thing and says what that is

  bool has(const std::string& term) const;
  // Whether it has the term other than to rule it out.
  bool allows(const std::string& term) const;
  // 1 for a term of its own, less for one of its surroundings, else 0.
  double credit_for(const std::string& term) const;
  bool is_kin_of(std::string_view term) const;
  bool has_as(const std::string& term, Stance stance) const;
};

// `vocabulary` must outlive it, and it must outlive its claims.
class ClaimReader {
 public:
  explicit ClaimReader(const index::Vocabulary& vocabulary);
  // The reader that is in use for this vocabulary, if there is one: making one takes a few milliseconds.
  static std::shared_ptr<const ClaimReader> shared(const index::Vocabulary& vocabulary);

  Claim read(std::string_view text, const Surroundings& surroundings = {}) const;
  // What to index and look up a statement by: its terms, and the purposes of the tools that it names.
  Strings keys_of(std::string_view text) const;

 private:
  void load_families(std::string_view resource, Family::Kind kind);
  void load_word_classes();
  std::string term_for(const std::string& phrase) const;
  void add_terms(Claim& claim, std::span<const text::Word> words, std::span<const WordStance> stances) const;
  void add_context(Claim& claim, std::string_view text, double credit) const;

  const index::Vocabulary& vocabulary_;
  std::vector<std::unique_ptr<Family>> families_;
  std::unordered_map<std::string, std::vector<const Family*>> families_of_;
  std::unordered_map<std::string, Strings> kin_of_;  // the broader and the narrower terms
  std::unordered_map<std::string, WordClass> classes_;
  std::unordered_set<std::string> light_;
  std::unordered_set<std::string> tools_;
};

// Loads at its first use, and then serves one project after another. It does not see what the store learns later.
class LazyReader {
 public:
  explicit LazyReader(index::Database& db) : vocabulary(db) {}

  const ClaimReader& get() {
    if (!reader_) reader_ = ClaimReader::shared(vocabulary);
    return *reader_;
  }

  const index::Vocabulary vocabulary;

 private:
  std::shared_ptr<const ClaimReader> reader_;
};

}  // namespace cm::gate
