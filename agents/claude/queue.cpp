#include "agents/claude/queue.h"

#include <algorithm>

#include "base/hash.h"

namespace cm::agents::claude {
namespace {

constexpr size_t max_remembered = 16;
constexpr size_t max_waiting = 64;

// "/review now" and "!ls" are commands; "/etc/hosts is wrong" is not.
bool is_command(std::string_view text) {
  return text.starts_with('!') || (text.starts_with('/') && !contains(text.substr(1, text.find(' ')), "/"));
}

}  // namespace

void PromptQueue::read(const Field& operation, const Place& place) {
  const std::string_view action = operation["operation"].text();
  TypedText text = separate_typed(operation["content"].all_text());
  if (action == "enqueue") {
    conversation_.check_for_marker(text);
    // It still takes its place, so that removals without a text find the right prompt.
    if (is_command(text.typed) || is_client_message(text.typed)) text = {};
    if (waiting_.size() >= max_waiting) waiting_.erase(waiting_.begin());
    waiting_.push_back({place, std::move(text)});
  } else if (action == "popAll") {
    // Taken back to be edited.
    std::erase_if(waiting_, [](const Waiting& prompt) { return !prompt.left; });
  } else {
    const auto found = std::find_if(waiting_.begin(), waiting_.end(), [&](const Waiting& prompt) {
      return !prompt.left && (text.typed.empty() || prompt.text.typed == text.typed);
    });
    if (found == waiting_.end()) return;
    found->left = true;
    found->absorbed = action == "remove";
  }
}

bool PromptQueue::deliver(const TypedText& prompt) {
  // Several that waited may arrive as one prompt, a line each.
  std::erase_if(waiting_, [&](const Waiting& queued) {
    return queued.text.typed == prompt.typed ||
           (!queued.text.typed.empty() && contains("\n" + prompt.typed + "\n", "\n" + queued.text.typed + "\n"));
  });
  return stored_.empty() || std::erase(stored_, hash_hex(prompt.typed)) == 0;
}

void PromptQueue::flush(index::Origin origin, bool all) {
  for (const Waiting& prompt : waiting_) {
    if ((!all && !prompt.absorbed) || prompt.text.typed.empty()) continue;
    conversation_.typed(prompt.place, index::TurnKind::prompt, origin, prompt.text);
    if (stored_.size() >= max_remembered) stored_.erase(stored_.begin());
    stored_.push_back(hash_hex(prompt.text.typed));
  }
  std::erase_if(waiting_, [&](const Waiting& prompt) { return all || prompt.absorbed; });
}

}  // namespace cm::agents::claude
