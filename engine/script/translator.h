// Turns a body's TypeScript into JavaScript with the same lines. translator/index.ts does the work, with Sucrase and
// Acorn.
#pragma once

#include <string>
#include <string_view>

namespace arche {

// Takes a `Job` of translator/index.ts as JSON, and gives its `Translation` as JSON. Each build that has the compiler
// links its own: native/quickjs_translator.cpp, or wasm/compiler/translator_host.cpp.
std::string translateTypeScript(const std::string& job);

// The bundle of prelude/index.ts, as an expression.
std::string_view scriptPrelude();

}  // namespace arche
