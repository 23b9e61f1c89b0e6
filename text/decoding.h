// Bytes into text. A file is UTF-8, unless its byte order mark says UTF-16; nothing is guessed.
#pragma once

#include <string>
#include <string_view>

#include "base/files.h"

namespace cm::text {

// UTF-16 becomes UTF-8, and lines that all end in a lone CR get LF. Other text stays as it is, stray bytes and all: an
// agent reads past those. This and the others throw an Error that names the file and the cause.
std::string decode(const Path& file, std::string bytes);

// Valid UTF-8 without a BOM.
std::string read_text_file(const Path& file);

// False for UTF-16 and binary content, which adding UTF-8 lines would damage.
bool is_editable_text(std::string_view bytes);
void require_editable_text(const Path& file, std::string_view bytes);

}  // namespace cm::text
