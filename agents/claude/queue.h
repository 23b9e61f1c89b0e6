// What a person types while Claude Code works goes into a queue. It usually comes back as a prompt or an attachment,
// but some versions record it nowhere else. This counts it once either way.
#pragma once

#include <string>
#include <vector>

#include "agents/conversation.h"
#include "agents/record.h"

namespace cm::agents::claude {

class PromptQueue {
 public:
  PromptQueue(Conversation& conversation, const Json& saved) : conversation_(conversation), stored_(saved.texts()) {}

  void read(const Field& operation, const Place& place);
  // A prompt turned up as a record of its own. Returns false if it is already stored from the queue.
  bool deliver(const TypedText& prompt);
  // Stores the prompts that the running turn took in without a record, or with `all` every prompt that waits.
  void flush(index::Origin origin, bool all);

  Json save() const { return stored_; }

 private:
  struct Waiting {
    Place place;
    TypedText text;
    bool left = false;
    bool absorbed = false;  // it left for the running turn, and not to start one
  };

  Conversation& conversation_;
  std::vector<Waiting> waiting_;
  Strings stored_;  // hashes of the last few that were flushed
};

}  // namespace cm::agents::claude
