// The language services, and all else of the compiler that JavaScript can call. web/language/types.ts has the answers'
// types. A file is named by its place in what `read` gave, and lines and columns count from 1.
#include <emscripten/bind.h>

#include "engine/base/encoding.h"
#include "engine/language/completion.h"
#include "engine/language/descriptions.h"
#include "engine/language/formatter.h"
#include "engine/language/references.h"
#include "engine/std/library.h"
#include "wasm/compiler/read_model.h"
#include "wasm/compiler/requests.h"

namespace arche {
namespace {

using emscripten::val;

val complete(ReadModel& read, Index file, Index line, Index column) {
  return answer([&](JsonWriter& json, val& /*result*/) {
    const Sources& sources = read.model().sources();
    const Completions found = completionsAt(read.resolver(), file, offsetOf(sources, file, line, column));
    writePlace(json.key("typed"), sources, found.typed);
    json.key("items").array(found.list, [&](const Completion& item) {
      json.beginObject();
      json.key("label").value(item.label);
      json.key("kind").value(item.kind);
      json.key("text").value(item.text);
      json.key("detail").value(item.detail);
      json.key("documentation").value(item.documentation);
      writeEdits(json.key("alsoEdits"), sources, item.import ? std::vector{*item.import} : std::vector<Edit>());
      json.endObject();
    });
  });
}

val describe(ReadModel& read, Index file, Index line, Index column) {
  return answer([&](JsonWriter& json, val& /*result*/) {
    const Sources& sources = read.model().sources();
    Resolver& resolver = read.resolver();
    const Words& words = resolver.wordsOf(file);
    const Index word = words.nameAt(offsetOf(sources, file, line, column));
    writePlace(json.key("name"), sources, words[word].span);
    json.key("meanings").array(resolver.meaningsOf(file, word), [&](const Symbol* symbol) {
      json.beginObject();
      writePlace(json.key("declaration"), sources, resolver.symbols.writtenAt(*symbol));
      json.key("summary").value(summaryOf(resolver, *symbol));
      json.key("documentation").value(documentationOf(resolver, *symbol));
      json.endObject();
    });
  });
}

val references(ReadModel& read, Index file, Index line, Index column, const std::string& newName) {
  return answer([&](JsonWriter& json, val& /*result*/) {
    const Sources& sources = read.model().sources();
    const References found = referencesAt(read.resolver(), file, offsetOf(sources, file, line, column));
    json.key("renameFault").value(renameFault(read.resolver(), found, newName));
    json.key("occurrences").array(found.occurrences, [&](const Occurrence& occurrence) {
      json.beginObject();
      writeSpan(json, sources, occurrence.span);
      json.key("isDeclaration").value(occurrence.isDeclaration);
      json.key("text").value(renamed(occurrence, sources.text(occurrence.span), newName));
      json.endObject();
    });
    json.key("doubts").array(found.doubts, [&](const Span& span) { writePlace(json, sources, span); });
  });
}

void writeOutline(JsonWriter& json, Resolver& resolver, const SymbolList& symbols) {
  json.array(among(symbols, ~kindsOf(NameKind::Parameter)), [&](const Symbol* symbol) {
    json.beginObject();
    json.key("name").value(symbol->name.text);
    json.key("kind").value(kindName(symbol->kind));
    json.key("detail").value(signatureOf(resolver, *symbol));
    writePlace(json.key("whole"), resolver.model.sources(), extentOf(resolver, *symbol));
    writeSpan(json, resolver.model.sources(), symbol->name.span);
    const bool isFmu = symbol->component != nullptr && symbol->component->fmuBlock != nullptr;
    writeOutline(json.key("children"), resolver, isFmu ? SymbolList() : symbol->children);
    json.endObject();
  });
}

val outline(ReadModel& read, Index file) {
  return answer([&](JsonWriter& json, val& /*result*/) {
    writeOutline(json.key("outline"), read.resolver(), read.resolver().symbols.inFile(file));
  });
}

val format(const std::string& name, const std::string& bytes) {
  return answer([&](JsonWriter& json, val& /*result*/) {
    Sources sources;
    const Index file = sources.add(name, decodeText(bytes).text);
    writeEdits(json.key("edits"), sources, formatEdits(sources, file));
  });
}

std::string libraryText(const std::string& name) { return std::string(standardLibrary(name).value_or("")); }

}  // namespace

EMSCRIPTEN_BINDINGS(compiler) {
  emscripten::class_<ReadModel>("ReadModel")
      .constructor<>()
      .function("read", &ReadModel::read)
      .function("check", &ReadModel::check)
      .function("build", &ReadModel::build)
      .function("world", &ReadModel::world)
      .function("page", &ReadModel::page)
      .function("complete", &complete)
      .function("describe", &describe)
      .function("references", &references)
      .function("outline", &outline);
  emscripten::function("format", format);
  emscripten::function("libraryText", libraryText);
}

}  // namespace arche
