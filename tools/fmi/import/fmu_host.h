// The process that an FMU runs in: archec again, started with a command that is not for users.
#pragma once

#include <string>
#include <string_view>

namespace arche {

constexpr std::string_view kFmuHostCommand = "--host-fmu";

// Answers the requests in the channel's file, which lies in the folder of the unpacked FMU, until the last.
[[noreturn]] void hostFmu(const std::string& channelPath, const std::string& instanceName);

}  // namespace arche
