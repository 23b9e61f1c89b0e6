// A routine as a skill of the person's agent.
#pragma once

#include <string>

#include "agents/agent.h"
#include "index/routines.h"
#include "stages/gate/gate.h"

namespace cm::mine {

struct RoutineSkill {
  const agents::Agent* agent = nullptr;
  std::string name;
  Path file;
  std::string content;
  gate::Judgement judgement;  // unless it allows, one of that agent's skills or commands covers it
};

// Writes nothing. With no `agent`, for the one that was asked most often; with no `name`, named after the routine.
RoutineSkill skill_for(index::Store& store, const index::Vocabulary& vocabulary, const index::Location& location,
                       const index::Routine& routine, const agents::Agent* agent = nullptr,
                       const std::string& name = "");

// Writes the file and closes the routine, under the living Run. Throws if the gate stops it, or the file exists.
void save_skill(index::Store& store, const index::Location& location, const index::Routine& routine,
                const RoutineSkill& skill);

}  // namespace cm::mine
