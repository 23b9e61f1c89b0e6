// CPU time to load 10,000 memories into the gate and to check a statement against them.
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <random>

#include "base/error.h"
#include "stages/gate/collection.h"
#include "text/phrases.h"

namespace {

constexpr size_t memory_count = 10'000;
constexpr size_t check_count = 2'000;

double cpu_milliseconds() {
  return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

// Rules of about ten words. A few words are frequent and most are rare, as in real text.
cm::Strings make_statements(size_t count) {
  cm::Strings words;
  for (const auto* list :
       {"data/vocabulary/synonyms.txt", "data/vocabulary/concepts.txt", "data/vocabulary/tools.txt"}) {
    for (const auto& group : cm::text::word_groups(list)) words.push_back(group.name);
  }
  std::vector<double> weights(words.size());
  for (size_t rank = 0; rank < weights.size(); ++rank) weights[rank] = 1.0 / static_cast<double>(rank + 10);
  std::mt19937 random(count);
  std::discrete_distribution<size_t> pick(weights.begin(), weights.end());
  const auto word = [&] { return words[pick(random)]; };
  cm::Strings statements;
  while (statements.size() < count) {
    statements.push_back(fmt::format("{} {} the {} {} in src/part{} with {} {}.",
                                     random() % 3 == 0 ? "Never" : "Always", word(), word(), word(), random() % 500,
                                     word(), word()));
  }
  return statements;
}

void measure() {
  const cm::Strings statements = make_statements(memory_count + check_count);
  cm::index::Store store(cm::index::Access::read);
  const double start = cpu_milliseconds();
  const cm::index::Vocabulary vocabulary(store.db());
  const cm::gate::ClaimReader reader(vocabulary);
  const double ready = cpu_milliseconds();
  cm::gate::Collection memories(reader, cm::gate::Against::memory);
  for (const auto& text : std::span(statements).first(memory_count)) {
    memories.add({.match = {.kind = cm::gate::MatchKind::memory, .text = text}});
  }
  fmt::print("word lists: {:.1f} ms\n{} memories loaded: {:.0f} ms\n", ready - start, memory_count,
             cpu_milliseconds() - ready);

  std::vector<double> times;
  size_t stopped = 0;
  for (const auto& text : std::span(statements).last(check_count)) {
    const double before = cpu_milliseconds();
    if (!cm::gate::judgement_of(memories.matches(reader.read(text))).allows()) ++stopped;
    times.push_back(cpu_milliseconds() - before);
  }
  std::ranges::sort(times);
  fmt::print("one check: median {:.2f} ms, 95th percentile {:.2f} ms ({} of {} stopped)\n", times[check_count / 2],
             times[check_count * 95 / 100], stopped, check_count);
}

}  // namespace

int main() {
  try {
    measure();
    return 0;
  } catch (const std::exception& error) {
    cm::warn(error.what());
    return 2;
  }
}
