// Expat reads no outside entity, and bounds what an inner one may expand to.
#include "engine/fmi/native/xml.h"

#include <expat.h>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/fmi/native/zip.h"

namespace arche {
namespace {

struct ElementList {
  std::vector<XmlElement> elements;
  Index depth = 0;
};

}  // namespace

std::vector<XmlElement> parseDescriptionXml(std::string_view text) {
  const auto onStart = [](void* data, const char* name, const char** attributes) {
    ElementList& list = *static_cast<ElementList*>(data);
    XmlElement& element = list.elements.emplace_back(XmlElement{list.depth++, name});
    for (; *attributes != nullptr; attributes += 2) element.attributes.emplace(attributes[0], attributes[1]);
  };
  const auto onEnd = [](void* data, const char* /*name*/) { --static_cast<ElementList*>(data)->depth; };
  ElementList list;
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr), XML_ParserFree);
  XML_SetUserData(parser.get(), &list);
  XML_SetElementHandler(parser.get(), onStart, onEnd);
  if (XML_Parse(parser.get(), text.data(), static_cast<int>(text.size()), XML_TRUE) != XML_STATUS_OK) {
    throw malformedDescription(
        concat("line ", XML_GetCurrentLineNumber(parser.get()), ": ", XML_ErrorString(XML_GetErrorCode(parser.get()))));
  }
  return std::move(list.elements);
}

std::vector<XmlElement> readDescriptionXml(std::string_view archive) {
  for (ZipReader zip(archive); zip.next();) {
    if (zip.name() != kDescriptionFile) continue;
    if (zip.size() > limits::kFileBytes) throw oversizedDescription();
    std::string text;
    zip.read([&](std::string_view block) { text += block; });
    return parseDescriptionXml(text);
  }
  throw missingDescription();
}

}  // namespace arche
