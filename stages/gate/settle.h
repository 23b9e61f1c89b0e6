// Gathers what standings_of() needs from the store, the gate and the files, and stores what it says.
#pragma once

#include "index/projects.h"

namespace cm::gate {

class LazyReader;

// Brings the standing of a project's memories up to date, under the living Run. It costs little when nothing has
// changed. Gives a line for people about each memory that leaves the block with no decision or newer statement behind
// that. See Gate for `also_ours`.
Strings settle(index::Store& store, index::RowId project, const Strings& also_ours = {});
Strings settle(index::Store& store, LazyReader& reader, index::RowId project, const Strings& also_ours = {});

// Records what a person did to memories of one project, and settles it. The decisions are made now. Except
// for a line typed into the block, none takes away another published line.
void decide(index::Store& store, index::RowId project, std::vector<index::Decision> decisions);

}  // namespace cm::gate
