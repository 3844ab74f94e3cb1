// The zip and XML libraries of the native programs come only as machine code, so JavaScript's stand in for them.
// wasm/CMakeLists.txt puts `loadFmuReader` in the module's script, or else its host gives it.
#include <emscripten/val.h>

#include "engine/base/limits.h"
#include "engine/fmi/archive.h"

namespace arche {

std::vector<XmlElement> readDescriptionXml(std::string_view archive) {
  static const emscripten::val kRead = emscripten::val::module_property("loadFmuReader")();
  const auto bytes = emscripten::typed_memory_view(archive.size(), reinterpret_cast<const uint8_t*>(archive.data()));
  const emscripten::val answer = kRead(bytes, std::string(kDescriptionFile), limits::kFileBytes);
  if (answer.isString()) return readXmlElements(answer.as<std::string>());
  const auto fault = answer["fault"].as<std::string>();
  if (fault == "missing") throw missingDescription();
  if (fault == "oversized") throw oversizedDescription();
  const auto why = answer["why"].as<std::string>();
  throw fault == "damaged" ? damagedArchive(why) : malformedDescription(why);
}

}  // namespace arche
