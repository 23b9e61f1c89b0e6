#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace cm {

// A failure that the user can act on. Its message names the file or value, the cause and, where known, the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

// Prints to standard error, once a process for each distinct message. Thread safe.
void warn(std::string_view message);

// The system's words for an errno value.
std::string errno_text(int number);

}  // namespace cm
