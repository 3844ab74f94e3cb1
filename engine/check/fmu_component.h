// The component that an `fmu` block declares. It is written as text and parsed like any other, so the compiler and an
// editor need to know little of FMUs.
#pragma once

#include <string>

#include "engine/fmi/description.h"

namespace arche {

struct LoadedFmu {
  std::string path;
  std::string archive;
  FmuDescription description;
};

// Its members follow the description's variables, element by element, so a part's data holds their values in that
// order.
std::string componentText(const FmuDescription& fmu);

// A constant that has exactly this value, an infinity and a negative zero too.
std::string floatText(double number);

}  // namespace arche
