#include "base/error.h"

#include <cstdio>
#include <mutex>
#include <set>
#include <string>
#include <system_error>

namespace cm {

void warn(std::string_view message) {
  static std::mutex mutex;
  static std::set<std::string> said;
  const std::lock_guard lock(mutex);
  if (said.emplace(message).second) fmt::print(stderr, "cm: warning: {}\n", message);
}

std::string errno_text(int number) {
  return std::generic_category().message(number);
}

}  // namespace cm
