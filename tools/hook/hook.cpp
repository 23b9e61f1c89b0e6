#include "tools/hook/hook.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "base/error.h"
#include "base/process.h"
#include "base/programs.h"
#include "tools/hook/enforce.h"
#include "tools/hook/off_switch.h"
#include "tools/hook/reply.h"

namespace cm::hook {
namespace {

constexpr unsigned budget_seconds = 2;

void end_quietly_whatever_happens() {
  for (const int number : {SIGALRM, SIGPIPE, SIGSEGV, SIGBUS, SIGABRT, SIGXFSZ}) {
    std::signal(number, [](int /*number*/) { _exit(0); });
  }
  alarm(budget_seconds);
}

void note_work(const Traces& traces, std::string_view agent) {
  traces.touch(traces.file(fmt::format("seen-{}", agent)));
}

// What takes longer than a hook may is left to `cm`, which holds the lock until the checkpoint is stored.
void start_follow_up(const HookCall& call, const Traces& traces) {
  Strings arguments{our_program("cm"), "hook", call.event, "--follow-up"};
  if (!call.transcript.empty())
    arguments.insert(arguments.end(), {"--transcript", call.transcript, "--source", call.source()});
  start_detached(arguments, call.transcript.empty() ? Descriptor() : traces.announce_checkpoint(),
                 traces.file("follow-up.log"));
}

void answer(const std::string& event, const agents::Agent* agent, const Places& places, const Traces& traces) {
  const Moment moment = moment_of(event);
  if (moment == Moment::commit) {
    if (is_switched_off()) return;
    note_work(traces, "git");
    return start_follow_up({.event = event}, traces);
  }
  // Read even if unused, so that the agent's write does not fail.
  const std::string text = read_payload();
  if (environment(child_guard_variable)) return;
  if (moment == Moment::work && agent != nullptr && event != agent->hooks.stop_event && !is_switched_off())
    return note_work(traces, agent->name);

  const auto payload = parse_from_agent(text);
  if (!payload) fail("the input is not JSON");
  const HookCall call = read_call(event, agent, *payload);
  if (is_conversation_off(call, traces)) return traces.switch_off(call.session);
  note_work(traces, call.agent->name);
  if (call.moment == Moment::unknown || (call.moment == Moment::work && !may_hold_stop(call, traces))) return;
  if (call.moment == Moment::compaction || call.moment == Moment::end) return start_follow_up(call, traces);
  if (const Json reply = reply_to(call, places, traces); !reply.is_null()) {
    std::puts(reply.dump().c_str());
    std::fflush(stdout);
  }
}

}  // namespace

void run_hook(const std::string& event, const std::string& agent) {
  end_quietly_whatever_happens();
  if (moment_of(event) == Moment::commit && environment(child_guard_variable)) _exit(0);
  std::optional<Traces> traces;
  try {
    const Places places = Places::from_environment();
    traces.emplace(places.data);
    answer(event, agents::find_agent(agent), places, *traces);
  } catch (const std::exception& error) {
    if (traces)
      traces->write(traces->file("last-error"), fmt::format("{} {}: {}\n", format_time(now()), event, error.what()));
  }
  _exit(0);
}

}  // namespace cm::hook
