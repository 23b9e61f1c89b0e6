#include "stages/gate/standing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <set>

#include "index/importance.h"
#include "stages/gate/merit.h"

namespace cm::gate {
namespace {

using index::Reason;
using index::Scope;
using index::Status;

// A project that moves to another command soon has more recent uses of that one.
constexpr Time recent_use = 14 * one_day;

// Whether `wide` applies wherever and for as long as `narrow` does.
bool reaches_as_far(const index::Memory& wide, const index::Memory& narrow) {
  const auto breadth = [](Scope scope) { return scope == Scope::workspace ? Scope::project : scope; };
  if (breadth(wide.scope) < breadth(narrow.scope)) return false;
  return wide.paths.empty() || (!narrow.paths.empty() && std::ranges::all_of(narrow.paths, [&](const auto& glob) {
           return contains(wide.paths, glob);
         }));
}

// Settles the memories of one project against each other. Each step goes through them in an order of rank.
class Court {
 public:
  Court(std::span<const Case> cases, const Circumstances& circumstances) : cases_(cases), order_(cases.size()) {
    for (const auto& known : cases) merits_.push_back(merit_of(known, circumstances));
    other_.resize(cases.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](size_t one) { return rank(one); });
  }

  void settle() {
    for (const size_t one : order_) object(one);
    for (const size_t one : order_) bar(one);
    // The weakest first, so that of two that say the same the stronger stays.
    for (const size_t one : std::views::reverse(order_)) merge(one);
    for (const size_t one : order_) hand_to_keeper(one);
    for (const size_t one : order_) retract(one);
    keep_one_command_a_purpose();
    find_rivals();
    for (const size_t one : order_) replace(one);
    for (const size_t one : order_) wait_beside(one);
  }

  const Merit& merit(size_t one) const { return merits_[one]; }
  std::optional<size_t> other(size_t one) const { return other_[one]; }

  size_t keeper_of(size_t one) const {
    while (merits_[one].reason == Reason::repeats && other_[one]) one = other_[one].value_or(one);
    return one;
  }

 private:
  const index::Memory& memory(size_t one) const { return cases_[one].memory; }
  bool is_active(size_t one) const { return merits_[one].is(Status::active); }
  bool is_live(size_t one) const { return is_active(one) || merits_[one].is(Status::pending); }
  bool is_open(size_t one) const { return is_live(one) && !cases_[one].is_foreign; }

  // Colleagues' stores must end alike, so among the team's lines one person's decision weighs no more than words.
  Backing backing(size_t one) const {
    const Backing own = is_active(one) ? merits_[one].backing : Backing::nobody;
    return memory(one).scope == Scope::team ? std::min(own, Backing::words) : own;
  }
  bool is_protected(size_t one) const { return is_active(one) && merits_[one].backing == Backing::decision; }
  bool are_both_teams(size_t one, size_t two) const {
    return memory(one).scope == Scope::team && memory(two).scope == Scope::team;
  }

  std::tuple<bool, int, Time, std::string_view> rank(size_t one) const {
    const Merit& merit = merits_[one];
    return {!cases_[one].is_foreign, -static_cast<int>(backing(one)), merit.first, memory(one).id};
  }

  bool stand_side_by_side(size_t one, size_t two) const {
    return contains(merits_[one].beside, memory(two).id) || contains(merits_[two].beside, memory(one).id);
  }

  void give(size_t one, Reason reason, std::optional<size_t> other = std::nullopt) {
    merits_[one].reason = reason;
    merits_[one].detail.clear();
    other_[one] = other;
  }

  // The best-ranked memory that `one` has a link to and that `fits`.
  template <typename Fits>
  std::optional<size_t> best_of(const std::vector<Link>& links, Fits fits) const {
    std::optional<size_t> best;
    for (const Link& link : links) {
      if (fits(link) && (!best || rank(link.other) < rank(*best))) best = link.other;
    }
    return best;
  }

  void object(size_t one) {
    const auto& objection = cases_[one].objection;
    if (!objection || !is_open(one) || is_protected(one)) return;
    // A line that a person took out waits for them whatever it says, unless it has become needless.
    if (merits_[one].barred == 0 || status_of(objection->reason) == Status::blocked) give(one, objection->reason);
  }

  // What a person put away does not come back in other words.
  void bar(size_t one) {
    const Merit& own = merits_[one];
    if (!is_open(one) || is_protected(one) || own.barred != 0) return;
    const auto found = best_of(cases_[one].links, [&](const Link& link) {
      const bool is_same = link.tie == Tie::repeats || (link.tie == Tie::resembles && !is_active(one));
      const Merit& theirs = merits_[link.other];
      return is_same && theirs.barred != 0 && theirs.barred >= own.said && !theirs.is(Status::stale) &&
             (link.tie == Tie::repeats || theirs.is(Status::forgotten)) && !stand_side_by_side(one, link.other);
    });
    if (found) give(one, merits_[*found].is(Status::forgotten) ? Reason::repeats_forgotten : Reason::repeats, found);
  }

  bool may_keep(size_t keeper, size_t copy) const {
    if (!is_live(keeper) || !reaches_as_far(memory(keeper), memory(copy))) return false;
    if (memory(copy).scope == Scope::team && memory(keeper).scope != Scope::team) return false;
    if (!is_active(copy)) return merits_[copy].barred == 0 || is_active(keeper);
    if (!is_active(keeper) || merits_[copy].pinned) return false;
    if (memory(keeper).scope > memory(copy).scope && memory(keeper).scope >= Scope::team) return true;
    if (is_protected(copy) && !are_both_teams(keeper, copy)) return merits_[keeper].pinned;
    return merits_[keeper].backing >= std::min(merits_[copy].backing, Backing::words);
  }

  void merge(size_t one) {
    const bool only_retracts = merits_[one].reason == Reason::only_retracted;
    if (!is_open(one) && !only_retracts) return;
    const auto keeper = best_of(cases_[one].links, [&](const Link& link) {
      const bool is_same = link.tie == Tie::repeats || (link.tie == Tie::resembles && only_retracts);
      return is_same && may_keep(link.other, one) && !stand_side_by_side(one, link.other);
    });
    if (keeper) give(one, Reason::repeats, keeper);
  }

  void hand_to_keeper(size_t one) {
    const size_t keeper = keeper_of(one);
    if (keeper == one) return;
    other_[one] = keeper;
    Merit& kept = merits_[keeper];
    if (cases_[keeper].is_foreign) return;
    kept.said = std::max(kept.said, merits_[one].said);
    kept.latest = std::max(kept.latest, merits_[one].latest);
    kept.retracted = std::max(kept.retracted, merits_[one].retracted);
  }

  void retract(size_t one) {
    const Merit& own = merits_[one];
    if (!is_open(one) || own.retracted == 0 || own.retracted < (is_active(one) ? own.said : own.latest)) return;
    give(one, is_protected(one) ? Reason::questioned : is_active(one) ? Reason::retracted : Reason::only_retracted);
  }

  bool is_observed_command(size_t one) const {
    return !cases_[one].purpose.empty() && std::ranges::all_of(cases_[one].sightings, [](const auto& sighting) {
      return sighting.grade == index::Grade::works || sighting.grade == index::Grade::fix;
    }) && !is_protected(one);
  }

  // A person's word on a purpose comes first, then a fix, then what is in most use of late.
  void keep_one_command_a_purpose() {
    std::map<std::string_view, std::vector<size_t>> serving;
    for (const size_t one : order_) {
      if (is_live(one) && !cases_[one].purpose.empty()) serving[cases_[one].purpose].push_back(one);
    }
    for (const auto& [purpose, members] : serving) {
      Time newest = 0;
      for (const size_t one : members) newest = std::max(newest, is_active(one) ? merits_[one].latest : 0);
      const size_t best = std::ranges::max(members, {}, [&](size_t one) {
        std::vector<index::Evidence> recent = cases_[one].sightings;
        std::erase_if(recent, [&](const auto& sighting) { return sighting.time < newest - recent_use; });
        const bool is_fix = std::ranges::count(recent, index::Grade::fix, &index::Evidence::grade) > 0;
        return std::tuple(is_active(one), !is_observed_command(one), is_fix, conversations_in(recent),
                          merits_[one].latest);
      });
      for (const size_t one : members) {
        if (one != best && is_active(best) && is_observed_command(one)) give(one, Reason::purpose_served, best);
      }
    }
  }

  // A clash is mutual, and is between the wordings that stayed.
  void find_rivals() {
    rivals_.resize(cases_.size());
    for (const size_t one : order_) {
      for (const Link& link : cases_[one].links) {
        const size_t ours = keeper_of(one);
        const size_t theirs = keeper_of(link.other);
        // Each package of a monorepo may have its own way, which overturns nothing elsewhere.
        if (link.tie == Tie::repeats || ours == theirs || memory(ours).paths != memory(theirs).paths) continue;
        const bool is_guess_for_a_line = ours != one && merits_[one].backing == Backing::nobody;
        if (is_guess_for_a_line || stand_side_by_side(ours, theirs)) continue;
        rivals_[ours].push_back({theirs, link.tie});
        rivals_[theirs].push_back({ours, link.tie});
      }
    }
  }

  // A statement that was itself replaced or forgotten later still ended the one before it. One that was undone did not.
  bool overturns(size_t newer, size_t older) const {
    const Merit& theirs = merits_[newer];
    const bool once_stood = is_active(newer) || theirs.reason == Reason::replaced ||
                            theirs.reason == Reason::forgotten || theirs.reason == Reason::deleted ||
                            theirs.reason == Reason::left_team || theirs.reason == Reason::name_deleted;
    const bool lasts_as_long = memory(newer).scope != Scope::session || memory(older).scope == Scope::session;
    if (!once_stood || !lasts_as_long || theirs.backing == Backing::nobody || cases_[newer].is_foreign) return false;
    if (is_protected(older) && !are_both_teams(newer, older)) return false;
    const Merit& ours = merits_[older];
    if (theirs.backing == Backing::outcome) return ours.backing == Backing::outcome && theirs.latest > ours.latest;
    return std::pair(theirs.said, memory(newer).id) >
           std::pair(ours.backing >= Backing::words ? ours.said : std::max(ours.latest, ours.barred), memory(older).id);
  }

  void replace(size_t one) {
    if (!is_open(one) || merits_[one].barred != 0) return;
    std::optional<size_t> successor;
    for (const Link& link : rivals_[one]) {
      if (link.tie != Tie::opposes || !overturns(link.other, one)) continue;
      const auto age = [&](size_t each) { return std::pair(merits_[each].said, memory(each).id); };
      if (!successor || age(link.other) > age(*successor)) successor = link.other;
    }
    if (successor) give(one, Reason::replaced, successor);
  }

  // Of two that may clash, the one that came later or has less behind it waits, shown beside the other.
  void wait_beside(size_t one) {
    if (!is_open(one) || merits_[one].reason == Reason::contradicts_line) return;
    const auto stays = [&](size_t two) {
      if (!is_active(two) || is_protected(one)) return false;
      return !is_active(one) || is_protected(two) || rank(two) < rank(one);
    };
    const auto rival =
        best_of(rivals_[one], [&](const Link& link) { return link.tie >= Tie::differs && stays(link.other); });
    const auto like = best_of(rivals_[one], [&](const Link& link) { return stays(link.other); });
    const auto questioner = best_of(rivals_[one], [&](const Link& link) {
      return link.tie == Tie::opposes && is_protected(one) && is_protected(link.other) &&
             !cases_[link.other].is_foreign && merits_[link.other].first > merits_[one].first;
    });
    if (rival) {
      give(one, Reason::contradicts, rival);
    } else if (like && merits_[one].barred == 0) {
      give(one, Reason::resembles, like);
    } else if (questioner) {
      give(one, Reason::questioned, questioner);
    }
  }

  std::span<const Case> cases_;
  std::vector<size_t> order_;
  std::vector<Merit> merits_;
  std::vector<std::optional<size_t>> other_;
  std::vector<std::vector<Link>> rivals_;
};

std::string explanation_of(const index::Standing& standing, const std::string& detail) {
  const index::InstructionLine& line = standing.instruction;
  const std::string place = fmt::format("{}:{}", line.file.string(), line.line);
  const std::string file = detail.empty() ? "the block" : detail;
  switch (standing.reason) {
    case Reason::written:
      return "written by hand in " + file;
    case Reason::accepted:
      return "you accepted it";
    case Reason::questioned:
      return standing.other.empty() ? "you have since taken it back" : "you have since added " + standing.other;
    case Reason::remembered:
      return "you gave it by hand";
    case Reason::shared:
      return "it is in the team file";
    case Reason::ordered:
      return "you gave it as a standing order";
    case Reason::verified:
      return "a model is sure, and its quotes are yours";
    case Reason::works:
      return "the command works";
    case Reason::trusted:
      return "an agent wrote it, and memory.trust_agents is on";
    case Reason::unsure:
      return detail.empty() ? "it may not be meant to last" : detail;
    case Reason::by_agent:
      return "an agent wrote it, and no person has said it";
    case Reason::by_script:
      return "a script's prompt said it, and no person has";
    case Reason::sensitive:
      return "it may hold a credential or a personal detail";
    case Reason::needs_review:
      return "memory.require_review is on";
    case Reason::untrusted_team:
      return "from the team file, and team.trust is off";
    case Reason::taken_out:
      return "taken out: gone from " + file;
    case Reason::undone:
      return detail.empty() ? "you restored it" : "you undid the run that changed it";
    case Reason::retracted:
      return "you have since taken it back";
    case Reason::contradicts_line:
      return "contradicts " + place;
    case Reason::contradicts:
      return "contradicts " + standing.other;
    case Reason::resembles:
      return "says nearly the same as " + (standing.other.empty() ? place : standing.other);
    case Reason::replaced:
      return standing.other.empty() ? "replaced" : "contradicted by the newer " + standing.other;
    case Reason::session_over:
      return "its session is over";
    case Reason::faded:
      return fmt::format("nothing confirmed it in {} of work", detail);
    case Reason::name_deleted:
      return detail + " was deleted on the default branch";
    case Reason::off_branch:
      return "not in this branch's team file";
    case Reason::passed_over:
      return "a guess of the rules that the model did not share";
    case Reason::rejected:
      return "rejected in review";
    case Reason::forgotten:
      return "forgotten by hand";
    case Reason::deleted:
      return "deleted by hand from " + file;
    case Reason::left_team:
      return "removed from the team file";
    case Reason::purged:
      return "purged";
    case Reason::repeats_line:
      return "already in " + place;
    case Reason::repeats:
      return "repeats " + standing.other;
    case Reason::repeats_forgotten:
      return "repeats the forgotten " + standing.other;
    case Reason::purpose_served:
      return "a command for that is named in " + (line.file.empty() ? standing.other : place);
    case Reason::only_retracted:
      return "you took it back";
  }
  return {};
}

// From 1 to 10. It decides what fills the block's budget.
int importance_of(const Case& known, const Merit& merit, std::vector<index::Evidence> support) {
  std::erase_if(support, [](const auto& sighting) { return sighting.origin != index::Origin::person; });
  constexpr std::array by_backing{2.0, 4.0, 5.5, 7.0};
  const auto conversations = static_cast<double>(std::max<std::int64_t>(1, conversations_in(support)));
  return index::score_of({{by_backing.at(static_cast<size_t>(merit.backing))},
                          {std::min(3.0, 1.5 * std::log2(conversations))},
                          {1, known.memory.category == index::Category::pitfalls},
                          {static_cast<double>(index::points_for_use(known.uses))}});
}

}  // namespace

std::vector<index::Standing> standings_of(std::span<const Case> cases, const Circumstances& circumstances) {
  Court court(cases, circumstances);
  court.settle();
  std::vector<std::vector<index::Evidence>> support(cases.size());
  for (size_t one = 0; one < cases.size(); ++one) {
    const auto& own = cases[one].sightings;
    for (const size_t holder : std::set{one, court.keeper_of(one)}) {
      support[holder].insert(support[holder].end(), own.begin(), own.end());
    }
  }
  std::vector<index::Standing> standings;
  for (size_t one = 0; one < cases.size(); ++one) {
    const Case& known = cases[one];
    const Merit& merit = court.merit(one);
    const bool is_decided = merit.backing == Backing::decision;
    index::Standing standing{.reason = merit.reason,
                             .confidence = is_decided ? 1.0 : 0.0,
                             .importance = importance_of(known, merit, support[one]),
                             .reviewed = is_decided,
                             .pinned = merit.pinned,
                             .stated = merit.latest};
    for (const auto& sighting : support[one]) standing.confidence = std::max(standing.confidence, sighting.confidence);
    if (const auto other = court.other(one)) {
      standing.other = cases[*other].memory.id;
    } else if (merit.reason == Reason::replaced) {
      standing.other = merit.detail;
    } else if (known.objection && known.objection->reason == merit.reason) {
      standing.instruction = known.objection->line;
    }
    standing.explanation = explanation_of(standing, merit.detail);
    standings.push_back(known.is_foreign ? known.memory.standing : standing);
  }
  return standings;
}

std::int64_t conversations_in(std::span<const index::Evidence> sightings) {
  std::set<std::string_view> sources;
  for (const auto& sighting : sightings) sources.insert(sighting.source);
  return std::ssize(sources);
}

}  // namespace cm::gate
