// The lines of an instruction file that a person wrote, and changes to them that can be proposed.
#pragma once

#include "text/statements.h"
#include "tools/lint/lint.h"

namespace cm::lint {

// From 1, both included.
struct LineSpan {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

// Those outside the published block, which has its own ways to change.
std::vector<text::Statement> own_statements(const agents::InstructionFile& file);

Strings lines_at(const agents::InstructionFile& file, LineSpan span);

// Nothing if the file is not ours to change, or if the lines hold a marker.
std::optional<index::FileChange> with_lines(const LintScope& scope, const agents::InstructionFile& file, LineSpan span,
                                            const Strings& replacement);

}  // namespace cm::lint
