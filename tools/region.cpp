#include <map>

#include "base/diff.h"
#include "base/error.h"
#include "base/unicode.h"
#include "index/runs.h"
#include "text/decoding.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/regions/operations.h"

namespace cm::cli {
namespace {

// The words that follow each action, named as the operation's fields. One in brackets may be left out.
const std::map<std::string, Strings>& grammar() {
  static const std::map<std::string, Strings> table{
      {"list", {}},
      {"show", {"region"}},
      {"templates", {}},
      {"export", {"[region]"}},
      {"add", {"region", "[text]"}},
      {"replace", {"region", "[text]"}},
      {"rename", {"region", "name"}},
      {"delete", {"region"}},
      {"move-to-bottom", {}},
      {"add-item", {"region", "type", "content"}},
      {"update-item", {"region", "item", "[content]"}},
      {"delete-item", {"region", "item"}},
      {"move-item", {"region", "item"}},
      {"import", {"from"}},
      {"import-refs", {"region", "from"}},
  };
  return table;
}

Json read_words(const Strings& words) {
  const std::string action = words.empty() ? "list" : words.front();
  const auto rule = grammar().find(action);
  if (rule == grammar().end()) fail("there is no action \"{}\"; `cm region --help` lists them", action);
  const Strings& fields = rule->second;
  const size_t given = words.empty() ? 0 : words.size() - 1;
  if (given > fields.size() || (given < fields.size() && !fields[given].starts_with('[')))
    fail("expected: cm region {} {}", action, join(fields, " "));
  Json operation = Json::object({{"action", action}});
  for (size_t index = 0; index < given; ++index) {
    const std::string field = replace_all(replace_all(fields[index], "[", ""), "]", "");
    const bool is_piped = words[index + 1] == "-" && (field == "text" || field == "content");
    operation.set(field, is_piped ? read_standard_input() : words[index + 1]);
  }
  return operation;
}

Json operation_of(const Arguments& arguments) {
  Json operation = read_words(arguments.list("WORDS"));
  operation.set("at", arguments.one_of("--at", {"end", "start"}));
  for (const std::string name : {"after", "template", "into", "type"}) {
    if (arguments.has("--" + name)) operation.set(name, arguments.text("--" + name));
  }
  if (arguments.has("--type")) arguments.one_of("--type", all_names<regions::ItemType>());
  if (arguments.has("--position")) operation.set("position", arguments.count("--position", 0));

  Json fields = Json::object();
  for (const std::string name : {"type", "content"}) {
    if (!operation[name].is_null()) fields.set(name, operation[name]);
  }
  for (const std::string name : {"description", "language"}) {
    if (arguments.has("--" + name)) fields.set(name, arguments.text("--" + name));
  }
  if (arguments.has("--level")) fields.set("level", arguments.count("--level", 0));
  operation.set("fields", fields);

  const std::string action = operation["action"].text();
  const std::string from = operation["from"].text();
  if (action == "import")
    operation.set("data", Json::parse(from == "-" ? read_standard_input() : read_file(from), from));
  if (action == "import-refs") operation.set("from", real_path(from).native());
  if (action == "replace" && operation["text"].is_null() && !arguments.has("--template"))
    fail("`cm region replace` needs the new text, - for standard input, or --template");
  return operation;
}

void list_regions(const regions::Document& document, const Path& file, bool json) {
  if (document.regions().empty() && !json)
    say("{} has no regions. Add one with `cm region add NAME`.", short_path(file));
  for (const auto& region : document.regions()) {
    if (json) {
      print_json(
          to_json(region).set("file", file.native()).set("line", region.first + 1).set("end_line", region.last + 1));
    } else {
      say("{}  lines {}-{}, {}", region.name, region.first + 1, region.last + 1,
          count_of(std::ssize(region.items), "item"));
    }
  }
}

void show_items(const regions::Region& region, bool json) {
  const Strings addresses = regions::addresses_of(region.items);
  for (size_t index = 0; index < addresses.size(); ++index) {
    const regions::Item& item = region.items[index];
    if (json) {
      print_json(to_json(item).set("address", addresses[index]).set("line", item.first + 1));
    } else {
      say("{:>3}  {:<24}{}", index + 1, addresses[index], shorten(one_line(item.content), 80));
    }
  }
}

void list_templates(const Places& places, bool json) {
  for (const auto& [name, markdown] : regions::region_templates(places))
    json ? print_json(Json::object({{"name", name}, {"text", markdown}})) : print_line(name);
}

void look(const Json& operation, const Path& file, bool json) {
  const std::string text = read_file(file);
  text::require_editable_text(file, text);
  const regions::Document document(text);
  regions::require_sound_markers(document, file);
  const std::string action = operation["action"].text();
  const Json name = operation["region"];
  if (action == "list") return list_regions(document, file, json);
  if (action == "show") return show_items(document.region(name.text()), json);
  const Json exported = name.is_null() ? to_json(document) : to_json(document.region(name.text()));
  fmt::print("{}\n", exported.dump(json ? -1 : 2));
}

void change(const Arguments& arguments, const Json& operation, const regions::FileSite& site) {
  const auto before = read_if_exists(site.file);
  const std::string after = regions::apply_operation(before.value_or(""), operation, site);
  const bool changes = after != before.value_or("");
  const bool writes = changes && !arguments.has("--dry-run");
  if (writes) {
    index::Store store(index::Access::write);
    const index::Run logged(store.db(), "region " + operation["action"].text());
    if (!regions::save_edit(store, site.file, before, after))
      fail("{} changed meanwhile; try again", site.file.string());
  }
  const std::string diff = changes ? unified_diff(short_path(site.file), before, after) : "";
  if (arguments.json())
    return print_json(Json::object({{"file", site.file.native()}, {"written", writes}, {"diff", diff}}));
  changes ? print_diff(diff) : print_line("Nothing to change.");
}

Exit region_main(const Arguments& arguments) {
  if (arguments.has("--all")) fail("`cm region` edits one file; name it with --file or --project");
  const Json operation = operation_of(arguments);
  index::Store store(index::Access::read);
  const Path named = fs::absolute(store.places.expand(arguments.text("--file", "."))).lexically_normal();
  const Path folder = real_path(named.parent_path());
  const bool follows_file = arguments.has("--file") && !arguments.has("--project");
  const Path checkout =
      (follows_file ? index::ProjectFinder(store).locate(folder) : arguments.location(store)).checkout;
  const Path file = arguments.has("--file") ? folder / named.filename() : regions::main_instruction_file(checkout);

  const std::string action = operation["action"].text();
  if (action == "templates") {
    list_templates(store.places, arguments.json());
  } else if (contains({"list", "show", "export"}, action)) {
    look(operation, file, arguments.json());
  } else {
    change(arguments, operation, {file, checkout, store.places, store.settings.for_project(checkout)});
  }
  return Exit::done;
}

const Registration region_command([] {
  return Command{"region",
                 Group::by_hand,
                 "Edit the named regions of an instruction file",
                 "cm region add docs --template references\n"
                 "cm region add-item docs indirect-ref docs/api.md --description 'Before changing an endpoint'",
                 {{"[WORDS...]",
                   "list, show REGION, add REGION [TEXT], replace REGION TEXT, rename REGION NAME, delete REGION, "
                   "move-to-bottom, add-item REGION TYPE CONTENT, update-item REGION ITEM [CONTENT], "
                   "delete-item REGION ITEM, move-item REGION ITEM, export [REGION], import FILE, "
                   "import-refs REGION FOLDER|FILE, templates. A - stands for standard input"},
                  {"--file", "The file, instead of the project's CLAUDE.md or AGENTS.md", "FILE"},
                  {"--at", "Add the region at the start or the end", "start|end"},
                  {"--after", "Add the region after this one", "REGION"},
                  {"--template", "Fill the region from a template", "NAME"},
                  {"--position", "Where the item goes, counted from 1; last if not given", "N"},
                  {"--into", "Move the item into this region", "REGION"},
                  {"--type", "heading, direct-ref, indirect-ref, code-block or text", "TYPE"},
                  {"--level", "A heading's level", "N"},
                  {"--description", "An indirect reference's description, one bullet a line", "TEXT"},
                  {"--language", "A code block's language", "NAME"},
                  {"--dry-run", "Show the diff and change nothing"}},
                 region_main};
});

}  // namespace
}  // namespace cm::cli
