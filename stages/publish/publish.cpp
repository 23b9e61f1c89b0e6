#include "stages/publish/publish.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "agents/context.h"
#include "base/error.h"
#include "base/git.h"
#include "base/hash.h"
#include "base/strings.h"
#include "index/backups.h"
#include "index/memories.h"
#include "index/privacy.h"
#include "index/projects.h"
#include "stages/gate/admission.h"
#include "stages/publish/own_lines.h"
#include "stages/publish/page.h"
#include "stages/publish/target.h"
#include "stages/publish/team_file.h"

namespace cm::publish {
namespace {

constexpr std::string_view errors_state = "publishing_errors";

bool is_publishable(const index::Memory& memory) {
  return memory.is_active() && memory.scope != index::Scope::session;
}

std::optional<std::string> reason_to_wait(const Path& folder) {
  const auto checkout = Checkout::containing(folder);
  const auto operation = checkout ? checkout->operation_in_progress() : std::nullopt;
  if (!operation) return std::nullopt;
  return fmt::format("Nothing is written in {} while a {} is under way.", folder.string(), *operation);
}

std::vector<index::Memory> crowded_out_of(const text::Block& block, std::vector<index::Memory> memories,
                                          const Budget& budget, std::string_view newcomer) {
  std::vector<index::Memory> left_out = lay_out(std::move(memories), block, budget).left_out;
  std::erase_if(left_out, [&](const index::Memory& memory) {
    return memory.id != newcomer && std::ranges::count(block.items, memory.id, &text::BlockItem::id) == 0;
  });
  return left_out;
}

// The files of one checkout: the block, the team's block if that is apart, rules bound to paths, and topic files.
class CheckoutPages {
 public:
  CheckoutPages(index::Store& store, const index::Location& location, Publication& report)
      : store_(store),
        location_(location),
        report_(report),
        policy_(store, location),
        targets_(choose_targets(store, location, policy_)) {
    report.target = targets_.personal;
    report.why = targets_.why;
  }

  void read() {
    std::ranges::move(read_team_file(store_, location_), std::back_inserter(report_.notes));
    std::set<Path> files(targets_.own.begin(), targets_.own.end());
    files.insert(targets_.former.begin(), targets_.former.end());
    if (targets_.is_shared()) files.insert(targets_.team);
    for (const auto& snapshot : snapshots_of(store_.db(), location_.checkout)) files.insert(snapshot.file);
    for (const auto& file : files) read_page(store_, location_, page_at(file), report_);
  }

  void write(OldBranch old_branch) {
    std::ranges::move(gate::settle(store_, location_.project.id), std::back_inserter(report_.notes));
    std::ranges::move(write_team_file(store_, location_, policy_), std::back_inserter(report_.changes));
    take_stock();
    for (const auto& snapshot : snapshots_of(store_.db(), location_.checkout)) {
      if (old_branch == OldBranch::leave) leave_alone_if_old(snapshot);
    }
    agents::KnownByHand::save(store_.db(), location_.checkout, known_to_);
    if (targets_.is_shared()) write_destined(page_at(targets_.team), budget_for(targets_.team));
    std::map<Path, Strings> rule_files;
    for (const auto& memory : candidates()) {
      if (is_path_bound(memory)) rule_files[destinations(memory).front()] = memory.paths;
    }
    for (const auto& [file, paths] : rule_files) {
      Page page = page_at(file);
      page.preamble = agents::binding_to_paths(paths);
      write_destined(page, {});
    }
    const Budget budget = budget_for(targets_.personal);
    std::vector<index::Memory> left_out;
    for (const Path& file : targets_.own)
      std::ranges::move(write_destined(page_at(file), budget), std::back_inserter(left_out));
    const auto is_spare = [&](const index::Memory& memory) { return goes_to(memory, targets_.spare); };
    if (!written_.contains(real_path(targets_.spare)) &&
        (!withdrawals_.empty() || std::ranges::any_of(candidates(), is_spare)))
      std::ranges::move(write_destined(page_at(targets_.spare), budget), std::back_inserter(left_out));
    write_topics(left_out);
    for (const auto& snapshot : snapshots_of(store_.db(), location_.checkout)) {
      const auto name = written_.find(real_path(snapshot.file));
      if (name == written_.end()) {
        write_destined(page_at(snapshot.file), {});
      } else if (name->second != snapshot.file) {
        index::remove_block(store_.db(), snapshot.file);  // through a link, our own write would pass for an edit
      }
    }
    report_.lines = std::ssize(placed_);
    report_.left_out = std::ssize(over_budget_);
  }

  std::vector<index::Memory> crowded_out(std::string_view newcomer) {
    take_stock();
    std::map<Path, std::vector<index::Memory>> destined;
    for (const auto& memory : candidates()) {
      if (is_path_bound(memory)) continue;
      if (const auto files = destinations(memory); !files.empty()) destined[files.front()].push_back(memory);
    }
    std::vector<index::Memory> leaving;
    for (const auto& [file, memories] : destined) {
      const text::Block block = snapshot_of(store_.db(), location_.checkout, file).block;
      std::ranges::move(crowded_out_of(block, memories, budget_for(file), newcomer), std::back_inserter(leaving));
    }
    return leaving;
  }

 private:
  void take_stock() {
    check_against_instructions();
    check_each_agent();
    for (const auto& snapshot : snapshots_of(store_.db(), location_.checkout)) {
      for (const auto& item : snapshot.block.items) standing_.emplace(snapshot.file, item.id);
    }
  }

  // To take a line out of an old branch's file would make git refuse to leave the branch. The spare file withdraws it.
  void leave_alone_if_old(const Snapshot& snapshot) {
    std::vector<text::BlockItem> outdated;
    Strings teams;
    for (const auto& item : snapshot.block.items) {
      const auto memory = index::find_memory(store_.db(), item.id);
      if (item.id == purged_id || (memory && !policy_.may_go(memory->scope, snapshot.file))) return;
      if (!memory || (memory->is_active() && item_of(*memory).value() == item.value())) continue;
      if (memory->scope == index::Scope::team) teams.push_back(item.value());
      outdated.push_back(item);
    }
    const auto ahead = outdated.empty() ? std::nullopt : policy_.version_ahead_of(snapshot.file);
    // A change of the team's lines is there to be committed, on whatever branch.
    const auto is_new_for_team = [&](const index::Memory& memory) {
      return memory.scope == index::Scope::team && !standing_.contains({snapshot.file, memory.id}) &&
             goes_to(memory, snapshot.file);
    };
    if (!ahead || std::ranges::any_of(teams, [&](const std::string& line) { return contains(*ahead, line); }) ||
        std::ranges::any_of(candidates(), is_new_for_team)) {
      return;
    }
    left_alone_.insert(snapshot.file);
    for (const auto& item : outdated) {
      standing_.erase({snapshot.file, item.id});
      withdrawals_.emplace(item.id, withdrawal_of(item));
    }
  }

  Budget budget_for(const Path& file) {
    Budget budget = budget_of(store_.settings.for_project(location_.checkout));
    budget.points_to_topics = !(targets_.is_shared() && file == targets_.team) &&
                              policy_.may_go(index::Scope::project, location_.checkout / index::topic_folder);
    return budget;
  }

  static bool is_path_bound(const index::Memory& memory) {
    return memory.scope == index::Scope::workspace && !memory.paths.empty();
  }

  bool takes(const Path& file, const index::Memory& memory) {
    return policy_.may_go(memory.scope, file) &&
           (standing_.contains({file, memory.id}) || !policy_.would_block_git(memory, file));
  }

  // A file is left out where its agents have the line already, or one of them would get it twice.
  std::vector<Path> destinations(const index::Memory& memory) {
    if (is_path_bound(memory)) {
      Path file = rule_file(memory);
      return {takes(file, memory) ? file : file.replace_extension(".local.md")};
    }
    const Strings known = known_to_.contains(memory.value) ? known_to_[memory.value] : Strings();
    std::vector<Path> files;
    Strings served;
    bool is_held_up = false;
    const auto offer = [&](const Path& file) {
      const Strings& readers = targets_.readers.at(file);
      const auto knows = [&](const std::string& agent) { return contains(known, agent); };
      const auto is_served = [&](const std::string& agent) { return contains(served, agent); };
      if (!readers.empty() && std::ranges::all_of(readers, knows)) return;
      // The plan has weighed such an overlap among its own files.
      const bool is_planned = memory.scope != index::Scope::team && file != targets_.spare;
      if (readers.empty() ? !files.empty() : !is_planned && std::ranges::any_of(readers, is_served)) return;
      if (file != targets_.spare && !takes(file, memory)) {
        is_held_up = true;
        return;
      }
      files.push_back(file);
      served.insert(served.end(), readers.begin(), readers.end());
    };
    if (memory.scope == index::Scope::team && targets_.is_shared()) offer(targets_.team);
    for (const Path& file : targets_.own) offer(file);
    if (is_held_up) offer(targets_.spare);
    return files;
  }

  bool goes_to(const index::Memory& memory, const Path& file) {
    return std::ranges::count(destinations(memory), file) > 0;
  }

  Path rule_file(const index::Memory& memory) const {
    std::string slug;
    for (const char c : ascii_lower(memory.paths.front()).substr(0, 40)) {
      const bool is_plain = is_lower(c) || is_digit(c);
      if (is_plain || (!slug.empty() && slug.back() != '-')) slug += is_plain ? c : '-';
    }
    if (!slug.empty() && slug.back() != '-') slug += '-';
    return location_.checkout / agents::lead_agent().writing.rules_folder /
           fmt::format("cm-{}{}.md", slug, hash_hex(join(memory.paths, "\n"), 4));
  }

  Page page_at(const Path& file) const {
    const bool is_teams = targets_.is_shared() && file == targets_.team;
    Page page{.file = file, .audience = {is_teams ? index::Scope::team : index::Scope::project}};
    if (!file.filename().string().starts_with("cm-")) return page;
    for (const auto& memory : index::list_memories(store_.db(), location_.project.id)) {
      if (is_path_bound(memory) && file.native().starts_with(rule_file(memory).replace_extension().native()))
        page.audience = {index::Scope::workspace, memory.paths};
    }
    return page;
  }

  std::vector<index::Memory> candidates() {
    std::vector<index::Memory> memories = index::list_memories(store_.db(), location_.project.id);
    std::erase_if(memories, [](const index::Memory& memory) { return memory.scope == index::Scope::global; });
    std::erase_if(memories, [&](const index::Memory& memory) {
      return !is_publishable(memory) || redundant_.contains(memory.id);
    });
    return memories;
  }

  // Standing goes by the files of one working tree. What this one's files say already, or forbid, stays out of its
  // block.
  void check_against_instructions() {
    const bool is_main = index::working_location(store_.db(), location_.project).checkout == location_.checkout;
    std::vector<index::Memory> memories = candidates();
    std::erase_if(memories, [&](const index::Memory& memory) {
      return memory.scope == index::Scope::team ? memory.standing.pinned || (is_main && !memory.standing.reviewed)
                                                : is_main || memory.standing.reviewed;
    });
    check_unless_unchanged("compared:", memories, [&](const index::Memory& memory, const gate::Judgement& judgement) {
      return !judgement.allows() && redundant_.insert(memory.id).second;
    });
  }

  // A line that one agent's own files have is for the others alone. The hooks must know that too.
  void check_each_agent() {
    if (!targets_.serves_several) return;
    std::vector<index::Memory> memories = candidates();
    std::erase_if(memories,
                  [](const index::Memory& memory) { return memory.standing.pinned || is_path_bound(memory); });
    const auto is_known_to_some = [&](const index::Memory& memory, const gate::Judgement& judgement) {
      if (judgement.known_to.empty() || judgement.verdict == index::Verdict::duplicate) return false;
      known_to_[memory.value] = judgement.known_to;
      return true;
    };
    check_unless_unchanged("compared_by_agent:", memories, is_known_to_some);
  }

  // Loading the gate would be most of a quiet night, so a check that found nothing is not repeated on the same inputs.
  void check_unless_unchanged(std::string_view name, const std::vector<index::Memory>& memories,
                              const std::function<bool(const index::Memory&, const gate::Judgement&)>& finds) {
    if (memories.empty()) return;
    const std::string state = fmt::format("{}{}", name, location_.checkout.string());
    std::string inputs = gate::gate_inputs(store_, location_);
    for (const auto& memory : memories) inputs += memory.value;
    if (index::load_state(store_.db(), state).text() == hash_hex(inputs)) return;
    const index::Vocabulary vocabulary(store_.db());
    gate::Gate gate(store_, vocabulary, location_);
    bool found = false;
    for (const auto& memory : memories) found = finds(memory, gate.check_instructions(memory)) || found;
    if (!found) index::save_state(store_.db(), state, hash_hex(inputs));
  }

  std::vector<index::Memory> write_chosen(const Page& page, const Budget& budget,
                                          const std::function<std::vector<index::Memory>()>& choose) {
    written_.emplace(real_path(page.file), page.file);
    if (!left_alone_.contains(page.file)) return write_page(store_, location_, policy_, page, budget, choose, report_);
    std::vector<index::Memory> left_out = choose();
    std::erase_if(left_out, [&](const index::Memory& memory) { return standing_.contains({page.file, memory.id}); });
    return left_out;
  }

  std::vector<index::Memory> write_destined(const Page& page, const Budget& budget) {
    std::set<std::string> chosen;
    const auto choose = [&] {
      std::vector<index::Memory> memories = candidates();
      std::erase_if(memories, [&](const index::Memory& memory) { return !goes_to(memory, page.file); });
      if (page.audience.scope == index::Scope::team) keep_shared_lines(store_, location_, page.file, memories);
      chosen.clear();
      for (const auto& memory : memories) chosen.insert(memory.id);
      for (const auto& [id, notice] : withdrawals_) {
        if (page.file == targets_.spare) memories.push_back(notice);
      }
      return memories;
    };
    std::vector<index::Memory> left_out = write_chosen(page, budget, choose);
    for (const auto& memory : left_out) over_budget_.insert(chosen.extract(memory.id));
    placed_.merge(chosen);
    return left_out;
  }

  void write_topics(const std::vector<index::Memory>& left_out) {
    std::map<index::Category, std::set<std::string>> topics;
    for (const auto& memory : left_out) topics[memory.category].insert(memory.id);
    for (const auto& topic : topics) {
      const Page page = page_at(location_.checkout / index::topic_folder / fmt::format("{}.md", name_of(topic.first)));
      const auto choose = [&] {
        std::vector<index::Memory> memories = candidates();
        std::erase_if(memories, [&](const index::Memory& memory) {
          return !topic.second.contains(memory.id) || !takes(page.file, memory);
        });
        return memories;
      };
      write_chosen(page, {}, choose);
    }
  }

  index::Store& store_;
  const index::Location& location_;
  Publication& report_;
  Policy policy_;
  Targets targets_;
  std::set<std::pair<Path, std::string>> standing_;  // each line's file and id, before anything is written
  std::set<Path> left_alone_;
  std::map<std::string, index::Memory> withdrawals_;  // by the id of a line in such a file
  std::set<std::string> redundant_;
  std::map<std::string, Strings> known_to_;  // by value: the agents, not all, whose own files say it
  std::map<Path, Path> written_;             // by real path
  std::set<std::string> placed_;
  std::set<std::string> over_budget_;
};

enum class Step { read, write, write_old_branches_too };

void visit_checkout(index::Store& store, const index::Location& location, Step step, Publication& report) {
  if (index::is_excluded(store, location)) return;
  if (!is_folder(location.checkout)) {
    report.skipped = fmt::format("{} does not exist, so nothing is written there.", location.checkout.string());
  } else if (const auto reason = reason_to_wait(location.checkout)) {
    report.skipped = *reason;
  } else {
    CheckoutPages pages(store, location, report);
    pages.read();
    if (step != Step::read) pages.write(step == Step::write ? OldBranch::leave : OldBranch::rewrite);
  }
}

void visit_global_file(index::Store& store, const Path& file, Step step, Publication& report) {
  report.skipped = reason_to_wait(real_path(file).parent_path()).value_or("");
  if (!report.skipped.empty()) return;
  const index::Location location = index::ProjectFinder(store).locate(agents::lead_agent().home(store.places));
  const Page page{.file = file, .audience = {index::Scope::global}, .is_global = true};
  if (step == Step::read) return read_page(store, location, page, report);
  const auto choose = [&] {
    std::vector<index::Memory> memories = index::global_memories(store.db());
    std::erase_if(memories, std::not_fn(is_publishable));
    report.lines = std::ssize(memories);
    return memories;
  };
  report.target = file;
  report.why = "every project loads it";
  Policy policy;
  report.left_out = std::ssize(write_page(store, location, policy, page, budget_of(store.settings), choose, report));
  report.lines -= report.left_out;
}

// An agent in a working tree that lies inside another loads files of both.
bool goes_with(const index::Location& selected, const index::Location& other) {
  if (selected.checkout == other.checkout) return true;
  return selected.project.id == other.project.id && is_folder(other.checkout) &&
         (is_within(selected.checkout, other.checkout) || is_within(other.checkout, selected.checkout));
}

std::vector<Publication> visit(index::Store& store, const std::optional<index::Location>& selection, Step step) {
  std::vector<Publication> reports;
  Json errors = index::load_state(store.db(), errors_state);
  const auto attempt = [&](const Path& place, const auto& action) {
    Publication report;
    try {
      action(report);
    } catch (const Error& error) {
      report.error = error.what();
    }
    if (step != Step::read && errors[place.native()].text() != report.error) {
      if (!errors.is_object()) errors = Json::object();
      index::save_state(store.db(), errors_state,
                        report.error.empty() ? errors.erase(place.native()) : errors.set(place.native(), report.error));
    }
    const bool is_excluded = report.target.empty() && report.skipped.empty() && report.error.empty();
    if (step == Step::read || !is_excluded) reports.push_back(std::move(report));
  };
  if (std::ranges::any_of(index::global_memories(store.db()), is_publishable) ||
      !snapshots_of(store.db(), {}).empty()) {
    const Path file = global_file(store.places);
    attempt(file, [&](Publication& report) { visit_global_file(store, file, step, report); });
  }
  // An enrolled folder may hold another repository by now.
  index::ProjectFinder finder(store);
  for (const auto& location : index::enrolled_locations(store.db())) {
    if (!selection || selection->checkout == location.checkout) finder.locate(location.checkout);
  }
  for (const auto& location : index::enrolled_locations(store.db())) {
    if (selection && !goes_with(*selection, location)) continue;
    attempt(location.checkout, [&](Publication& report) { visit_checkout(store, location, step, report); });
  }
  return reports;
}

}  // namespace

Strings absorb_all_edits(index::Store& store, const std::optional<index::Location>& selection) {
  Strings notes;
  for (const auto& report : visit(store, selection, Step::read)) {
    notes.insert(notes.end(), report.notes.begin(), report.notes.end());
  }
  return notes;
}

std::vector<Publication> publish(index::Store& store, const std::optional<index::Location>& selection,
                                 OldBranch old_branch) {
  std::set<index::RowId> noted;
  std::set<index::RowId> visited;
  bool visits_siblings = false;
  for (const auto& location : index::enrolled_locations(store.db())) {
    const index::RowId project = location.project.id;
    if ((!selection || selection->project.id == project) && noted.insert(project).second)
      note_line_dates(store, index::working_location(store.db(), project));
    if ((!selection || goes_with(*selection, location)) && !visited.insert(project).second) visits_siblings = true;
  }
  // A deletion in one working tree must be known before another is written.
  const Strings notes = visits_siblings ? absorb_all_edits(store, selection) : Strings();
  std::vector<Publication> reports =
      visit(store, selection, old_branch == OldBranch::leave ? Step::write : Step::write_old_branches_too);
  if (!reports.empty()) reports.front().notes.insert(reports.front().notes.begin(), notes.begin(), notes.end());
  index::back_up_if_due(store);
  return reports;
}

std::vector<index::Memory> crowded_out(index::Store& store, const std::optional<index::Location>& place,
                                       std::string_view newcomer) {
  index::Database& db = store.db();
  if (!place) {
    std::vector<index::Memory> memories = index::global_memories(db);
    std::erase_if(memories, std::not_fn(is_publishable));
    return crowded_out_of(snapshot_of(db, {}, global_file(store.places)).block, memories, budget_of(store.settings),
                          newcomer);
  }
  if (!index::is_enrolled(db, place->project.id) || !is_folder(place->checkout)) return {};
  try {
    Publication unused;
    return CheckoutPages(store, *place, unused).crowded_out(newcomer);
  } catch (const Error&) {
    return {};  // publish() meets the same error, reports it and takes nothing out
  }
}

std::vector<std::pair<Path, std::string>> publishing_errors(index::Database& db) {
  std::vector<std::pair<Path, std::string>> errors;
  for (const auto& [place, error] : index::load_state(db, errors_state).fields())
    errors.emplace_back(place, error.text());
  return errors;
}

}  // namespace cm::publish
