#pragma once

#include "stages/maintain/doctor.h"

namespace cm {

// Loads the model and embeds one text. A server is not called.
Diagnosis embeddings_health(const Store& store);

}  // namespace cm
