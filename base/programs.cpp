#include "base/programs.h"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "base/error.h"
#include "base/places.h"
#include "base/process.h"

namespace cm {
namespace {

Path running_program() {
#ifdef __APPLE__
  std::string path(PATH_MAX, '\0');
  auto size = static_cast<std::uint32_t>(path.size());
  return _NSGetExecutablePath(path.data(), &size) == 0 ? real_path(path.c_str()) : Path();
#else
  std::error_code unknown;
  return fs::read_symlink("/proc/self/exe", unknown);
#endif
}

// Asked at the start, since an upgrade moves the files of a server that is running.
const Path program_at_start = running_program();

Path programs_folder() {
  if (program_at_start.empty()) fail("cannot tell where cm is installed");
  const Path folder = program_at_start.parent_path();
  const bool is_launched = program_at_start.filename() == "cm-loader";  // see base/launcher
  return is_launched ? folder.parent_path().parent_path() / "bin" : folder;
}

}  // namespace

Path our_program(std::string_view name) {
  Path beside = programs_folder() / name;
  // A package manager's link on the PATH outlives the versioned folder that it points into.
  const auto linked = find_program(std::string(name));
  return linked && real_path(*linked) == real_path(beside) ? linked->lexically_normal() : beside;
}

Variables store_variables() {
  const Places places = Places::from_environment();
  Variables variables;
  for (const char* name : {"CM_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"}) {
    if (environment(name)) variables[name] = places.folder(name, {});
  }
  return variables;
}

std::string shell_call(const Variables& variables, const Path& program) {
  std::string call;
  for (const auto& [name, value] : variables) call += fmt::format("{}={} ", name, shell_quote(value));
  call += shell_quote(program.native());
  if (contains(call, "\n")) fail("cannot put a path with a line break into a command: {}", call);
  return call;
}

// An agent passes its own folder on to its hooks.
std::string hook_call() {
  return shell_call(store_variables(), our_program("cm-hook"));
}

}  // namespace cm
