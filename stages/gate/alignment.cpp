#include "stages/gate/alignment.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"

namespace cm::gate {
namespace {

constexpr size_t widest_slot = 3;  // in pieces
constexpr size_t longest_aside = 4;
constexpr size_t too_many_for_chance = 4;
constexpr double implied_credit = 0.9;  // "package manager", where the other names pnpm

using Pieces = std::vector<const Piece*>;

bool is_same_piece(const Piece& left, const Piece& right) {
  if (left.written == right.written && left.is_name != right.is_name) return true;
  if (left.is_verbatim && right.is_verbatim && ascii_lower(left.written) != ascii_lower(right.written)) return false;
  return left.text == right.text && (left.unit == right.unit || left.unit.empty() || right.unit.empty());
}

bool are_opposed(Stance left, Stance right) {
  return left != right && left != Stance::open && right != Stance::open;
}

bool is_setting(Slot slot) {
  return slot == Slot::topic || slot == Slot::occasion;
}

bool share_family(const Piece& left, const Piece& right, bool of_scopes) {
  return std::ranges::any_of(left.families, [&](const Family* family) {
    return family->is_scope() == of_scopes && std::ranges::count(right.families, family) > 0;
  });
}

bool are_opposites(const Piece& left, const Piece& right) {
  return left.word.opposites != 0 && left.word.opposites == right.word.opposites;
}

template <typename Test>
bool any_two(const Pieces& left, const Pieces& right, Test test) {
  return std::ranges::any_of(left, [&](const Piece* ours) {
    return std::ranges::any_of(right, [&](const Piece* theirs) { return test(*ours, *theirs); });
  });
}

bool has_any(const Pieces& pieces, bool Piece::* quality) {
  return std::ranges::any_of(pieces, quality);
}

std::string_view spelling_of(const Pieces& pieces) {
  return {pieces.front()->written.begin(), pieces.back()->written.end()};
}

// One of the two statements, and what of it has no partner in the other.
struct Side {
  const Claim& claim;
  const std::vector<Piece>& pieces = claim.row.pieces;
  const Qualifiers& has = claim.row.has;
  std::vector<const Piece*> partners = std::vector<const Piece*>(pieces.size());
  Pieces own;         // what matters
  Pieces spare;       // what a wording may leave out
  Pieces asides;      // reasons, and whole clauses such as "not npm"
  Pieces exceptions;  // "unless it is a hotfix"

  const Piece* partner_of(const Piece& piece) const { return partners[static_cast<size_t>(&piece - pieces.data())]; }
  template <typename Test>
  bool any(Test test) const {
    return std::ranges::any_of(pieces, test);
  }
  bool shares(const Piece& piece) const { return partner_of(piece) != nullptr && piece.word.spare_verb == 0; }
  bool shares_phrase(const Piece& piece) const {
    return any([&](const Piece& other) { return other.phrase == piece.phrase && partner_of(other) != nullptr; });
  }
  bool forbids() const {
    return any([](const Piece& piece) { return piece.stance == Stance::negative && !piece.is_exception; });
  }
  bool has_proviso() const {
    return has.without || any([](const Piece& piece) { return piece.is_exception; });
  }
};

class Aligner {
 public:
  Aligner(const Claim& candidate, const Claim& known) : ours_{candidate}, theirs_{known} {
    pair_up(
        [](const Piece& a, const Piece& b) { return is_same_piece(a, b) && a.slot == b.slot && a.stance == b.stance; });
    pair_up([](const Piece& a, const Piece& b) { return is_same_piece(a, b) && a.slot == b.slot; });
    pair_up(is_same_piece);
    pair_up([](const Piece& a, const Piece& b) {
      return a.word.spare_verb != 0 && a.word.spare_verb == b.word.spare_verb;
    });
    for (const auto& piece : ours_.pieces) {
      if (ours_.shares(piece)) shared_.push_back(&piece);
    }
    sort_out(ours_, theirs_);
    sort_out(theirs_, ours_);
    promote_spares();
  }

  Alignment result() const {
    const bool is_short = std::max(ours_.asides.size(), theirs_.asides.size()) <= longest_aside;
    Alignment found;
    if (ours_.own.empty() && theirs_.own.empty() && !shared_.empty()) found = of_same_pieces();
    if (!ours_.own.empty() && !theirs_.own.empty()) found = of_one_slot();
    if (is_wider_ban() || adds_an_item() || sets_other_bound()) found = {Tie::none};
    // Among many further words, a change is less sure.
    if (!is_short && found.tie != Tie::repeats) {
      const bool still_differs =
          found.tie >= Tie::differs && shared_.size() > 1 && ours_.asides.size() <= longest_aside && !is_flipped();
      found.tie = still_differs ? std::optional(Tie::differs) : std::nullopt;
    }
    if (!found.tie && found.change.empty()) found.change = loose_change();
    found.shares_frame = shares_frame();
    if (!found.tie && !found.change.empty() && found.shares_frame && changes_one_word()) found.tie = Tie::differs;
    if (!found.tie && (bans_opening_of(ours_, theirs_) || bans_opening_of(theirs_, ours_)))
      found = {Tie::differs, "negated", found.shares_frame};
    if (found.tie < Tie::differs && (waives_asking(ours_, theirs_) || waives_asking(theirs_, ours_)))
      found = {Tie::differs, "asking against automatically", found.shares_frame};
    if (!found.tie && (refills_slot(ours_, theirs_) || refills_slot(theirs_, ours_))) {
      found.tie = Tie::differs;
      found.change = fmt::format("{} against {}", spelling_of(ours_.own), spelling_of(theirs_.own));
    }
    found.is_contained = shared_.size() >= too_many_for_chance && ours_.own.empty() && ours_.asides.empty() &&
                         ours_.exceptions.empty() && found.change.empty() && !is_flipped() && forbid_alike();
    found.is_whole = theirs_.asides.empty();
    return found;
  }

 private:
  template <typename Fits>
  void pair_up(Fits fits) {
    for (size_t one = 0; one < ours_.pieces.size(); ++one) {
      for (size_t two = 0; two < theirs_.pieces.size() && ours_.partners[one] == nullptr; ++two) {
        if (theirs_.partners[two] != nullptr || ours_.pieces[one].is_reason != theirs_.pieces[two].is_reason) continue;
        if (!fits(ours_.pieces[one], theirs_.pieces[two])) continue;
        ours_.partners[one] = &theirs_.pieces[two];
        theirs_.partners[two] = &ours_.pieces[one];
      }
    }
  }

  static bool shares_clause(const Side& side, const Piece& piece) {
    return side.any([&](const Piece& other) { return other.clause == piece.clause && side.shares(other); });
  }

  // A clause of its own that says something further, and does not narrow what the two share.
  static bool is_aside(const Side& side, const Piece& piece) {
    if (piece.is_reason) return true;
    const Piece& opening = *std::ranges::find(side.pieces, piece.clause, &Piece::clause);
    if (shares_clause(side, piece)) return false;
    if (piece.stance == Stance::open || is_setting(opening.slot)) return false;
    if (piece.stance == Stance::negative && piece.clause > side.pieces.front().clause &&
        side.pieces.front().stance != Stance::negative) {
      return true;
    }
    return (opening.slot == Slot::plain || opening.slot == Slot::chosen) && side.any([&](const Piece& other) {
      return side.shares(other) && (other.clause < piece.clause || are_opposed(other.stance, piece.stance));
    });
  }

  static bool is_spare(const Side& side, const Piece& piece, const Side& other) {
    if (piece.word.spare_verb != 0 || piece.word.is_spare_noun) return true;
    if (piece.reverses) return piece.stance == Stance::positive;
    // "Ask before pushing" is "never push without asking".
    if (piece.text == index::Vocabulary::term_of("before") && other.has_proviso() && !side.has_proviso()) return true;
    return !piece.is_number && other.claim.credit_for(piece.text) >= implied_credit;
  }

  static void sort_out(Side& side, const Side& other) {
    for (const auto& piece : side.pieces) {
      if (side.partner_of(piece) != nullptr) continue;
      (piece.is_exception             ? side.exceptions
       : is_aside(side, piece)        ? side.asides
       : is_spare(side, piece, other) ? side.spare
                                      : side.own)
          .push_back(&piece);
    }
  }

  static bool is_verb(const Piece& piece) { return piece.word.spare_verb != 0 || piece.reverses; }

  // A word may be left out, but not give way to another.
  void promote_spares() {
    const auto replaced = [&](const Side& side, const Side& other) {
      Pieces found;
      for (const Piece* piece : side.spare) {
        const auto takes_its_place = [&](const Piece& spare, const Piece& rival) {
          const bool undoes = (spare.reverses || rival.reverses) && is_verb(spare) && is_verb(rival);
          // "Don't skip the tests" is "run the tests".
          const bool cancels =
              spare.stance == Stance::negative ? spare.reverses : rival.reverses && rival.stance == Stance::negative;
          return spare.slot == rival.slot && !(undoes && (is_flipped() || cancels));
        };
        const auto is_of_its_sort = [&](const Piece& spare, const Piece& rival) {
          return is_verb(spare) == is_verb(rival) && takes_its_place(spare, rival);
        };
        const auto is_in_its_clause = [&](const Piece& spare, const Piece& rival) {
          return takes_its_place(spare, rival) && (shared_.empty() || shares_clause(other, rival));
        };
        if (any_two({piece}, other.spare, is_of_its_sort) ||
            (side.own.empty() && any_two({piece}, other.own, is_in_its_clause))) {
          found.push_back(piece);
        }
      }
      return found;
    };
    const Pieces of_ours = replaced(ours_, theirs_);
    const Pieces of_theirs = replaced(theirs_, ours_);
    ours_.own.insert(ours_.own.end(), of_ours.begin(), of_ours.end());
    theirs_.own.insert(theirs_.own.end(), of_theirs.begin(), of_theirs.end());
    std::ranges::sort(ours_.own);
    std::ranges::sort(theirs_.own);
  }

  bool is_flipped(const Piece& piece) const {
    const Piece& partner = *ours_.partner_of(piece);
    // "Unless it is green" and "when it is green".
    const bool was_occasion =
        piece.is_exception != partner.is_exception && (piece.stance == Stance::open || partner.stance == Stance::open);
    return was_occasion ? ours_.forbids() == theirs_.forbids() : are_opposed(piece.stance, partner.stance);
  }
  bool is_flipped() const {
    return std::ranges::any_of(shared_, [&](const Piece* piece) { return is_flipped(*piece); });
  }

  // Two pieces have changed places: "from A to B", "A before B", "tabs for Go and spaces for C".
  bool is_swapped() const {
    return any_two(shared_, shared_, [&](const Piece& first, const Piece& second) {
      const Piece& one = *ours_.partner_of(first);
      const Piece& two = *ours_.partner_of(second);
      if (&first >= &second || first.text == second.text) return false;
      if (first.slot != second.slot) return first.slot == two.slot && second.slot == one.slot;
      if (&one < &two || first.stance != second.stance) return false;
      if (ours_.has.then && theirs_.has.then && first.clause != second.clause) return true;
      return std::any_of(&first + 1, &second, [&](const Piece& between) {
        const Piece* partner = ours_.partner_of(between);
        return partner > &two && partner < &one && between.slot != first.slot &&
               &first - ours_.pieces.data() == &two - theirs_.pieces.data() && one.slot == two.slot &&
               one.slot == first.slot;
      });
    });
  }

  bool is_turned_round() const {
    return std::ranges::any_of(shared_, [&](const Piece* piece) {
      const auto [lower, upper] = std::minmax(piece->slot, ours_.partner_of(*piece)->slot);
      return lower == Slot::source && upper == Slot::goal;
    });
  }

  // The small word that one has and the other lacks.
  std::string_view qualifier_changed() const {
    const Qualifiers& ours = ours_.has;
    const Qualifiers& theirs = theirs_.has;
    if (ours.may != theirs.may) return "may against must";
    if (ours.needless != theirs.needless && ours_.forbids() && theirs_.forbids()) return "need not against must not";
    if (ours.only && !theirs.only && !theirs_.has_proviso() && !theirs_.forbids()) return "only";
    if (ours.some != theirs.some) return "some against all";
    if (ours.either != theirs.either && !ours_.forbids() && theirs_.asides.empty()) return "or against and";
    if (ours.but != theirs.but && !(ours.but ? ours_ : theirs_).asides.empty()) return "a reservation";
    return {};
  }

  // What one forbids, the other forbids too, or names as the subject or the occasion of what it does.
  bool forbid_alike() const {
    return ours_.forbids() == theirs_.forbids() || ours_.has_proviso() || theirs_.has_proviso() ||
           std::ranges::none_of(shared_, [&](const Piece* piece) {
             return piece->stance == Stance::negative || ours_.partner_of(*piece)->stance == Stance::negative;
           });
  }

  Alignment of_same_pieces() const {
    if (is_flipped()) {
      // "Push hotfixes" keeps to "never push, except hotfixes".
      const bool meets_proviso =
          ours_.has_proviso() != theirs_.has_proviso() && std::ranges::any_of(shared_, [&](const Piece* piece) {
            return piece->stance == Stance::positive && ours_.partner_of(*piece)->stance == Stance::positive &&
                   (ours_.has_proviso() ? ours_ : theirs_).pieces.front().stance == Stance::negative;
          });
      const bool is_chance = shared_.size() == 1 && !shared_.front()->is_name && shared_.front()->families.empty() &&
                             shared_.front()->slot != Slot::chosen && !theirs_.asides.empty();
      if (meets_proviso || is_chance) return {};
      return {Tie::opposes, "negated"};
    }
    if (is_swapped()) return {Tie::opposes, "the other way round"};
    if (!forbid_alike()) return {};
    if (!ours_.exceptions.empty() && theirs_.has_proviso() && ours_.claim.is_cjk != theirs_.claim.is_cjk) return {};
    if (!ours_.exceptions.empty()) return {theirs_.has_proviso() ? Tie::differs : Tie::opposes, "a new exception"};
    if (!theirs_.exceptions.empty()) {
      return ours_.has.occasion && !theirs_.has.occasion ? Alignment()
                                                         : Alignment{Tie::differs, "without its exception"};
    }
    if (is_turned_round()) return {Tie::differs, "from against to"};
    if (const auto why = qualifier_changed(); !why.empty()) {
      return {ours_.has.may != theirs_.has.may ? Tie::opposes : Tie::differs, std::string(why)};
    }
    const bool only_contrasts = std::ranges::all_of(ours_.asides, [&](const Piece* aside) {
      return aside->stance == Stance::negative &&
             any_two({aside}, shared_, [](const Piece& a, const Piece& b) { return share_family(a, b, false); });
    });
    return {only_contrasts && (ours_.has.only || !theirs_.has.only || ours_.forbids()) ? std::optional(Tie::repeats)
                                                                                       : std::nullopt};
  }

  static bool fills_one_slot(const Pieces& pieces) {
    const size_t widest =
        static_cast<unsigned char>(pieces.front()->written.front()) >= 0x80 ? 2 * widest_slot : widest_slot;
    return pieces.size() <= widest && std::ranges::all_of(pieces, [&](const Piece* piece) {
             return piece->phrase == pieces.front()->phrase && piece->stance == pieces.front()->stance;
           });
  }

  bool are_scopes() const {
    return any_two(ours_.own, theirs_.own, [](const Piece& a, const Piece& b) { return share_family(a, b, true); });
  }

  Tie tie_of_numbers(const Piece& ours, const Piece& theirs) const {
    if (ours.unit != theirs.unit && !ours.unit.empty() && !theirs.unit.empty()) return Tie::none;
    if (!ours.unit.empty() || !theirs.unit.empty()) return Tie::opposes;
    if (&ours != ours_.pieces.data() && (&ours - 1)->word.is_numbered) return Tie::none;
    const bool is_finer = ours.text.starts_with(theirs.text + ".") || theirs.text.starts_with(ours.text + ".");
    // Bans add up, unless the number is a limit.
    return is_finer || is_setting(ours.slot) || ours.stance == Stance::negative ? Tie::differs : Tie::opposes;
  }

  // An English order starts with its verb: the "logging" of "add logging" is none.
  static bool has_verb(const Side& side, bool WordClass::* kind) {
    const int clause = side.own.front()->clause;
    if (!side.claim.is_cjk) return std::ranges::find(side.pieces, clause, &Piece::clause)->word.*kind;
    return side.any([&](const Piece& piece) { return piece.word.*kind; });
  }

  // What is "in English" may be "in full sentences" too, and only another language changes it.
  static bool adds_to_language(const Piece& piece, const Side& other) {
    const std::string language = index::Vocabulary::term_of("language");
    const auto is_of_languages = [&](const Family* family) { return family->uses == Strings{language}; };
    return std::ranges::any_of(piece.families, is_of_languages) && !other.claim.has(language) &&
           !has_any(other.own, &Piece::is_name);
  }

  // "In", "on" and "to" name either the one place of a thing, or one of the places where a rule holds.
  Tie tie_of_places(bool are_rivals) const {
    const auto is_chosen = [](const Piece& piece) { return piece.slot == Slot::chosen; };
    if (ours_.any(is_chosen) || theirs_.any(is_chosen)) return Tie::none;
    const bool places =
        ours_.has.copula || has_verb(ours_, &WordClass::is_placing) || has_verb(theirs_, &WordClass::is_placing);
    if (!places && has_verb(ours_, &WordClass::is_adding)) return Tie::none;
    if (are_scopes()) return !places ? Tie::none : are_rivals ? Tie::opposes : Tie::differs;
    const Piece& ours = *ours_.own.back();
    const Piece& theirs = *theirs_.own.back();
    if (!are_rivals && (adds_to_language(ours, theirs_) || adds_to_language(theirs, ours_))) return Tie::none;
    // "In TypeScript" and "in the AAA style" are values of two kinds.
    const bool is_one_listed = ours.families.empty() != theirs.families.empty();
    const bool are_of_two_kinds = ours.is_name != theirs.is_name
                                      ? !ours.families.empty() || !theirs.families.empty()
                                      : is_one_listed && ours_.spare.size() != theirs_.spare.size();
    return places && (are_rivals || !are_of_two_kinds) ? Tie::opposes : Tie::differs;
  }

  Tie tie_of_choices(bool are_names) const {
    const Piece& ours = *ours_.own.back();
    const Piece& theirs = *theirs_.own.back();
    const bool has_purpose = std::ranges::any_of(shared_, [&](const Piece* piece) {
      return piece->slot == Slot::topic || piece->slot == Slot::goal || piece->slot == Slot::means;
    });
    // The lists know both, and as tools for different ends.
    if (!ours.families.empty() && !theirs.families.empty() && ours.is_name && theirs.is_name &&
        !ours_.shares_phrase(ours)) {
      return has_purpose ? Tie::differs : Tie::none;
    }
    if (ours_.shares_phrase(ours) && theirs_.shares_phrase(theirs)) {
      const bool qualifies = &ours != &ours_.pieces.back() && (&ours + 1)->phrase == ours.phrase;
      if (!qualifies && !has_purpose) return Tie::none;
      return are_names || has_purpose ? Tie::opposes : Tie::differs;
    }
    if (!has_purpose) return Tie::none;
    return are_names || (!ours.is_listed && !theirs.is_listed) ? Tie::opposes : Tie::differs;
  }

  // Whether the slot in which the two differ takes one value.
  Tie tie_of_slot() const {
    const Pieces& ours = ours_.own;
    const Pieces& theirs = theirs_.own;
    const Slot slot = ours.front()->slot;
    const bool is_single = ours.size() == 1 && theirs.size() == 1;
    if (is_single && ours.front()->is_number && theirs.front()->is_number)
      return tie_of_numbers(*ours.front(), *theirs.front());
    const bool forbids = ours.front()->stance == Stance::negative;
    if (is_setting(slot)) return Tie::none;
    if (is_single && !forbids && ours.front()->text == theirs.front()->text) return Tie::differs;  // spelt otherwise
    if (is_single && are_opposites(*ours.front(), *theirs.front()))
      return ours_.forbids() ? Tie::differs : Tie::opposes;
    // Bans add up, and so do permissions.
    if (forbids || ours.front()->stance == Stance::open || (ours_.has.may && theirs_.has.may)) return Tie::none;
    const bool are_rivals =
        any_two(ours, theirs, [](const Piece& a, const Piece& b) { return share_family(a, b, false); });
    const bool are_names = has_any(ours, &Piece::is_name) && has_any(theirs, &Piece::is_name);
    if (slot == Slot::place || slot == Slot::goal) return tie_of_places(are_rivals);
    if (are_rivals)
      return slot == Slot::plain && (are_scopes() || has_verb(ours_, &WordClass::is_adding)) ? Tie::none : Tie::opposes;
    switch (slot) {
      case Slot::source:
        return Tie::opposes;
      case Slot::chosen:
        return tie_of_choices(are_names);
      case Slot::value:
      case Slot::means:
        if (!are_names && ours.size() != theirs.size()) return slot == Slot::means ? Tie::differs : Tie::none;
        if (slot == Slot::means && is_single && !ours.front()->is_listed && !theirs.front()->is_listed)
          return Tie::opposes;
        return are_names || ours_.shares_phrase(*ours.front()) ? Tie::opposes : Tie::differs;
      case Slot::quality:
        return are_names ? Tie::opposes : Tie::none;
      default:
        // "Only the affected tests" are not "all the slow tests".
        return ours_.has.only && !theirs_.has.only && ours_.shares_phrase(*ours.front()) ? Tie::differs : Tie::none;
    }
  }

  Alignment of_one_slot() const {
    const Pieces& ours = ours_.own;
    const Pieces& theirs = theirs_.own;
    if (!fills_one_slot(ours) || !fills_one_slot(theirs) || is_flipped() || !forbid_alike() ||
        are_opposed(ours.front()->stance, theirs.front()->stance)) {
      return {};
    }
    const bool is_single = ours.size() == 1 && theirs.size() == 1;
    const bool exclude_each_other = any_two(ours, theirs, [](const Piece& a, const Piece& b) {
      return share_family(a, b, false) || are_opposites(a, b) || (a.is_number && b.is_number);
    });
    if (is_single && are_opposites(*ours.front(), *theirs.front()) && is_swapped()) return {Tie::repeats};
    const bool are_kin = any_two(ours, theirs, [](const Piece& a, const Piece& b) {
      return a.slot != Slot::means && !(a.is_name && b.is_name) && std::ranges::count(a.kin, b.text) > 0;
    });
    const bool is_in_place =
        ours.front()->slot == theirs.front()->slot ||
        (exclude_each_other && !are_scopes() && !is_setting(ours.front()->slot) && !is_setting(theirs.front()->slot));
    const bool is_translated = ours_.claim.is_cjk != theirs_.claim.is_cjk &&
                               !(has_any(ours, &Piece::is_listed) && has_any(theirs, &Piece::is_listed));
    if (!is_in_place || (!exclude_each_other && (shared_.empty() || are_kin || is_translated))) return {};
    if (shared_.empty() && (!is_single || ours.front()->is_number)) return {};
    const Tie tie = tie_of_slot();
    if (tie == Tie::none) {
      // Where several words differ, they may as well be a paraphrase.
      const bool is_plain =
          (is_single || ours_.claim.is_cjk || (shared_.size() >= too_many_for_chance && theirs_.asides.empty())) &&
          ours.front()->stance == theirs.front()->stance;
      const bool is_vague = ours.front()->slot == Slot::plain &&
                            (ours.front()->word.spare_verb == 0) != (theirs.front()->word.spare_verb == 0);
      const bool is_clipped = ours_.claim.is_cjk && (contains(spelling_of(ours), spelling_of(theirs)) ||
                                                     contains(spelling_of(theirs), spelling_of(ours)));
      const bool is_apart = theirs.front()->stance != Stance::open && !shares_clause(theirs_, *theirs.front());
      return {is_plain && !is_vague && !is_clipped && !is_apart && !theirs_.claim.is_entry ? std::optional(tie)
                                                                                           : std::nullopt};
    }
    const std::string why = fmt::format("{} against {}", spelling_of(ours), spelling_of(theirs));
    // Several words on each side may hide a second difference: "the read timeout is 5", "the connect timeout is 30".
    const auto words = [](const Pieces& pieces) { return std::ranges::count(pieces, false, &Piece::is_number); };
    if (exclude_each_other && (words(ours) > 1 || words(theirs) > 1)) return {std::nullopt, why};
    return {tie, why};
  }

  // "Never push" is news beside "never push to main".
  bool is_wider_ban() const {
    return ours_.own.empty() && !theirs_.own.empty() && !shared_.empty() && fills_one_slot(theirs_.own) &&
           theirs_.own.front()->stance == Stance::negative && ours_.forbids() && !theirs_.has.either && !is_flipped() &&
           ours_.asides.empty() && ours_.exceptions.empty() &&
           theirs_.pieces.front().clause == theirs_.pieces.back().clause && !ours_.has.only;
  }

  // "Run the tests and the linter" is news beside "run the tests".
  bool adds_an_item() const {
    return theirs_.own.empty() && theirs_.asides.empty() && ours_.own.size() <= 2 && !shared_.empty() &&
           has_any(ours_.own, &Piece::is_joined) && !is_flipped() && ours_.exceptions.empty();
  }

  // "At least 8" and "at most 64".
  bool sets_other_bound() const {
    const auto are_bounds = [](const Piece& low, const Piece& high) {
      return low.text == index::Vocabulary::term_of("minimum") && are_opposites(low, high);
    };
    const auto least = [](const Pieces& pieces) {
      const auto number = std::ranges::find_if(pieces, &Piece::is_number);
      return number == pieces.end() ? std::nullopt : parse_number((*number)->text);
    };
    const auto fits = [&](const Side& low, const Side& high) {
      return least(low.own) && least(low.own) < least(high.own) &&
             (any_two(low.own, high.own, are_bounds) || any_two(low.own, high.spare, are_bounds));
    };
    return fits(ours_, theirs_) || fits(theirs_, ours_);
  }

  // A word or two in common is chance, unless they are most of a clause on both sides.
  bool shares_frame() const {
    if (std::max(ours_.pieces.size(), theirs_.pieces.size()) <= 2) return true;
    const auto is_met = [](const Side& side, const Piece& piece, const Side& other) {
      return side.partner_of(piece) != nullptr || other.claim.credit_for(piece.text) > 0 ||
             other.claim.is_kin_of(piece.text) ||
             other.any([&](const Piece& rival) { return share_family(piece, rival, false); });
    };
    // The share that is met of the best clause, or of the whole.
    const auto count = [&](const Side& side, const Side& other, std::optional<int> clause) {
      std::pair<int, int> found;
      for (const auto& piece : side.pieces) {
        if (piece.word.spare_verb != 0 || piece.is_reason || piece.clause != clause.value_or(piece.clause)) continue;
        if (is_met(side, piece, other)) {
          ++found.first;
        } else if (!piece.word.is_spare_noun) {
          ++found.second;
        }
      }
      return found;
    };
    const auto [met, unmet] = count(ours_, theirs_, std::nullopt);
    std::pair<int, int> best;
    for (const auto& piece : theirs_.pieces) {
      if (const auto each = count(theirs_, ours_, piece.clause);
          std::pair(each.first, -each.second) > std::pair(best.first, -best.second))
        best = each;
    }
    // Han counts by the character, so a word that is not met counts twice.
    return met >= 2 && (ours_.claim.is_cjk ? 2 * met : met) > unmet && best.first >= std::max(1, best.second);
  }

  // "Never force push" and "force pushing is fine on a branch"; "…instead of throwing" and "throw exceptions".
  static bool bans_opening_of(const Side& side, const Side& other) {
    if (side.has_proviso() || other.forbids() || side.claim.is_entry || other.claim.is_entry) return false;
    const auto counts = [](const Piece& piece) { return piece.word.spare_verb == 0 && !piece.is_reason; };
    auto opening = std::ranges::find_if(other.pieces, counts);
    bool bans = false;
    for (const Piece& piece : side.pieces | std::views::filter(counts)) {
      if (piece.stance == Stance::open || piece.reverses) return false;
      if (piece.stance != Stance::negative) continue;
      if (opening == other.pieces.end() || side.partner_of(piece) != &*opening) return false;
      // A subject only names the thing.
      if (!other.has.may && (opening->stance != Stance::positive || is_setting(opening->slot))) return false;
      opening = std::ranges::find_if(opening + 1, other.pieces.end(), counts);
      bans = true;
    }
    return bans;
  }

  // "Open them as drafts" and "open them as ready for review": the longer value runs over several phrases.
  bool refills_slot(const Side& side, const Side& other) const {
    if (side.pieces.size() != 3 || other.pieces.size() <= 3 || !other.asides.empty()) return false;
    const Piece& value = side.pieces[2];
    const Piece& rival = other.pieces[2];
    return value.slot == Slot::means && rival.slot == Slot::means && !side.forbids() && !other.forbids() &&
           side.partner_of(side.pieces[1]) == &other.pieces[1] && side.partner_of(value) == nullptr &&
           (side.partner_of(side.pieces[0]) != nullptr || side.pieces[0].word.spare_verb != 0) && !side.own.empty() &&
           !other.own.empty() && !other.claim.is_kin_of(value.text);
  }

  // "Never push without asking" and "push automatically".
  bool waives_asking(const Side& side, const Side& other) const {
    static const std::string asking = index::Vocabulary::term_of("permission");
    static const std::string automatic = index::Vocabulary::term_of("automatic");
    return !shared_.empty() && other.partner_of(other.pieces.front()) != nullptr && side.claim.has(asking) &&
           !other.claim.has(asking) && !other.forbids() && other.claim.has_as(automatic, Stance::positive);
  }

  // All of the candidate is in the known statement, but for a word that has a rival there.
  bool changes_one_word() const {
    if (ours_.own.size() != 1 || shared_.size() < 2 || is_flipped() || ours_.forbids() || theirs_.claim.is_entry)
      return false;
    return any_two(ours_.own, theirs_.own, [&](const Piece& ours, const Piece& theirs) {
      if (are_opposites(ours, theirs)) return ours.slot == theirs.slot && !is_setting(ours.slot);
      const bool is_one_place = ours.slot == Slot::source || ((ours.slot == Slot::place || ours.slot == Slot::goal) &&
                                                              has_verb(ours_, &WordClass::is_placing));
      return is_one_place && takes_place_of(ours, theirs);
    });
  }

  // A sign of change between statements that do not align.
  std::string loose_change() const {
    for (const Piece* ours : ours_.own) {
      for (const Piece* theirs : theirs_.own) {
        if (ours->stance != theirs->stance || ours->is_reason) continue;
        if (are_opposites(*ours, *theirs) || takes_place_of(*ours, *theirs)) {
          return fmt::format("{} against {}", ours->written, theirs->written);
        }
      }
    }
    if (!ours_.exceptions.empty() && !theirs_.has_proviso() && !theirs_.has.only && !theirs_.has.condition)
      return "a new exception";
    if (ours_.has.may && !theirs_.has.may && !theirs_.forbids()) return "may against must";
    if (theirs_.own.empty() && ours_.has.only && !theirs_.has.only && !theirs_.forbids()) return "only";
    if (theirs_.own.empty() && ours_.has.condition && !theirs_.has.condition) return "a new condition";
    if (ours_.own.empty() && is_swapped() && (ours_.has.then || is_turned_round())) return "the other way round";
    return {};
  }

  // The candidate's one word of its own stands where the known statement, which says more, has another value.
  bool takes_place_of(const Piece& ours, const Piece& theirs) const {
    if (ours_.own.size() > 1 || ours.slot != theirs.slot || ours.stance != Stance::positive) return false;
    if (ours.slot == Slot::plain || ours.slot == Slot::quality || is_setting(ours.slot)) return false;
    if (theirs_.claim.credit_for(ours.text) > 0 || std::ranges::count(ours.kin, theirs.text) > 0) return false;
    const auto follows = [](const Side& side, const Piece& piece) {
      return &piece == side.pieces.data() ? nullptr : &piece - 1;
    };
    const Piece* before = follows(ours_, ours);
    if (before != nullptr && ours_.partner_of(*before) != nullptr &&
        ours_.partner_of(*before) == follows(theirs_, theirs))
      return true;
    return &ours != &ours_.pieces.back() && (&ours + 1)->phrase == ours.phrase &&
           ours_.partner_of(*(&ours + 1)) == &theirs + 1;
  }

  Side ours_;
  Side theirs_;
  Pieces shared_;  // ours that have a partner, spare verbs aside
};

}  // namespace

Alignment align(const Claim& candidate, const Claim& known) {
  return Aligner(candidate, known).result();
}

}  // namespace cm::gate
