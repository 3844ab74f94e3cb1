#pragma once

#include "tools/fmi/contents/variables.h"

namespace arche {

// The text of an exported FMU's modelDescription.xml.
std::string writeModelDescription(const Program& program, FmiVersion version, std::string_view identifier,
                                  std::string_view token, const std::vector<ExportedVariable>& variables);

}  // namespace arche
