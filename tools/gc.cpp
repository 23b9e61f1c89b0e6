#include "stages/night/gc.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace cm::cli {
namespace {

Exit gc_main(const Arguments& arguments) {
  const bool dry = arguments.has("--dry-run");
  index::Store store(dry ? index::Access::rehearse : index::Access::write);
  const night::Sweep done = night::collect_garbage(store);
  if (arguments.json()) {
    print_json(Json::object({{"turns", done.turns},
                             {"records", done.records},
                             {"compressed", done.compressed},
                             {"bytes_before", done.bytes_before},
                             {"bytes_after", done.bytes_after}}));
  } else {
    const auto megabytes = [](std::int64_t bytes) { return static_cast<double>(bytes) / 1e6; };
    say("{} {} and {}, and {} {}: from {:.1f} MB to {:.1f} MB.", dry ? "Would drop" : "Dropped",
        count_of(done.turns, "old turn"), count_of(done.records, "old record"), dry ? "compress" : "compressed",
        count_of(done.compressed, "long turn"), megabytes(done.bytes_before), megabytes(done.bytes_after));
  }
  return Exit::done;
}

const Registration gc_command([] {
  return Command{"gc",
                 Group::set_up,
                 "Drop and compress old history, as the retention settings say",
                 "cm gc --dry-run",
                 {{"--dry-run", "Say what would go and change nothing"}},
                 gc_main};
});

}  // namespace
}  // namespace cm::cli
