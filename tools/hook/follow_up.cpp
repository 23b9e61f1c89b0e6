#include "tools/hook/follow_up.h"

#include <unistd.h>

#include "base/error.h"
#include "base/programs.h"
#include "base/settings.h"
#include "index/projects.h"
#include "tools/hook/checkpoint.h"
#include "tools/hook/traces.h"

namespace cm::hook {
namespace {

constexpr Time least_time_between_dreams = 30 * one_minute;

constexpr unsigned checkpoint_seconds = 60;

void store_checkpoint(const Path& transcript, const std::string& source) {
  index::Store store(index::Access::append);
  auto checkpoint = checkpoint_of(store, transcript);
  if (!checkpoint) {
    // The conversation may have turned private since its last checkpoint.
    for (const auto& earlier : index::list_checkpoints(store.db(), std::nullopt)) {
      if (earlier.source == source || earlier.name == source) index::remove_checkpoint(store.db(), earlier);
    }
    return;
  }
  const index::Location location = index::working_location(store.db(), checkpoint->project);
  if (!store.settings.for_project(location.checkout).flag("hooks.checkpoints")) return;
  checkpoint->name = checkpoint->source = source;
  index::save_checkpoint(store.db(), *checkpoint);
}

bool claim_dream(const Places& places, const Traces& traces) {
  const Settings settings = Settings::load(places.config_file());
  if (!settings.flag("hooks.dream_on_end")) return false;
  const auto lock = FileLock::try_to_take(traces.file("dream.lock"));
  const auto age = age_of(traces.file("dream.log"));
  if (!lock || (age && *age < least_time_between_dreams)) return false;
  // Another writer is most likely a dream, and waiting behind it would let them pile up.
  if (!FileLock::try_to_take(places.lock_file())) return false;
  traces.touch(traces.file("dream.log"));
  return true;
}

}  // namespace

void follow_up(const Path& transcript, const std::string& source, bool may_dream) {
  const Places places = Places::from_environment();
  const Traces traces(places.data);
  alarm(checkpoint_seconds);
  try {
    if (is_file(transcript)) store_checkpoint(transcript, source);
  } catch (const Error& error) {
    traces.write(traces.file("last-error"), fmt::format("{} checkpoint: {}\n", format_time(now()), error.what()));
  }
  const bool dreams = may_dream && claim_dream(places, traces);
  if (dreams)
    start_detached({our_program("cm"), "dream", "--all", "--unattended"}, Descriptor(), traces.file("dream.log"));
  traces.remove_old_files();
}

}  // namespace cm::hook
