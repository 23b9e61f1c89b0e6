#include "base/resources.h"

#include "base/error.h"
#include "base/places.h"
#include "base/strings.h"

namespace cm {
namespace {

std::optional<std::string> users_resource(std::string_view name) {
  const Path file = Places::from_environment().config / name;
  const auto content = read_if_exists(file);
  if (!content) return std::nullopt;
  if (content->find('\0') != std::string::npos) fail("{} is UTF-16 or binary; save it as UTF-8", file.string());
  return replace_all(replace_all(without_bom(*content), "\r\n", "\n"), "\r", "\n");
}

}  // namespace

std::vector<Resource> resources_in(std::string_view folder) {
  std::vector<Resource> found;
  for (const auto& resource : all_resources()) {
    if (resource.name.starts_with(folder)) found.push_back(resource);
  }
  return found;
}

std::string_view built_in_resource(std::string_view name) {
  for (const auto& resource : all_resources()) {
    if (resource.name == name) return resource.content;
  }
  fail("{} was not compiled into this build", name);
}

std::string overridable_resource(std::string_view name) {
  return users_resource(name).value_or(std::string(built_in_resource(name)));
}

std::vector<std::string> list_resource(std::string_view name) {
  const std::string both = std::string(built_in_resource(name)) + "\n" + users_resource(name).value_or("");
  std::vector<std::string> lines;
  for (const auto raw : split_lines(both)) {
    const auto line = trim(raw);
    if (!line.empty() && !line.starts_with('#')) lines.emplace_back(line);
  }
  return lines;
}

std::vector<std::string> word_resource(std::string_view name) {
  std::vector<std::string> words;
  for (const auto& line : list_resource(name)) {
    for (const auto word : split(line, ' ')) {
      if (!word.empty()) words.emplace_back(word);
    }
  }
  return words;
}

std::string_view version() {
  return CM_VERSION;
}

}  // namespace cm
