// Judges a topic for an article or a doc against flagships, every section and the pool.
#pragma once

#include <memory>
#include <string_view>

#include "stages/gate/gate.h"
#include "text/article.h"

namespace cm::gate {

// Loads once and then answers many questions. `store` and `vocabulary` must outlive it.
//
// It reads the notes from their files, so it needs no dream. Conversations block nothing: they are what topics are
// mined from. In a match, `section` is the number that source-pull takes, `id` is the note's or the idea's, and `why`
// lists the words and figures in common.
class TopicGate {
 public:
  TopicGate(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location);
  ~TopicGate();

  Judgement check(std::string_view title, std::string_view angle);
  // The only way into the pool: stores the topic if the check allows it. Its id is idea_id() of its title.
  Judgement admit(std::string_view title, std::string_view angle);
  // Its title and opening as a topic, and each of its sections as a text.
  Judgement check_draft(const text::Article& draft);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cm::gate
