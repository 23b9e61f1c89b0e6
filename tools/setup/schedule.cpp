#include "tools/setup/schedule.h"

#include <unistd.h>

#include "agents/agent.h"
#include "base/error.h"
#include "base/process.h"
#include "base/programs.h"
#include "base/resources.h"

namespace cm::setup {
namespace {

constexpr const char* job = "cm-nightly";
constexpr const char* timer = "cm-nightly.timer";

ProcessResult call(const Settings& settings, const std::string& tool, Strings arguments, std::string input = {}) {
  arguments.insert(arguments.begin(), settings.text("install." + tool));
  return run_process({.arguments = arguments, .input = std::move(input), .environment = {{"LC_ALL", "C"}}});
}

void require(const Settings& settings, const std::string& tool, const Strings& arguments, std::string input = {}) {
  const ProcessResult result = call(settings, tool, arguments, std::move(input));
  if (!result.ok()) fail("`{} {}` failed: {}", tool, join(arguments, " "), one_line(result.errors));
}

std::string launchd_domain() {
  return fmt::format("gui/{}", getuid());
}

// A scheduler's own PATH lacks the agent that may do the dreaming, and the node that it may need.
Variables nightly_variables() {
  Strings folders;
  const auto add = [&](const std::string& folder) { add_once(folders, folder); };
  add(our_program("cm-dispatcher").parent_path());
  Strings programs = agents::wired_names();
  programs.insert(programs.end(), {"node", "git"});
  for (const auto& name : programs) {
    const auto program = find_program(name);
    if (!program) continue;
    // A version manager makes a link for each shell, which goes with it. Other links outlast an upgrade.
    if (!contains(program->native(), "_multishells/")) add(program->parent_path());
    add(real_path(program->parent_path()));
  }
  add("/usr/bin");
  add("/bin");
  Variables variables = agents::place_variables();
  for (const auto& name : list_resource("data/install/nightly_variables.txt")) {
    const auto value = environment(name.c_str());
    if (!value) continue;
    if (value->find_first_of("@?\n") == std::string::npos) {
      variables[name] = *value;
    } else {
      warn(fmt::format("the nightly run does not get {}, whose value may hold a password", name));
    }
  }
  variables["PATH"] = join(folders, ":");
  return variables;
}

std::string fill(std::string_view resource, const Variables& values) {
  std::string text(built_in_resource(fmt::format("data/install/{}", resource)));
  for (const auto& [name, value] : values) text = replace_all(text, fmt::format("@{}@", name), value);
  return text;
}

std::string without_specifiers(std::string_view text) {
  return replace_all(text, "%", "%%");
}

std::string systemd_word(std::string_view word) {
  return "\"" + without_specifiers(replace_all(replace_all(word, "\\", "\\\\"), "\"", "\\\"")) + "\"";
}

std::string xml_text(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

std::string systemd_service(const Path& log) {
  Strings assignments;
  for (const auto& [name, value] : nightly_variables()) {
    assignments.push_back(systemd_word(fmt::format("{}={}", name, value)));
  }
  return fill("cm-nightly.service", {{"DISPATCHER", systemd_word(our_program("cm-dispatcher").native())},
                                     {"ENVIRONMENT", join(assignments, " ")},
                                     {"LOG", without_specifiers(log.native())}});
}

std::string launchd_job(const Path& log, const std::string& hour) {
  Strings pairs;
  for (const auto& [name, value] : nightly_variables()) {
    pairs.push_back(fmt::format("<key>{}</key><string>{}</string>", name, xml_text(value)));
  }
  return fill("cm-nightly.plist", {{"DISPATCHER", xml_text(our_program("cm-dispatcher").native())},
                                   {"ENVIRONMENT", join(pairs, "\n    ")},
                                   {"HOUR", hour},
                                   {"LOG", xml_text(log.native())}});
}

// cron skips what falls due during sleep, so the line fires every hour and runs once for each date.
std::string cron_line(const Path& log, const std::string& hour) {
  const std::string command = fmt::format(
      R"sh(cd {} && [ "$(cat nightly.date 2>/dev/null)" != "$(date +%F)" ] && date +%F >nightly.date && {} --all >{} 2>&1)sh",
      shell_quote(log.parent_path().native()), shell_call(nightly_variables(), our_program("cm-dispatcher")),
      log.filename().string());
  return fmt::format("0 {}-23 * * * {}{}", hour, replace_all(command, "%", "\\%"), line_tag);
}

}  // namespace

bool Schedule::is_scheduler(std::string_view name) {
  return name == "systemd" || name == "launchd" || name == "cron";
}

std::string Schedule::choose() const {
  if (std::string named = settings_.text("install.scheduler"); named != "auto") return named;
  if (find_program(settings_.text("install.launchctl"))) return "launchd";
  // Containers and WSL often have systemctl and no user manager behind it.
  if (call(settings_, "systemctl", {"--user", "show-environment"}).ok()) return "systemd";
  return find_program(settings_.text("install.crontab")) ? "cron" : "none";
}

Path Schedule::launchd_file() const {
  return places_.home / "Library/LaunchAgents" / fmt::format("{}.plist", job);
}

std::vector<Part> Schedule::parts(const std::string& scheduler) const {
  const std::string hour = std::to_string(settings_.integer("install.hour"));
  const std::string nightly = fmt::format("nightly run at {}:00", hour);
  const auto part = [&](PartKind kind, const std::string& what, const Path& file, const std::string& text) {
    return Part{.kind = kind, .owner = scheduler, .what = what, .file = file, .text = text};
  };
  if (scheduler == "cron") return {part(PartKind::crontab, nightly, "crontab", cron_line(log_file(), hour))};
  if (scheduler == "launchd") return {part(PartKind::own_file, nightly, launchd_file(), launchd_job(log_file(), hour))};
  if (scheduler != "systemd") return {};
  const Path folder = environment("XDG_CONFIG_HOME").value_or(places_.home / ".config") + "/systemd/user";
  return {part(PartKind::own_file, "the dispatcher as a service", folder / "cm-nightly.service",
               systemd_service(log_file())),
          part(PartKind::own_file, nightly, folder / timer, fill(timer, {{"HOUR", hour}}))};
}

void Schedule::start(const std::string& scheduler) const {
  if (scheduler == "systemd") {
    require(settings_, "systemctl", {"--user", "daemon-reload"});
    require(settings_, "systemctl", {"--user", "enable", "--now", timer});
  } else if (scheduler == "launchd") {
    stop(scheduler);  // launchd reads a job's file only when it loads it
    require(settings_, "launchctl", {"bootstrap", launchd_domain(), launchd_file()});
  }
}

// A job that is not running is as good as stopped, so failure is no error.
void Schedule::stop(const std::string& scheduler) const {
  if (scheduler == "systemd") call(settings_, "systemctl", {"--user", "disable", "--now", timer});
  if (scheduler == "launchd") call(settings_, "launchctl", {"bootout", launchd_domain() + "/" + job});
}

bool Schedule::is_running(const std::string& scheduler) const {
  if (scheduler == "systemd") return call(settings_, "systemctl", {"--user", "is-active", timer}).ok();
  if (scheduler == "launchd") return call(settings_, "launchctl", {"print", launchd_domain() + "/" + job}).ok();
  return scheduler == "cron" && contains(read_crontab().value_or(""), line_tag);
}

Content Schedule::read_crontab() const {
  const ProcessResult result = call(settings_, "crontab", {"-l"});
  if (result.ok()) return result.output;
  // To take any other failure for an empty crontab would erase the user's jobs.
  if (contains(result.errors, "no crontab") || contains(result.errors, "can't open")) return std::nullopt;
  fail("`{} -l` failed: {}", settings_.text("install.crontab"), one_line(result.errors));
}

void Schedule::write_crontab(const Content& content) const {
  require(settings_, "crontab", {content ? "-" : "-r"}, content.value_or(""));
}

}  // namespace cm::setup
