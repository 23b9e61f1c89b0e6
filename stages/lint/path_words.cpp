#include "stages/lint/path_words.h"

#include "base/files.h"
#include "base/resources.h"
#include "base/text.h"

namespace cm {

bool has_file_extension(std::string_view word) {
  static const Strings extensions = list_resource("data/lint/extensions.txt");
  return contains(extensions, ascii_lower(Path(word).extension().native()));
}

}  // namespace cm
