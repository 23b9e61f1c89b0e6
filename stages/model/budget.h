// The daily cap.
#pragma once

#include <functional>

#include "index/store.h"
#include "stages/model/backend.h"

namespace cm {

Spending spent_today(Store& store);

// Why a call of this size may not be made today, after `planned` more has been spent; empty if it may.
std::string why_capped(Store& store, std::int64_t tokens, const Spending& planned = {});

// Makes one call within the cap and records its cost. Throws ModelFailure.
Reply call_within_cap(Store& store, std::string_view model, std::int64_t input_tokens,
                      const std::function<Reply()>& call);

}  // namespace cm
