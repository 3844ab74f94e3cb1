// Says what a Refusal is about. The engine knows what is wrong, and only its caller knows the flag or file it came in.
#pragma once

#include <string_view>

#include "engine/base/text.h"

namespace arche {

// Runs `work`, and puts `subject` before the text of any Refusal from it.
template <typename Work>
auto naming(std::string_view subject, Work work) {
  try {
    return work();
  } catch (const Refusal& refusal) {
    throw Refusal(concat(subject, ": ", refusal.what()));
  }
}

}  // namespace arche
