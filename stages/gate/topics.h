// Judges a topic for an article, a doc or a skill against flagships, every section and the pool.
#pragma once

#include <memory>
#include <string_view>

#include "stages/gate/gate.h"

namespace cm {

// Loads once and then answers many questions. `store` and `vocabulary` must outlive it.
class TopicGate {
 public:
  TopicGate(Store& store, const Vocabulary& vocabulary, const Location& location);
  ~TopicGate();

  Judgement check(std::string_view title, std::string_view angle);
  // The only way into the pool: stores the topic if the check allows it.
  Judgement admit(std::string_view title, std::string_view angle);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cm
