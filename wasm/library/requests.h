// What the compiler's files of bindings share: reading a script's requests, and answering them.
#pragma once

#include <emscripten/val.h>

#include <exception>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/json_writer.h"
#include "engine/compile/model.h"

namespace arche {

Model readModel(const std::string& file, const emscripten::val& read);
// These two read a `Request` of web/package/request.ts.
Selection selectionIn(const emscripten::val& request);
std::optional<Time> lengthIn(const emscripten::val& request);
// `unsimulated` are rows of the Program's table, which become notes.
void writeDiagnostics(JsonWriter& json, const Instance& built, const std::vector<Index>& unsimulated);
// Why each TypeScript body that runs in QuickJS does.
void writeExplanations(JsonWriter& json, const Instance& built);
void writeSpan(JsonWriter& json, const Sources& sources, const Span& span);

// An exception would reach JavaScript without its text.
template <typename Write>
emscripten::val answer(Write write) {
  emscripten::val result = emscripten::val::object();
  try {
    JsonWriter json;
    json.beginObject();
    write(json, result);
    json.endObject();
    result.set("report", json.take());
  } catch (const std::bad_alloc&) {
    result.set("refusal", "out of memory");
  } catch (const std::exception& error) {
    result.set("refusal", std::string(error.what()));
  }
  return result;
}

}  // namespace arche
