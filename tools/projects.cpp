// Which folders are one project, and the way to say otherwise.
#include "base/error.h"
#include "base/git.h"
#include "index/regrouping.h"
#include "stages/gate/settle.h"
#include "stages/read/read.h"
#include "stages/review/by_hand.h"
#include "tools/cli/command.h"
#include "tools/cli/memory_output.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

void print_project(index::Database& db, const index::Project& project, bool json) {
  const Strings roots = index::roots_of(db, project.id);
  if (json) {
    return print_json(
        Json::object({{"project", project.root.native()}, {"remote", project.remote}, {"folders", roots}}));
  }
  say("{}{}", short_path(project.root), project.remote.empty() ? "" : "  " + project.remote);
  for (const auto& root : roots) {
    if (root != project.root.native()) say("  {}{}", short_path(root), is_folder(root) ? "" : " (gone)");
  }
}

void join_folder(index::Store& store, const index::Location& here, const Path& folder) {
  // The folder may be known only from transcripts that no dream has read.
  read::survey_sources(store, std::nullopt, 0);
  const size_t known = index::all_projects(store.db()).size();
  index::Transaction transaction(store.db());
  const index::Project other = index::ProjectFinder(store).locate(folder).project;
  if (!is_folder(folder) && index::all_projects(store.db()).size() > known)
    fail("cm knows no project at {}; `cm projects` lists them", folder.string());
  if (other.id == here.project.id) fail("{} is part of this project already", folder.string());
  index::join_projects(store.db(), other.id, here.project.id);
  transaction.commit();
}

void split_off(index::Store& store, const index::Location& here) {
  const auto checkout = Checkout::at(here.checkout);
  const Path root = checkout ? checkout->main_root() : here.checkout;
  if (!contains(index::roots_of(store.db(), here.project.id), root.native())) fail("{} does not exist", root.string());
  index::Transaction transaction(store.db());
  index::split_project(store.db(), here.project, root);
  if (index::roots_of(store.db(), here.project.id).empty()) fail("{} is a project of its own already", root.string());
  transaction.commit();
}

Exit projects_main(const Arguments& arguments) {
  const std::string action = arguments.one_of("ACTION", {"list", "join", "split"});
  if (arguments.has("FOLDER") != (action == "join")) fail("`cm projects join` takes a folder, and nothing else does");
  index::Store store(action == "list" ? index::Access::read : index::Access::write);
  if (action == "list") {
    for (const auto& project : index::all_projects(store.db())) print_project(store.db(), project, arguments.json());
    return Exit::done;
  }
  const index::Location here = arguments.location(store);
  if (action == "split") review::require_person_if_guards_hold(store, here.project.id);
  publish::absorb_all_edits(store, std::nullopt);
  action == "join" ? join_folder(store, here, store.places.resolve(arguments.text("FOLDER"))) : split_off(store, here);
  const index::Run run(store.db(), "projects " + action);
  const index::Project project = arguments.location(store).project;
  gate::settle(store, project.id);
  print_project(store.db(), project, arguments.json());
  return print_publications(publish::publish(store, std::nullopt), arguments.json());
}

const Registration projects_command([] {
  return Command{"projects",
                 Group::set_up,
                 "Show which folders are one project, and join or split them",
                 "cm projects\ncm projects join ~/old/shop\ncm projects split",
                 {{"[ACTION]", "list (the default); join FOLDER's project to this one; or split this clone off"},
                  {"[FOLDER]", "It need not exist any more"}},
                 projects_main};
});

}  // namespace
}  // namespace cm::cli
