// One file that holds a block.
#pragma once

#include <functional>

#include "stages/publish/edits.h"
#include "stages/publish/layout.h"
#include "stages/publish/policy.h"
#include "stages/publish/publish.h"

namespace cm::publish {

struct Page {
  Path file;
  Audience audience;
  std::string preamble;    // goes above the block if we make the file
  bool is_global = false;  // the user's own file, in no checkout
};

// Takes in what has changed in the file since it was last seen.
void read_page(index::Store& store, const index::Location& location, const Page& page, Publication& report);

// Makes the page's block hold the memories that `choose` gives and the policy allows, and returns those over the
// budget. `choose` is asked again if someone else wrote the file meanwhile. A block with nothing in it is taken out,
// and so is a file that we made and that then holds nothing else.
std::vector<index::Memory> write_page(index::Store& store, const index::Location& location, Policy& policy,
                                      const Page& page, const Budget& budget,
                                      const std::function<std::vector<index::Memory>()>& choose, Publication& report);

}  // namespace cm::publish
