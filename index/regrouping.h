// Carries what the store holds along when projects are joined, split or moved.
#pragma once

#include "index/projects.h"

namespace cm::index {

Project add_project(Database& db, const Path& root, const std::string& remote);

void join_projects(Database& db, RowId from, RowId into);

// Makes a project of the repository at `root` and its working trees. It takes the conversations that were held there
// and the memories that were learnt there; one that was learnt on both sides is copied.
Project split_project(Database& db, const Project& from, const Path& root);

// The checkout's record, blocks and undo log follow it to another path.
void move_checkout(Database& db, const Path& from, const Path& to);
void forget_checkout(Database& db, const Path& root);

}  // namespace cm::index
