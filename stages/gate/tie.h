#pragma once

namespace cm::gate {

// How a statement stands to a memory, more finely than a verdict says.
enum class Tie {
  none,
  resembles,  // much the same, but it has a word that matters which the memory lacks: it confirms nothing
  repeats,    // adds nothing and changes nothing
  differs,    // close, and perhaps a change: a person has to look
  opposes,    // plainly a change: both cannot hold
};

}  // namespace cm::gate
