#pragma once
#include <cstdlib>
#define TUNE(name, value) \
  inline const double name = std::getenv("T_" #name) ? std::atof(std::getenv("T_" #name)) : value
