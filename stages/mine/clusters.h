// Groups short texts that say much the same in several conversations.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "index/records.h"

namespace cm::mine {

struct Utterance {
  Strings terms;  // sorted, each once
  std::string conversation;
  index::RowId turn = 0;
  std::int64_t day = 0;
};

struct Cluster {
  struct Member {
    size_t utterance = 0;
    double similarity = 0;  // to the cluster's centre
  };
  std::vector<Member> members;  // the most typical first
  Strings core;                 // the terms that many of them have
};

// The strongest first. No two are much alike, or share many turns.
std::vector<Cluster> clusters_of(std::span<const Utterance> utterances);

}  // namespace cm::mine
