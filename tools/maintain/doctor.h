// Checks each link from the agents to the published block. Changes nothing and calls no model.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "index/store.h"

namespace cm::maintain {

enum class Health {
  ok,
  note,     // cm works, but could do more
  problem,  // something that was set up does not work
};
constexpr auto names_of(Health /*tag*/) {
  return std::to_array<std::string_view>({"ok", "note", "problem"});
}

struct Diagnosis {
  std::string check;
  Health health = Health::ok;
  std::string detail;
  std::string fix;
};
using Diagnoses = std::vector<Diagnosis>;

Diagnoses examine();

// The parts of examine() in doctor_wiring.cpp. They need no store, so they also run beside a damaged one.
void check_programs(Diagnoses& diagnoses);
void check_agent(Diagnoses& diagnoses, const Places& places, const Settings& settings, const std::string& agent);
void check_schedule(Diagnoses& diagnoses, const Places& places, const Settings& settings);

// Loads the model and embeds one text. A server is not called.
Diagnosis embeddings_health(const index::Store& store);

}  // namespace cm::maintain
