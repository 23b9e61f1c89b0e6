// A quick reading of what an agent has loaded. agents/instructions.h is the thorough one, too slow for a hook.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/places.h"

namespace cm::hook {

// Text in which a statement is found whatever its case, spacing and Markdown.
class LoadedText {
 public:
  void add(std::string_view text);
  bool has(std::string_view statement) const;
  bool empty() const { return letters_.empty(); }

 private:
  std::string letters_;
};

// The instruction files that `agent` loads when it works in `folder`, with their imports.
LoadedText loaded_by(std::string_view agent, const Places& places, const Path& checkout, const Path& folder);

// The lines of these files' blocks that are not in `loaded`. Topic files, and rules that hold only for some paths, are
// left out.
LoadedText published_but_not_in(const LoadedText& loaded, const std::vector<Path>& block_files);

}  // namespace cm::hook
