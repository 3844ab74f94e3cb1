// An FMU is a zip archive, whose modelDescription.xml says what it offers. Libraries do the unzipping and the parsing,
// and each build links its own: native/xml.cpp, or wasm/fmi_host.cpp, which calls script/index.ts.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

constexpr std::string_view kDescriptionFile = "modelDescription.xml";

struct XmlElement {
  Index depth = 0;  // the root's is 0
  std::string name;
  std::map<std::string, std::string, std::less<>> attributes;

  // `otherwise` when it is absent.
  [[nodiscard]] std::string_view attribute(std::string_view key, std::string_view otherwise = "") const {
    const auto found = attributes.find(key);
    return found == attributes.end() ? otherwise : found->second;
  }
};

// The description's elements, parents first. Nothing else in the archive is unpacked. Throws a Refusal.
std::vector<XmlElement> readDescriptionXml(std::string_view archive);

// As JSON, `[[depth, name, { attributes }], …]`, for a build that has no XML library of its own.
std::string writeXmlElements(const std::vector<XmlElement>& elements);
std::vector<XmlElement> readXmlElements(std::string_view json);

// What every build says when that fails.
Refusal damagedArchive(std::string_view why);
Refusal missingDescription();
Refusal oversizedDescription();
Refusal malformedDescription(std::string_view why);

}  // namespace arche
