#pragma once

#include "engine/fmi/archive.h"

namespace arche {

// The text of a modelDescription.xml. Throws a Refusal.
std::vector<XmlElement> parseDescriptionXml(std::string_view text);

}  // namespace arche
