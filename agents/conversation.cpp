#include "agents/conversation.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "agents/excerpt.h"
#include "base/hash.h"
#include "text/redact.h"
#include "text/sensitive.h"

namespace cm::agents {
namespace {

constexpr size_t max_open_calls = 200;
constexpr size_t max_secrets = 50;
constexpr size_t max_marks = 200;

std::string mark_name(std::string_view name) {
  return hash_hex(name, 10);
}

}  // namespace

Json to_json(const Place& place) {
  return Json::object({{"line", place.line}, {"time", place.time}, {"key", place.key}});
}

Place place_from_json(const Json& json) {
  return {json["line"].integer(), json["time"].integer(), json["key"].text()};
}

std::int64_t fingerprint_of(std::string_view key, index::TurnKind kind, std::string_view text) {
  return static_cast<std::int64_t>(hash64(fmt::format("{}\n{}\n{}", key, name_of(kind), hash64(text))));
}

void Conversation::set_folder(std::string_view folder) {
  if (folder.empty() || folder == folder_) return;
  folder_ = folder;
  if (head.cwd.empty()) head.cwd = folder;
  in_excluded_folder_ = rules_ != nullptr && rules_->excludes(folder_);
}

void Conversation::hide_known_secrets(std::string& text) const {
  for (const auto& secret : secrets_) {
    if (contains(text, secret)) text = replace_all(text, secret, text::redacted_mark);
  }
}

void Conversation::add(const Place& place, index::Turn turn) {
  withheld_ = withheld_ || (in_excluded_folder_ && turn.is_typed());
  if (in_excluded_folder_ || closed_ || off_the_record_) return;
  if (folders.empty() || (folders.rbegin()->first < place.line && folders.rbegin()->second.native() != folder_))
    folders[place.line] = folder_;
  turn.fingerprint = fingerprint_of(place.key, turn.kind, turn.text);
  hide_known_secrets(turn.text);
  hide_known_secrets(turn.detail);
  turn.line = place.line;
  turn.time = place.time;
  kept_bytes_ += sizeof turn + turn.text.size() + turn.detail.size();
  turns_.push_back(std::move(turn));
}

void Conversation::check_for_marker(const TypedText& text) {
  if (rules_ == nullptr) return;
  if (rules_->has_marker(text.typed) || rules_->has_marker(text.around)) {
    private_ = private_ || rules_->has_own_marker(text.typed) || rules_->has_own_marker(text.around);
    closed_ = true;
    turns_.clear();
    open_calls_.clear();
  }
  if (!prompted_ && (index::holds_marker(text.typed, index::own_run_marker) ||
                     index::holds_marker(text.pasted, index::own_run_marker)))
    private_ = true;
}

void Conversation::typed(const Place& place, index::TurnKind kind, index::Origin origin, const TypedText& text) {
  if (rules_ == nullptr) return;
  if (origin == index::Origin::agent) {
    if (!text.typed.empty())
      add(place, {.kind = index::TurnKind::brief, .origin = origin, .text = brief_excerpt(text.typed)});
    return;
  }
  check_for_marker(text);
  prompted_ = true;
  off_the_record_ = false;
  if (text::asks_not_to_be_kept(text.typed) && !text::takes_back_last_message(text.typed)) {
    add(place, {.kind = kind, .origin = origin, .text = "…"});
    off_the_record_ = true;
    return;
  }
  index::Turn turn{
      .kind = kind, .origin = origin, .text = typed_excerpt(text.typed), .detail = context_excerpt(text.pasted)};
  if (contains(turn.text, text::redacted_mark)) {
    for (auto& secret : text::secrets_in(text.typed)) {
      if (secrets_.size() < max_secrets && !contains(secrets_, secret)) secrets_.push_back(std::move(secret));
    }
  }
  if (!turn.text.empty() || !turn.detail.empty()) add(place, std::move(turn));
}

void Conversation::prompt(const Place& place, index::Origin origin, const TypedText& text) {
  if (!is_client_message(text.typed)) typed(place, index::TurnKind::prompt, origin, text);
}

void Conversation::attribute_last_prompt(index::Origin origin) {
  if (!turns_.empty() && turns_.back().kind == index::TurnKind::prompt) turns_.back().origin = origin;
}

void Conversation::mark(std::string_view name, std::int64_t line) {
  if (marks_.size() >= max_marks) marks_.erase(marks_.begin());
  marks_.push_back({mark_name(name), line});
}

bool Conversation::has_mark(std::string_view name) const {
  return std::ranges::count(marks_, mark_name(name), &Mark::name) > 0;
}

void Conversation::rewind_to(std::string_view name, std::int64_t line) {
  rewind_marks(marks_.end() - std::ranges::find(marks_, mark_name(name), &Mark::name), line);
}

void Conversation::rewind_marks(std::int64_t count, std::int64_t line) {
  if (count <= 0 || marks_.empty()) return;
  const auto first = marks_.end() - std::min<std::int64_t>(count, std::ssize(marks_));
  rewinds_.push_back({first->line, line});
  marks_.erase(first, marks_.end());
}

std::vector<LineRange> Conversation::take_rewinds() {
  return std::exchange(rewinds_, {});
}

void Conversation::interrupt(const Place& place) {
  // A refused call is followed by a record of the same interruption.
  if (rules_ == nullptr || (!turns_.empty() && turns_.back().kind == index::TurnKind::interrupt)) return;
  add(place, {.kind = index::TurnKind::interrupt});
}

void Conversation::reply(const Place& place, std::string_view text) {
  if (rules_ == nullptr || trim(text).empty()) return;
  add(place, {.kind = index::TurnKind::reply, .origin = index::Origin::agent, .text = reply_excerpt(text)});
}

std::string Conversation::absolute(std::string_view path) const {
  if (path.starts_with('/') || !folder_.starts_with('/')) return std::string(path);
  return (Path(folder_) / path.substr(0, 4096)).lexically_normal();
}

void Conversation::start(Call call) {
  if (in_excluded_folder_ || closed_ || off_the_record_ || call.text.empty()) return;
  if (open_calls_.size() >= max_open_calls) open_calls_.erase(open_calls_.begin());
  open_calls_.push_back(std::move(call));
}

void Conversation::start_command(std::string_view id, const Place& place, std::string_view command) {
  if (rules_ == nullptr || rules_->is_named_in(command, folder_)) return;
  start({std::string(id), index::TurnKind::command, place, command_excerpt(command)});
}

void Conversation::start_read(std::string_view id, const Place& place, std::string_view path) {
  if (rules_ == nullptr || path.empty() || rules_->excludes(absolute(path))) return;
  start({std::string(id), index::TurnKind::read, place, command_excerpt(absolute(path))});
}

void Conversation::start_write(std::string_view id, const Place& place, std::string_view path, std::string_view text,
                               std::string_view old_text) {
  if (rules_ == nullptr || path.empty() || rules_->excludes(absolute(path))) return;
  start({std::string(id), index::TurnKind::write, place, command_excerpt(absolute(path)),
         write_excerpt(path, text, old_text)});
}

void Conversation::rename_call(std::string_view id, std::string_view new_id) {
  for (Call& call : open_calls_) {
    if (call.id == id) call.id = new_id;
  }
}

bool Conversation::is_open(std::string_view id) const {
  return std::any_of(open_calls_.begin(), open_calls_.end(), [&](const Call& call) { return call.id == id; });
}

void Conversation::end_call(std::string_view id, index::Outcome outcome, std::string_view output) {
  for (Call& call : open_calls_) {
    if (call.id != id) continue;
    if (call.kind == index::TurnKind::command && outcome == index::Outcome::failed) call.detail = error_excerpt(output);
    if (call.kind == index::TurnKind::write && outcome == index::Outcome::failed) call.detail.clear();
    add(call.place, {.kind = call.kind,
                     .origin = index::Origin::observed,
                     .outcome = outcome,
                     .text = std::move(call.text),
                     .detail = std::move(call.detail)});
  }
  std::erase_if(open_calls_, [&](const Call& call) { return call.id == id; });
}

std::vector<index::Turn> Conversation::take_turns() {
  kept_bytes_ = 0;
  // A call is added when it ends, but belongs where it started.
  std::stable_sort(turns_.begin(), turns_.end(),
                   [](const index::Turn& a, const index::Turn& b) { return a.line < b.line; });
  return std::exchange(turns_, {});
}

Json Conversation::save() const {
  const auto call_json = [](const Call& call) {
    return to_json(call.place)
        .set("id", call.id)
        .set("kind", name_of(call.kind))
        .set("text", call.text)
        .set("detail", call.detail);
  };
  // One string, since every survey parses every cursor.
  std::string marks;
  for (const Mark& mark : marks_) marks += fmt::format("{} {} ", mark.name, mark.line);
  return Json::object({{"folder", folder_},
                       {"marks", marks},
                       {"prompted", prompted_},
                       {"closed", closed_},
                       {"off_the_record", off_the_record_},
                       {"calls", Json::array_of(open_calls_, call_json)}});
}

void Conversation::restore(const Json& saved) {
  set_folder(saved["folder"].text());
  const std::string marks = saved["marks"].text();
  const auto words = split(marks, ' ');
  for (size_t at = 0; at + 1 < words.size(); at += 2)
    marks_.push_back({std::string(words[at]), parse_integer(words[at + 1]).value_or(0)});
  prompted_ = saved["prompted"].boolean();
  closed_ = saved["closed"].boolean();
  off_the_record_ = saved["off_the_record"].boolean();
  for (const Json& call : saved["calls"].items()) {
    open_calls_.push_back({call["id"].text(),
                           from_name<index::TurnKind>(call["kind"].text()).value_or(index::TurnKind::command),
                           place_from_json(call), call["text"].text(), call["detail"].text()});
  }
}

}  // namespace cm::agents
