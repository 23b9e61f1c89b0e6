#include "stages/night/agent_work.h"

#include "agents/agent.h"
#include "base/error.h"
#include "base/hash.h"
#include "index/privacy.h"
#include "stages/dream/rules/queue.h"
#include "stages/model/prompts.h"
#include "stages/night/night.h"
#include "stages/read/read.h"

namespace cm::night {
namespace {

constexpr std::int64_t every_source = std::numeric_limits<std::int64_t>::max();

std::string request_state(index::RowId project) {
  return fmt::format("request:{}", project);
}

// An agent cuts a tool's output beyond some length, and a long one sends small models into a loop.
size_t page_bytes() {
  const agents::Agent* agent = agents::calling_agent();
  return (agent != nullptr ? *agent : agents::Agent()).longest_output;
}

Strings pages_of(std::string_view text) {
  const size_t most = page_bytes();
  Strings pages(1);
  for (const auto line : split_lines(text)) {
    if (!pages.back().empty() && pages.back().size() + line.size() > most) pages.emplace_back();
    pages.back().append(line).append("\n");
  }
  return pages;
}

// How far the source was read when the agent looked at it; nothing if it had not been.
std::optional<index::RowId> last_stored_turn(index::Database& db, std::string_view name) {
  try {
    const std::vector<index::Turn> turns = index::turns_of(db, index::resolve_source(db, name).id);
    return turns.empty() ? std::nullopt : std::optional(turns.back().id);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

bool has_unread_turns(index::Store& store, index::RowId project) {
  const reading::Backlog backlog(store.db(), project, every_source);
  for (const auto& stretch : backlog.hollow())
    index::save_model_progress(store.db(), {stretch.source.id, stretch.ends_at});
  return !backlog.empty();
}

std::optional<index::Location> prepare_agent_work(index::Store& store,
                                                  const std::optional<index::Location>& selection) {
  dream_by_rules(store, {.selection = selection});
  const auto selected = index::project_of(selection);
  for (const index::RowId project : reading::projects_open_to_models(store, selected)) {
    gate::settle(store, project);
    if (has_unread_turns(store, project)) return selection ? *selection : index::working_location(store.db(), project);
  }
  return std::nullopt;
}

RequestPage request_page(index::Store& store, const index::Location& location, std::int64_t page,
                         std::optional<std::int64_t> most_sources) {
  index::Database& db = store.db();
  if (index::is_excluded(store, location)) fail("{} is excluded, so nothing of it is read", location.checkout.string());
  if (page == 1 && !prepare_agent_work(store, location)) return {};
  const index::RowId project = index::ProjectFinder(store).locate(location.checkout).project.id;
  const Json open = index::load_state(db, request_state(project));
  const std::int64_t limit = page == 1 ? most_sources.value_or(every_source) : open["limit"].integer();
  reading::Backlog backlog(db, project, limit);
  if (backlog.empty()) fail("no request is open: start with page 1");
  const std::int64_t most_tokens = store.settings.integer("model.batch_tokens");
  const reading::Request request = reading::request_for(store, backlog.take(most_tokens), most_tokens);
  const Json state = to_json(request.ticket).set("limit", limit).set("digest", hash_hex(request.material));
  if (page == 1) index::save_state(db, request_state(project), state);
  if (page != 1 && state["digest"] != open["digest"])
    fail("the request has changed since its first page: start again with page 1");
  // Without the marker, which would make the agent's own conversation private.
  const Strings pages = pages_of(fmt::format(
      "{}\n\n{}", trim(model::prompt_text("memories").substr(index::own_run_marker.size())), request.material));
  if (page < 1 || page > std::ssize(pages)) fail("the request has {}", count_of(std::ssize(pages), "page"));
  return {pages[static_cast<size_t>(page - 1)], page < std::ssize(pages) ? page + 1 : 0};
}

reading::Written take_agents_answer(index::Store& store, const index::Location& location, const Json& answer) {
  const Json open = index::load_state(store.db(), request_state(location.project.id));
  if (open.is_null() || index::is_excluded(store, location)) {
    fail("no request is open in {}: `cm dream-request` starts one", location.checkout.string());
  }
  // A conversation may have been made private since the request.
  dream_by_rules(store, {.selection = location});
  return reading::store_answer(store, reading::ticket_from_json(open), answer, "agent");
}

reading::Written take_agents_entry(index::Store& store, reading::EntryInput& input) {
  const std::optional<index::RowId> looked_at = last_stored_turn(store.db(), input.entry.source);
  const index::Source source = read::fresh_source(store, input.entry.source);
  input.entry.source = source.id;
  dream::EntryWriter writer(store);
  rules::RulesQueue rules(store, writer);
  rules.add(source);
  rules.finish();
  const index::Source dreamt = index::find_source(store.db(), source.id).value_or(source);
  // What has been typed since the agent looked stays unread.
  return reading::store_entry(store, dreamt, looked_at.value_or(dreamt.dreamt_to), input);
}

}  // namespace cm::night
