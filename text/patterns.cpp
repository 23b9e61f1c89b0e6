#include "text/patterns.h"

#include <re2/re2.h>

#include "base/error.h"
#include "base/resources.h"
#include "base/strings.h"

namespace cm::text {

Patterns::Patterns(std::string_view resource, Reach reach) {
  std::string pattern = join(list_resource(resource), "|");
  if (reach == Reach::whole_text) pattern = R"(^(?:[\s\pP]|)" + pattern + ")*$";
  program_ = std::make_unique<RE2>("(?i)" + pattern, RE2::Quiet);
  if (!program_->ok()) fail("{}: bad pattern: {}", resource, program_->error());
}

Patterns::~Patterns() = default;

bool Patterns::match(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *program_);
}

}  // namespace cm::text
