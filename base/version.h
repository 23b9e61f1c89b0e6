#pragma once

#include <string_view>

namespace cm {

std::string_view version();

}  // namespace cm
