#include "engine/fmi/archive.h"

#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {

std::string writeXmlElements(const std::vector<XmlElement>& elements) {
  JsonWriter json;
  json.array(elements, [&](const XmlElement& element) {
    json.beginArray();
    json.value(element.depth);
    json.value(element.name);
    json.beginObject();
    for (const auto& [key, value] : element.attributes) json.key(key).value(value);
    json.endObject();
    json.endArray();
  });
  return json.take();
}

std::vector<XmlElement> readXmlElements(std::string_view json) {
  std::vector<XmlElement> elements;
  for (const Json& row : parseJson(json)) {
    XmlElement& element = elements.emplace_back(XmlElement{row.at(0).get<Index>(), row.at(1).get<std::string>()});
    for (auto entry = row.at(2).begin(); entry != row.at(2).end(); ++entry)
      element.attributes.emplace(entry.key(), entry.value().get<std::string>());
  }
  return elements;
}

Refusal damagedArchive(std::string_view why) {
  return Refusal(concat("it is no zip archive, or a damaged one (", why, "); export or copy the FMU again"));
}

Refusal missingDescription() {
  return Refusal(concat("it has no ", kDescriptionFile, " at its top; zip an FMU's files, and not their folder"));
}

Refusal oversizedDescription() {
  return Refusal(concat("its ", kDescriptionFile, " is larger than ", limits::kFileBytes >> 20U,
                        " MB; export it without its inner variables"));
}

Refusal malformedDescription(std::string_view why) {
  return Refusal(concat("its ", kDescriptionFile, " is faulty (", why, "); export the FMU again"));
}

}  // namespace arche
