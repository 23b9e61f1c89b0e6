// Replays a user's history in time order, to show what a published block would have saved them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "index/projects.h"

namespace cm::night {

// A person said again what the block of that day already held.
struct Repeat {
  Path project;
  std::string id;  // of the rule
  std::string value;
  index::Evidence first;
  index::Evidence again;
  bool is_correction = false;  // they stopped or corrected the agent to say it
  int block_tokens = 0;        // of the whole block, in that conversation
};

struct Friction {
  int conversations = 0;
  int corrections = 0;  // turns in which a person stated the rule
  int failures = 0;     // failed or refused commands that the rule advises against
};

struct RuleRecord {
  Path project;
  std::string id;
  std::string key;
  std::string value;
  Time published = 0;  // in the replay
  int tokens = 0;      // of its line
  Friction before;
  Friction after;
};

struct Backtest {
  std::string nothing_found;  // where we looked, if there is no history
  int projects = 0;
  int conversations = 0;
  int conversations_with_block = 0;
  std::int64_t turns = 0;         // that a person typed
  std::int64_t total_tokens = 0;  // of the blocks of all conversations together
  int already_written = 0;        // rules left out because today's instruction files state them
  std::vector<Repeat> repeats;    // oldest first
  std::vector<RuleRecord> rules;  // those with the most friction after publishing first

  int mean_block_tokens() const;
};

// Of the project of one folder, or of all. It works on a private copy of the store, and changes nothing.
Backtest backtest(const std::optional<Path>& folder, const std::function<void(std::string_view)>& on_progress = {});

// Each has a `kind`: "repeat", "rule" or "summary".
Json to_json(const Repeat& repeat);
Json to_json(const RuleRecord& rule);
Json summary_json(const Backtest& result);
// The summary, with `repeats` and `rules` as lists.
Json to_json(const Backtest& result);

}  // namespace cm::night
