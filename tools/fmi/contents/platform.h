// Where an FMU keeps the shared library for the machine that this is built for.
#pragma once

#include <string>

#include "engine/base/text.h"
#include "engine/fmi/description.h"

namespace arche {

// Such as `binaries/x86_64-linux/`. FMI 2.0's names say nothing of the processor.
inline std::string binariesFolder(FmiVersion version) {
#ifdef __aarch64__
  constexpr std::string_view kProcessor = "aarch64";
#else
  constexpr std::string_view kProcessor = "x86_64";
#endif
  return version == FmiVersion::Two ? "binaries/linux64/" : concat("binaries/", kProcessor, "-linux/");
}

inline std::string binaryPath(FmiVersion version, std::string_view identifier) {
  return concat(binariesFolder(version), identifier, ".so");
}

}  // namespace arche
