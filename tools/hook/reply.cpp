#include "tools/hook/reply.h"

#include "base/unicode.h"
#include "index/projects.h"
#include "index/usage.h"
#include "index/watch.h"
#include "tools/hook/checkpoint.h"
#include "tools/hook/delivery.h"
#include "tools/hook/enforce.h"
#include "tools/hook/profile.h"
#include "tools/hook/relevance.h"

namespace cm::hook {
namespace {

constexpr size_t most_memories_at_once = 3;
constexpr Time store_patience = 100;
constexpr Time checkpoint_patience = 700;
constexpr Time offered_for = 14 * one_day;
// An agent may cut a hook's context at 10,000 characters, checkpoint included.
constexpr size_t most_block_bytes = 5500;

// What one conversation has been given: a line for each memory, with the tokens that it took from the budget.
class Given {
 public:
  Given(const Traces& traces, const HookCall& call)
      : traces_(traces), file_(traces.passing_file("given", call.source() + "/" + call.subagent)) {
    if (call.start_reason == "compact" || call.start_reason == "clear") traces.write(file_, "");
    lines_ = read_if_exists(file_).value_or("");
  }

  bool has(const std::string& id) const { return contains(lines_, " " + id + "\n"); }

  std::int64_t tokens() const {
    std::int64_t sum = 0;
    for (const auto line : split_lines(lines_)) sum += parse_integer(split(line, ' ').front()).value_or(0);
    return sum;
  }

  void add(const std::string& id, std::int64_t tokens) {
    const std::string line = fmt::format("{} {}\n", tokens, id);
    lines_ += line;
    traces_.append(file_, line);
  }

 private:
  const Traces& traces_;
  Path file_;
  std::string lines_;
};

std::string line_of(const index::Memory& memory) {
  return fmt::format("- {}{}{}\n", memory.key.empty() ? "" : memory.key + ": ", memory.value,
                     memory.paths.empty() ? "" : " (in " + join(memory.paths, ", ") + ")");
}

bool takes_context(const HookCall& call) {
  if (!call.command.empty() || call.may_be_held) return false;
  return call.moment != Moment::before_tool || call.agent->hooks.takes_context_before_tool;
}

class Replier {
 public:
  Replier(const HookCall& call, const Places& places, const Traces& traces, index::Database& db)
      : call_(call),
        places_(places),
        traces_(traces),
        db_(db),
        profile_(profile_of(places, traces, call.cwd)),
        project_(index::project_at(db, profile_.project_root)) {}

  Json reply() {
    if (profile_.excluded) return {};
    const Ruling ruling = enforce(call_, traces_, db_, project_, profile_.checkout);
    if (!ruling.refusal.is_null() || !takes_context(call_)) return ruling.refusal;
    std::string context;
    const Moment block_moment = call_.agent->hooks.keeps_start_context ? Moment::start : Moment::prompt;
    if (call_.moment == Moment::start || call_.moment == block_moment) {
      Given given(traces_, call_);
      if (call_.moment == block_moment) context = unloaded_block(given);
    }
    if (call_.moment == Moment::start) {
      context += checkpoint();
    } else if (profile_.injects) {
      const auto memories = active_memories();
      context += injection(call_.moment == Moment::prompt
                               ? bearing_on_prompt(memories, call_.prompt, profile_.project_root.filename().native(),
                                                   index::habits_of(db_, project_))
                               : bearing_on_files(memories));
    }
    context.insert(0, ruling.note);
    return context.empty() ? Json() : context_reply(call_, context);
  }

 private:
  std::vector<index::MemoryLine> active_memories() {
    return index::active_memory_lines(db_, project_, now() - index::session_memory_life);
  }

  Delivery delivery() const {
    const Path folder = real_path(call_.cwd);
    return {db_,
            project_,
            *call_.agent,
            {places_, profile_.checkout, is_within(folder, profile_.checkout) ? folder : profile_.checkout,
             profile_.managed_file}};
  }

  std::vector<const index::MemoryLine*> bearing_on_files(const std::vector<index::MemoryLine>& memories) {
    std::vector<const index::MemoryLine*> found;
    for (const auto& path : call_.files) {
      const auto file = path_in_checkout(path, profile_.checkout);
      if (!file) continue;
      for (const auto& line : memories) {
        if (line.has_paths ? index::covers_file(index::memory_of(db_, line).paths, *file)
                           : names_file(line.value, *file))
          found.push_back(&line);
      }
    }
    return found;
  }

  std::string injection(const std::vector<const index::MemoryLine*>& candidates) {
    if (candidates.empty()) return {};
    Given given(traces_, call_);
    const Delivery already = delivery();
    std::string lines;
    Strings ids;
    for (const index::MemoryLine* candidate : candidates) {
      if (ids.size() == most_memories_at_once) break;
      if (already.has(*candidate)) continue;
      const index::Memory memory = index::memory_of(db_, *candidate);
      const std::string line = line_of(memory);
      if (given.has(memory.id) || given.tokens() + estimate_tokens(line) > profile_.token_budget) continue;
      given.add(memory.id, estimate_tokens(line));
      lines += line;
      ids.push_back(memory.id);
    }
    index::note_use(places_.data, ids, index::Use::hit);
    return ids.empty() ? "" : "Remembered from earlier work:\n" + lines;
  }

  // The block stands in for a file, so it takes nothing from the budget.
  std::string unloaded_block(Given& given) {
    std::string lines;
    for (const auto& candidate : delivery().missing(now() - index::session_memory_life)) {
      const index::Memory memory = index::memory_of(db_, candidate);
      const std::string line = line_of(memory);
      if (given.has(memory.id) || lines.size() + line.size() > most_block_bytes) continue;
      given.add(memory.id, 0);
      lines += line;
    }
    return lines.empty() ? "" : "The user's standing instructions for this project:\n" + lines;
  }

  std::string checkpoint() {
    if (call_.start_reason == "compact" || call_.start_reason == "resume") {
      const auto own =
          profile_.keeps_checkpoints ? index::find_checkpoint(db_, project_, call_.source()) : std::nullopt;
      return own ? checkpoint_text(*own) : "";
    }
    const Path request = restore_request_file(traces_, profile_.checkout);
    if (const auto name = read_if_exists(request)) {
      fs::remove(request);
      if (const auto named = index::find_checkpoint(db_, project_, *name)) return checkpoint_text(*named);
    }
    if (!profile_.keeps_checkpoints || call_.start_reason == "fork") return {};
    const auto latest = index::latest_checkpoint(db_, project_, branch_at(profile_.checkout));
    return latest && now() - latest->time < offered_for ? checkpoint_offer(*latest) : "";
  }

  const HookCall& call_;
  const Places& places_;
  const Traces& traces_;
  index::Database& db_;
  Profile profile_;
  index::RowId project_;
};

bool has_a_subject(const HookCall& call) {
  if (call.moment == Moment::prompt) return !call.prompt.empty();
  if (call.moment == Moment::start || call.may_be_held) return true;
  if (!call.command.empty()) return call.moment == Moment::before_tool;
  return !call.edits.empty() || (!call.files.empty() && takes_context(call));
}

}  // namespace

Json reply_to(const HookCall& call, const Places& places, const Traces& traces) {
  if (!has_a_subject(call)) return {};
  if (call.moment == Moment::start) traces.wait_for_checkpoints(checkpoint_patience);
  if (!is_file(places.store_file())) return {};
  // Never closed, as the hook ends with _exit: the last to close a store copies its log back and syncs, which is slow.
  static index::Database db(places.store_file());
  db.wait_at_most(store_patience);
  // Fails here, and quickly, if the store is locked or damaged.
  project_at(db, call.cwd);
  return Replier(call, places, traces, db).reply();
}

}  // namespace cm::hook
