// Each check adds what it finds in one file of a scope.
#pragma once

#include "tools/lint/lint.h"

namespace cm::lint {

void check_references(const LintScope& scope, const agents::InstructionFile& file, LintFindings& findings);
void check_form(const LintScope& scope, const agents::InstructionFile& file, LintFindings& findings);

// These load something once for all the files that they are given.
using FileList = std::vector<const agents::InstructionFile*>;
void check_against_checkout(const LintScope& scope, const FileList& files, LintFindings& findings);
void check_statements(const LintScope& scope, const FileList& files, LintFindings& findings);
void check_symbols(const LintScope& scope, const FileList& files, LintFindings& findings);

// These give savings.
void check_overruled(const LintScope& scope, const FileList& files, LintFindings& findings);
void check_seldom_needed(const LintScope& scope, const FileList& files, LintFindings& findings);

}  // namespace cm::lint
