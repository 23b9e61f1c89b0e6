// How much of an idea each section of the notes already holds.
//
// Cosine punishes a long section for all else that it says, and a duplicate usually hides in a long section. So the
// measure is one-sided: the share of the idea's TF-IDF weight that the section has.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "index/note_catalogue.h"
#include "index/tfidf.h"
#include "index/vocabulary.h"
#include "stages/gate/lexicon.h"

namespace cm::gate {

struct Covering {
  const index::Work* work = nullptr;
  const index::Work::Version* version = nullptr;
  const text::Passage* passage = nullptr;
  double score = 0;
  Strings words;    // of the idea, as written, that the section has: the most telling first
  Strings figures;  // that both give
};

// `vocabulary` and `works` must outlive it.
class Coverage {
 public:
  Coverage(const index::Vocabulary& vocabulary, const std::vector<index::Work>& works);

  // The best section of each work, best first.
  std::vector<Covering> of_idea(std::string_view title, std::string_view angle) const;
  // For a section of a draft, which is as long as those that it is compared with: by cosine.
  std::vector<Covering> of_text(std::string_view text) const;

  // With the weights of the notes.
  double cosine(const Strings& left, const Strings& right) const { return texts_.cosine(left, right); }

 private:
  using Counts = std::unordered_map<std::string, double>;
  struct Unit {
    Covering place;
    Counts counts;
    std::unordered_map<std::string, std::vector<size_t>> positions;  // among all its terms
    std::set<std::string> heading;
    double length = 0;
    std::set<std::string> figures;
  };
  struct Language {
    std::vector<size_t> units;
    std::unordered_map<std::string, int> frequency;
    double length = 0;
  };
  struct Wanted {
    double weight = 0;
    std::string written;
  };
  using Query = std::map<std::string, Wanted>;

  std::vector<Strings> add_unit(const index::Work& work, const index::Work::Version& version,
                                const text::Passage& passage);
  Query query_in(const std::string& locale, std::string_view title, std::string_view angle) const;
  static double weight_in_one_place(const Unit& unit, const Query& query);
  Covering cover(const Unit& unit, const Language& language, const Query& query) const;
  void add_figures(Covering& covering, const Unit& unit, const std::set<std::string>& figures) const;

  const index::Vocabulary& vocabulary_;
  std::vector<Unit> units_;
  std::map<std::string, Language> languages_;
  std::map<const index::Work::Version*, std::set<std::string>> terms_of_note_;
  std::map<std::string, std::set<const index::Work*>> works_with_figure_;
  index::TfIdf texts_;  // numbered as `units_`
  Lexicon lexicon_;
};

}  // namespace cm::gate
