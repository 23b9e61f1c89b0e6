#pragma once

#include <string>

#include "base/files.h"

namespace cm::text {

// As UTF-8 without a BOM, also from UTF-16 and Windows-1252, which editors and spreadsheets still save.
std::string read_text_file(const Path& file);

}  // namespace cm::text
