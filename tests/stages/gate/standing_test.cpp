#include "stages/gate/standing.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>

namespace cm::gate {
namespace {

using index::Deed;
using index::Grade;
using index::Origin;

constexpr Time today = 1000 * one_day;
constexpr Circumstances usual{.now = today, .newest_conversation = today};

Time hour(int number) {
  return today - 10 * one_day + number * one_hour;
}

index::Evidence seen(Grade grade, int at = 1, Origin origin = Origin::person, std::string source = "one") {
  return {.source = std::move(source), .origin = origin, .time = hour(at), .grade = grade};
}

index::Decision did(Deed deed, int at, Strings beside = {}) {
  return {.deed = deed, .time = hour(at), .beside = std::move(beside)};
}

// "ordered, contradicts a": the reason of each case, which are named a, b, c…
std::string outcome(std::vector<Case> cases, const Circumstances& circumstances = usual) {
  for (size_t one = 0; one < cases.size(); ++one) cases[one].memory.id = std::string(1, static_cast<char>('a' + one));
  Strings parts;
  for (const auto& standing : standings_of(cases, circumstances)) {
    parts.emplace_back(trim(fmt::format("{} {}", name_of(standing.reason), standing.other)));
  }
  return join(parts, ", ");
}

TEST(Standing, WhoMayPublish) {
  const auto observed = [](Grade grade, const char* source) { return seen(grade, 1, Origin::observed, source); };
  const std::vector<std::pair<std::string, Case>> table{
      {"ordered", {.sightings = {seen(Grade::order)}}},
      {"verified", {.sightings = {seen(Grade::sure)}}},
      {"remembered", {.sightings = {seen(Grade::given)}}},
      {"unsure", {.sightings = {seen(Grade::guess), seen(Grade::guess, 2, Origin::person, "two")}}},
      {"unsure", {.sightings = {seen(Grade::likely), seen(Grade::likely, 2, Origin::person, "two")}}},
      {"by_script", {.sightings = {seen(Grade::order, 1, Origin::script), seen(Grade::sure, 2, Origin::script)}}},
      {"by_agent", {.sightings = {seen(Grade::noted, 1, Origin::agent)}}},
      {"unsure", {.sightings = {observed(Grade::order, "commit")}}},
      {"unsure", {.sightings = {observed(Grade::works, "one")}}},
      {"works", {.sightings = {observed(Grade::works, "one"), observed(Grade::works, "one")}}},
      {"unsure", {.sightings = {observed(Grade::fix, "one"), observed(Grade::fix, "one")}}},
      {"works", {.sightings = {observed(Grade::fix, "one"), observed(Grade::fix, "two")}}},
      {"sensitive", {.sightings = {seen(Grade::sure)}, .is_sensitive = true}},
      {"accepted", {.sightings = {seen(Grade::guess)}, .decisions = {did(Deed::accept, 2)}, .is_sensitive = true}},
      {"rejected", {.sightings = {seen(Grade::order), seen(Grade::guess, 3)}, .decisions = {did(Deed::reject, 2)}}},
      {"ordered", {.sightings = {seen(Grade::order, 3)}, .decisions = {did(Deed::reject, 2)}}},
      {"undone", {.sightings = {seen(Grade::order)}, .decisions = {did(Deed::undo, 2)}}},
      {"retracted", {.sightings = {seen(Grade::order), seen(Grade::retraction, 2)}}},
      {"ordered", {.sightings = {seen(Grade::retraction), seen(Grade::order, 2)}}},
      {"only_retracted", {.sightings = {seen(Grade::retraction)}}},
      {"questioned", {.sightings = {seen(Grade::retraction, 3)}, .decisions = {did(Deed::accept, 2)}}},
      {"repeats_line", {.sightings = {seen(Grade::order)}, .objection = Objection{}}},
      {"accepted", {.sightings = {seen(Grade::order)}, .decisions = {did(Deed::accept, 2)}, .objection = Objection{}}},
      {"passed_over", {}},
  };
  for (const auto& [expected, known] : table) EXPECT_EQ(outcome({known}), expected);
}

TEST(Standing, AnOlderAndANewerStatement) {
  const Case order{.sightings = {seen(Grade::order)}};
  const Case accepted{.sightings = {seen(Grade::guess)}, .decisions = {did(Deed::accept, 2)}};
  const Case guess{.sightings = {seen(Grade::guess)}};
  const Case rejected{.sightings = {seen(Grade::guess)}, .decisions = {did(Deed::reject, 2)}};
  const auto later = [](Grade grade, Tie tie, std::vector<index::Decision> decisions = {}) {
    return Case{.sightings = {seen(grade, 5)}, .decisions = std::move(decisions), .links = {{0, tie}}};
  };
  const std::vector<std::tuple<std::string, Case, Case>> table{
      {"ordered, repeats a", order, later(Grade::order, Tie::repeats)},
      {"ordered, resembles a", order, later(Grade::order, Tie::resembles)},
      {"ordered, contradicts a", order, later(Grade::order, Tie::differs)},
      {"replaced b, ordered", order, later(Grade::order, Tie::opposes)},
      {"ordered, contradicts a", order, later(Grade::guess, Tie::opposes)},
      {"accepted, contradicts a", accepted, later(Grade::order, Tie::opposes)},
      {"unsure, ordered", Case{.sightings = {seen(Grade::guess)}}, Case{.sightings = {seen(Grade::order, 5)}}},
      {"resembles b, ordered", guess, later(Grade::order, Tie::resembles)},
      {"rejected, repeats_forgotten a", rejected, later(Grade::guess, Tie::resembles)},
      {"rejected, ordered", rejected, later(Grade::order, Tie::repeats)},
      {"replaced b, forgotten", order, later(Grade::order, Tie::opposes, {did(Deed::forget, 6)})},
      {"ordered, contradicts a", order, later(Grade::order, Tie::opposes, {did(Deed::undo, 6)})},
      {"ordered, accepted", order, later(Grade::guess, Tie::opposes, {did(Deed::accept, 6, {"a"})})},
      {"questioned b, written", accepted, later(Grade::given, Tie::opposes, {did(Deed::write, 6)})},
  };
  for (const auto& [expected, older, newer] : table) EXPECT_EQ(outcome({older, newer}), expected);
}

std::vector<Case> random_cases(std::mt19937& chance) {
  const auto below = [&](size_t end) { return chance() % end; };
  std::vector<Case> cases(2 + below(6));
  for (size_t one = 0; one < cases.size(); ++one) {
    Case& known = cases[one];
    known.memory.id = std::to_string(one);
    for (size_t count = 1 + below(3); count > 0; --count) {
      const auto grade = static_cast<Grade>(below(names_of(Grade{}).size()));
      known.sightings.push_back(seen(grade, static_cast<int>(below(6)), Origin::person, std::to_string(below(3))));
    }
    if (below(3) == 0)
      known.decisions = {did(static_cast<Deed>(below(names_of(Deed{}).size())), static_cast<int>(below(8)))};
    if (below(4) == 0) known.purpose = "tests";
    for (size_t two = 0; two < cases.size(); ++two) {
      if (two != one && below(4) == 0) known.links.push_back({two, static_cast<Tie>(1 + below(4))});
    }
  }
  return cases;
}

std::map<std::string, index::Standing> by_id(const std::vector<Case>& cases) {
  std::map<std::string, index::Standing> found;
  const std::vector<index::Standing> standings = standings_of(cases, usual);
  for (size_t one = 0; one < cases.size(); ++one) found[cases[one].memory.id] = standings[one];
  return found;
}

TEST(Standing, OrderDoesNotMatterAndNoClashIsPublishedUnasked) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 chance(seed);
    const std::vector<Case> cases = random_cases(chance);
    std::vector<size_t> place(cases.size());
    std::iota(place.begin(), place.end(), 0);
    std::ranges::shuffle(place, chance);
    std::vector<Case> shuffled(cases.size());
    for (size_t one = 0; one < cases.size(); ++one) {
      Case& moved = shuffled[place[one]] = cases[one];
      for (auto& link : moved.links) link.other = place[link.other];
      std::ranges::shuffle(moved.links, chance);
      std::ranges::shuffle(moved.sightings, chance);
    }
    auto first = by_id(cases);
    auto second = by_id(shuffled);
    for (const auto& known : cases) {
      const index::Standing& standing = first[known.memory.id];
      ASSERT_EQ(standing.explanation, second[known.memory.id].explanation) << seed;
      for (const Link& link : known.links) {
        const index::Standing& other = first[cases[link.other].memory.id];
        const bool both_stand = standing.status() == index::Status::active && other.status() == index::Status::active;
        ASSERT_TRUE(link.tie < Tie::differs || !both_stand || (standing.reviewed && other.reviewed)) << seed;
      }
    }
  }
}

}  // namespace
}  // namespace cm::gate
