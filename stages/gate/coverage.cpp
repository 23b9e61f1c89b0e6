#include "stages/gate/coverage.h"

#include <algorithm>
#include <cmath>

#include "text/cues.h"
#include "text/data_points.h"
#include "text/language.h"

namespace cm::gate {
namespace {

// How often a term counts as said, for standing in the heading or in code.
constexpr double heading_count = 2;
constexpr double code_count = 0.5;
// As in BM25.
constexpr double saturation = 0.5;
constexpr double length_share = 0.5;
// For a term that only the rest of the article has.
constexpr double article_share = 0.1;
// A long section holds many words by chance, but seldom within a few sentences of each other.
constexpr double nearness_share = 0.4;
constexpr size_t near_terms = 20;
// A term there counts as one that the section says twice.
constexpr double near_count = 0.83;

// A name that no note has is the best sign of a new topic. An ordinary word that none has is often just a paraphrase.
constexpr double unknown_name_weight = 2.5;
constexpr double unknown_word_weight = 0.5;
constexpr double name_weight = 1.3;
constexpr double untranslated_weight = 0.3;
constexpr double covered_compound_weight = 0.7;
// A few words are found together by chance more easily than this many.
constexpr double usual_terms = 14;
// Among few notes no word is common, so one alone would weigh too much.
constexpr double lone_word_share = 0.6;

constexpr double same_heading_score = 0.6;
constexpr double figure_bonus = 0.12;
constexpr size_t most_works_with_figure = 3;

bool is_name(const text::Word& word, bool starts_sentence) {
  return std::ranges::any_of(word.written.substr(starts_sentence ? 1 : 0), is_upper);
}

// In "How To Size A Pool" a capital shows nothing.
bool is_title_case(std::span<const text::Word> words) {
  const auto is_long = [](const text::Word& word) { return word.text.size() > 3; };
  const auto is_lower = [&](const text::Word& word) { return is_long(word) && word.written == word.text; };
  return std::ranges::count_if(words, is_long) > 1 && std::ranges::none_of(words, is_lower);
}

bool follows_stop(std::string_view text, const text::Word& word) {
  const std::string_view before = trim_right(text.substr(0, static_cast<size_t>(word.written.data() - text.data())));
  return before.empty() || (!word.attached && contains(".!?:", before.substr(before.size() - 1)));
}

// So that "3.3 Pool sizing" and "Sizing a pool" are alike.
std::set<std::string> without_numbers(std::set<std::string> terms) {
  std::erase_if(terms,
                [](const std::string& term) { return term.find_first_not_of("0123456789.") == std::string::npos; });
  return terms;
}

std::vector<Covering> best_of_each_work(std::vector<Covering> all) {
  std::ranges::stable_sort(all, std::greater(), &Covering::score);
  std::set<const index::Work*> seen;
  std::erase_if(all,
                [&](const Covering& covering) { return covering.score <= 0 || !seen.insert(covering.work).second; });
  return all;
}

}  // namespace

Coverage::Coverage(const index::Vocabulary& vocabulary, const std::vector<index::Work>& works)
    : vocabulary_(vocabulary) {
  for (const auto& work : works) {
    const index::Work::Version& lead = work.versions.front();
    std::map<const text::Passage*, std::vector<Strings>> leading;
    for (const auto& passage : lead.article.passages) leading[&passage] = add_unit(work, lead, passage);
    for (const auto& version : std::span(work.versions).subspan(1)) {
      for (const auto& passage : version.article.passages) {
        const std::vector<Strings> own = add_unit(work, version, passage);
        const std::vector<Strings>& original = leading[work.in_lead(version, passage)];
        // Where the paragraphs differ in number, only the headings are surely parallel.
        const size_t parallel = own.size() == original.size() ? own.size() : std::min<size_t>(original.size(), 1);
        for (size_t index = 0; index < parallel; ++index) {
          lexicon_.add(lead.note.locale, original[index], version.note.locale, own[index]);
        }
      }
    }
  }
}

// Returns the terms of the heading, then of each paragraph.
std::vector<Strings> Coverage::add_unit(const index::Work& work, const index::Work::Version& version,
                                        const text::Passage& passage) {
  const bool is_opening = passage.depth == 0;
  std::vector<Strings> parts{vocabulary_.terms(is_opening ? version.note.title : passage.title)};
  for (const auto& paragraph : passage.paragraphs) parts.push_back(vocabulary_.terms(paragraph));
  Strings all = is_opening ? vocabulary_.terms(version.article.matter.text({"description", "summary"})) : Strings();
  for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
  texts_.add(all);

  Unit unit{.place = {&work, &version, &passage},
            .length = static_cast<double>(all.size()),
            .figures = text::figures_in(passage.prose())};
  for (size_t position = 0; position < all.size(); ++position) {
    ++unit.counts[all[position]];
    unit.positions[all[position]].push_back(position);
  }
  unit.heading.insert(parts.front().begin(), parts.front().end());
  for (const auto& term : parts.front()) unit.counts[term] += heading_count - 1;
  for (const auto& term : vocabulary_.terms(passage.code)) unit.counts.try_emplace(term, code_count);
  for (const auto& figure : unit.figures) works_with_figure_[figure].insert(&work);
  terms_of_note_[&version].insert(all.begin(), all.end());

  Language& language = languages_[version.note.locale];
  language.units.push_back(units_.size());
  language.length += unit.length;
  for (const auto& [term, count] : unit.counts) ++language.frequency[term];
  units_.push_back(std::move(unit));
  return parts;
}

Coverage::Query Coverage::query_in(const std::string& locale, std::string_view title, std::string_view angle) const {
  const Language& language = languages_.at(locale);
  const std::string own_locale = text::locale_by_script(std::string(title) + std::string(angle));
  Query query;
  for (const auto text : {title, angle}) {
    const std::vector<text::Word> words = text::words_of(text);
    const bool capitals_tell = !is_title_case(words);
    for (auto& term : vocabulary_.terms(words, text::Noise::drop)) {
      const text::Word& word = words[term.first];
      const bool named = is_name(word, !capitals_tell || follows_stop(text, word));
      double weight = term.is_compound ? covered_compound_weight : 1;
      if (own_locale != locale && !language.frequency.contains(term.text)) {
        const auto translation = lexicon_.translate(term.text, own_locale, locale);
        if (!translation && !named) weight *= untranslated_weight;
        term.text = translation.value_or(term.text);
      }
      const auto known = language.frequency.find(term.text);
      const int frequency = known == language.frequency.end() ? 0 : known->second;
      weight *= std::log(1 + static_cast<double>(language.units.size() + 10) / (frequency + 1));
      if (frequency == 0) weight *= named ? unknown_name_weight : unknown_word_weight;
      if (frequency > 0 && named) weight *= name_weight;
      const std::string_view last = words[term.last].written;
      if (weight > query[term.text].weight) query[term.text] = {weight, std::string(word.written.begin(), last.end())};
    }
  }
  return query;
}

// The heading is near to all of its section.
double Coverage::weight_in_one_place(const Unit& unit, const Query& query) {
  double in_heading = 0;
  std::map<size_t, const Wanted*> by_position;
  for (const auto& [term, wanted] : query) {
    const auto positions = unit.positions.find(term);
    if (unit.heading.contains(term)) {
      in_heading += wanted.weight;
    } else if (positions != unit.positions.end()) {
      for (const size_t position : positions->second) by_position[position] = &wanted;
    }
  }
  std::map<const Wanted*, int> inside;
  double weight = 0;
  double best = 0;
  auto oldest = by_position.begin();
  for (const auto& [position, wanted] : by_position) {
    if (inside[wanted]++ == 0) weight += wanted->weight;
    for (; position - oldest->first >= near_terms; ++oldest) {
      if (--inside[oldest->second] == 0) weight -= oldest->second->weight;
    }
    best = std::max(best, weight);
  }
  return in_heading + best;
}

Covering Coverage::cover(const Unit& unit, const Language& language, const Query& query) const {
  const double relative_length =
      unit.length * static_cast<double>(language.units.size()) / std::max(language.length, 1.0);
  const double half_way = saturation * (1 - length_share + length_share * relative_length);
  const auto& of_note = terms_of_note_.at(unit.place.version);
  double total = 0;
  double held = 0;
  std::multimap<double, std::string, std::greater<>> shared;
  for (const auto& [term, wanted] : query) {
    total += wanted.weight;
    if (of_note.contains(term)) held += wanted.weight * article_share;
    const auto count = unit.counts.find(term);
    if (count == unit.counts.end()) continue;
    held += wanted.weight * (1 - article_share) * count->second / (count->second + half_way);
    shared.emplace(wanted.weight, wanted.written);
  }
  Covering covering = unit.place;
  if (shared.empty()) return covering;
  held = (1 - nearness_share) * held + nearness_share * near_count * weight_in_one_place(unit, query);
  covering.score = held / total * std::sqrt(std::min(static_cast<double>(query.size()) / usual_terms, 1.5));
  for (const auto& [weight, written] : shared) add_once(covering.words, written);
  if (covering.words.size() == 1 && 2 * shared.size() < query.size() && !contains(covering.words.front(), " "))
    covering.score *= lone_word_share;
  return covering;
}

// One figure in common is chance. Each further one, if few notes give it, is evidence in any language.
void Coverage::add_figures(Covering& covering, const Unit& unit, const std::set<std::string>& figures) const {
  std::map<std::string, std::string> by_number;
  for (const auto& figure : figures) {
    if (!unit.figures.contains(figure) || works_with_figure_.at(figure).size() > most_works_with_figure) continue;
    by_number[figure.substr(0, figure.find(' '))] = figure;
  }
  double evidence = 0;
  for (const auto& [number, figure] : by_number) {
    covering.figures.push_back(figure);
    const bool is_precise = trim(replace_all(number, "0", "")).size() > 1;
    evidence += (figure == number ? 0.4 : 1) * (is_precise ? 1 : 0.6);
  }
  if (by_number.size() > 1) covering.score += figure_bonus * evidence;
  covering.score = std::min(covering.score, 1.0);
}

std::vector<Covering> Coverage::of_idea(std::string_view title, std::string_view angle) const {
  const auto figures = text::figures_in(std::string(title) + "\n" + std::string(angle));
  const Strings of_title = vocabulary_.terms(title);
  const auto title_terms = without_numbers({of_title.begin(), of_title.end()});
  // An angle may take a title of one word anywhere.
  const bool title_tells = !title_terms.empty() && !text::has_sign("stock_heading", title) &&
                           (angle.empty() || text::words_of(title).size() > 1);
  std::vector<Covering> all;
  for (const auto& [locale, language] : languages_) {
    const Query query = query_in(locale, title, angle);
    for (const size_t index : language.units) {
      const Unit& unit = units_[index];
      Covering& covering = all.emplace_back(cover(unit, language, query));
      if (title_tells && without_numbers(unit.heading) == title_terms)
        covering.score = std::max(covering.score, same_heading_score);
      add_figures(covering, unit, figures);
    }
  }
  return best_of_each_work(std::move(all));
}

std::vector<Covering> Coverage::of_text(std::string_view text) const {
  const auto figures = text::figures_in(text);
  std::vector<Covering> all;
  all.reserve(units_.size());
  for (const auto& unit : units_) all.push_back(unit.place);
  for (const auto& hit : texts_.closest(vocabulary_.terms(text), 20)) all[hit.document].score = hit.similarity;
  for (size_t index = 0; index < all.size(); ++index) add_figures(all[index], units_[index], figures);
  return best_of_each_work(std::move(all));
}

}  // namespace cm::gate
