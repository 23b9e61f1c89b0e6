// Changes that can be proposed to the lines of an instruction file that a person wrote.
#pragma once

#include "tools/lint/lint.h"

namespace cm::lint {

// From 1, both included.
struct LineSpan {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

Strings lines_at(const agents::InstructionFile& file, LineSpan span);

// Nothing if the file is not ours to change, or if the lines hold a marker.
std::optional<index::FileChange> with_lines(const LintScope& scope, const agents::InstructionFile& file, LineSpan span,
                                            const Strings& replacement);

}  // namespace cm::lint
