// The translator runs in the JavaScript engine that runs this module. QuickJS has too little stack there to parse a
// long body. wasm/CMakeLists.txt puts `loadTranslator` in the module's script, or else its host gives it.
#include <emscripten/val.h>

#include "engine/script/translator.h"

namespace arche {

std::string translateTypeScript(const std::string& job) {
  static const emscripten::val kTranslate = emscripten::val::module_property("loadTranslator")();
  return kTranslate(job).as<std::string>();
}

}  // namespace arche
