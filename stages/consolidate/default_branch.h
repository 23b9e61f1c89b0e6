// What the default branch of a repository once had and no longer has.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/clock.h"
#include "base/git.h"

namespace cm::consolidate {

// The commit at its tip: the local branch, or the remote's if that is ahead. Nothing if no branch can be told to be it.
std::optional<std::string> default_branch_tip(const Checkout& checkout);

// Each by name, with the time of the commit that removed it.
struct Removals {
  std::map<std::string, Time, std::less<>> paths;  // files and folders, by every tail of their path
  std::map<std::string, Time, std::less<>> scripts;
  std::map<std::string, Time, std::less<>> dependencies;
};

// Nothing if git fails.
std::optional<Removals> removals_on(const Checkout& checkout, const std::string& tip);

}  // namespace cm::consolidate
