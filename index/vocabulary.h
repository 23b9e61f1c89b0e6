#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <optional>
#include "index/database.h"
#include "text/terms.h"

namespace cm::index {

struct Concept {
  std::string name;
  Strings aliases;      // without the name
  bool learnt = false;  // from the user's sources, not from a list
};

// Canonical concepts and their aliases: the seed list, the user's additions and what the store has learnt.
// Loads at its first use, in a few milliseconds. `db` must outlive it.
class Vocabulary {
 public:
  explicit Vocabulary(Database& db);
  ~Vocabulary();

  // The canonical name for any spelling: "postgres" gives "PostgreSQL". An unknown name comes back tidied.
  std::string canonical(std::string_view name) const;
  bool knows(std::string_view name) const;
  // As canonical(), and an unknown name becomes a concept, so that its later spellings map to this one.
  std::string learn(std::string_view name);
  // Makes `alias` a spelling of the concept `name`, which is learnt if unknown. Returns false, changing nothing, if
  // `alias` already names another concept.
  bool learn_alias(std::string_view alias, std::string_view name);
  // Every spelling of `from` becomes one of `into`, in stored entries too. Each must be known, or an entry's.
  void merge(std::string_view from, std::string_view into);

  // The canonical concepts that a text mentions, the most often mentioned first.
  Strings concepts_in(std::string_view text) const;
  struct Place {
    std::string name;
    size_t first = 0;
    size_t end = 0;
  };
  // Each mention, from left to right.
  std::vector<Place> concepts_among(std::span<const text::Word> words) const;
  // Every spelling of a concept, its name first; none if it is unknown.
  Strings aliases_of(std::string_view name) const;
  // In order of name.
  std::vector<Concept> concepts() const;
  // Those, and then the subjects that only entries name: a project's, or every project's.
  std::vector<Concept> concepts_with_subjects(std::optional<RowId> project) const;

  // As terms_of(), but every spelling of a concept, and every listed synonym of a word, gives the same one term.
  Strings terms(std::string_view text, text::Noise noise = text::Noise::drop) const;
  std::vector<text::Term> terms(std::span<const text::Word> words, text::Noise noise) const;
  // The term that stands for a concept. No plain word gives it.
  static std::string term_of(std::string_view canonical_name);

 private:
  struct Tables;
  Tables& tables() const;

  Database& db_;
  mutable std::unique_ptr<Tables> tables_;
};

// Differs once a concept gains a spelling, which can change a verdict.
std::string alias_signature(Database& db);

}  // namespace cm::index
