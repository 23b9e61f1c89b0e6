// Distributions ship fmt only as a shared library. Taking the addresses of its entry points, compiled here from its
// headers, puts them into the static cm-hook.
#include <fmt/format.h>

#include <tuple>

// The same goes for toml++, which reads front matter.
#define TOML_HEADER_ONLY 0
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>

extern const auto fmt_entry_points = std::tuple{
    static_cast<std::string (*)(fmt::string_view, fmt::format_args)>(&fmt::vformat),
    static_cast<void (*)(fmt::string_view, fmt::format_args)>(&fmt::vprint),
    static_cast<void (*)(std::FILE*, fmt::string_view, fmt::format_args)>(&fmt::vprint),
};

// SQLite refers to dlopen for extensions, which cm never loads and a static program cannot. The linker sends it here.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the name is the linker's
extern "C" void* __wrap_dlopen(const char* /*file*/, int /*mode*/) {
  return nullptr;
}
