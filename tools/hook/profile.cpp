#include "tools/hook/profile.h"

#include "agents/instructions.h"
#include "base/error.h"
#include "base/process.h"
#include "base/programs.h"
#include "base/settings.h"
#include "index/privacy.h"
#include "tools/hook/checkpoint.h"

namespace cm::hook {
namespace {

constexpr Time trusted_for = one_hour;
constexpr Time lock_patience = 1500;

Profile profile_from(const Json& json) {
  return {json["project_root"].text(),         json["checkout"].text(),
          json["excluded"].boolean(),          json["injects"].boolean(),
          json["keeps_checkpoints"].boolean(), json["token_budget"].integer(),
          json["managed_file"].text()};
}

std::string settings_stamp(const Places& places, const Path& checkout) {
  std::string stamps;
  for (const Path& file : {places.config_file(), project_settings_file(checkout)}) {
    const FileStamp stamp = stamp_of(file).value_or(FileStamp{});
    stamps += fmt::format("{}:{} ", stamp.size, stamp.modified_ns);
  }
  return stamps;
}

}  // namespace

Profile make_profile(index::Store& store, const index::Location& location) {
  const Settings settings = store.settings.for_project(location.checkout);
  return {.project_root = location.project.root,
          .checkout = location.checkout,
          .excluded = index::is_excluded(store, location),
          .injects = settings.flag("hooks.inject"),
          .keeps_checkpoints = settings.flag("hooks.checkpoints"),
          .token_budget = settings.integer("hooks.token_budget"),
          .managed_file = agents::chosen_managed_file(store)};
}

Json to_json(const Profile& profile) {
  return Json::object({{"project_root", profile.project_root.native()},
                       {"checkout", profile.checkout.native()},
                       {"excluded", profile.excluded},
                       {"injects", profile.injects},
                       {"keeps_checkpoints", profile.keeps_checkpoints},
                       {"token_budget", profile.token_budget},
                       {"managed_file", profile.managed_file.native()}});
}

Profile profile_of(const Places& places, const Traces& traces, const Path& folder) {
  const Path file = traces.passing_file("profile", folder.native());
  if (const auto kept = Json::try_parse(read_if_exists(file).value_or("null")); kept && kept->is_object()) {
    Profile profile = profile_from(*kept);
    if (now() - (*kept)["time"].integer() < trusted_for &&
        (*kept)["stamp"].text() == settings_stamp(places, profile.checkout)) {
      return profile;
    }
  }
  const ProcessResult result = run_process(
      {.arguments = {our_program("cm"), "hook", "--profile", "--project", folder}, .timeout = lock_patience});
  auto answer = Json::try_parse(result.output);
  if (!answer) fail("`cm hook --profile` {}: {}", result.timed_out ? "took too long" : "failed", trim(result.errors));
  Profile profile = profile_from(*answer);
  traces.write(file, answer->set("time", now()).set("stamp", settings_stamp(places, profile.checkout)).dump());
  return profile;
}

}  // namespace cm::hook
