#include "base/version.h"

namespace cm {

std::string_view version() {
  return CM_VERSION;
}

}  // namespace cm
