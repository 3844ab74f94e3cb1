// What a model declares, by name. Nothing here needs a type or a value to be worked out, so it is complete before
// the compiler starts, and every compilation of the model shares it.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/check/modules.h"
#include "engine/check/state_tree.h"
#include "engine/syntax/diagnostics.h"
#include "engine/syntax/model_tree.h"

namespace arche {

// One name may be declared once in each of these.
enum class Namespace : std::uint8_t { Constant, Type, Connector, Component, System, Callable };

// The names of the built-in types, in the order in which a Program numbers them.
constexpr std::array<std::string_view, 13> kBuiltInTypeNames{"bool",    "int8",   "int16",   "int32",  "int64",
                                                             "uint8",   "uint16", "uint32",  "uint64", "float32",
                                                             "float64", "string", "duration"};

// An enum, a record or a message.
struct DeclaredType {
  const EnumDecl* enumeration = nullptr;
  const RecordDecl* record = nullptr;
  std::unordered_map<std::string_view, Index> positions;  // of its values or its fields

  [[nodiscard]] bool isMessage() const { return record != nullptr && record->isMessage; }
  [[nodiscard]] const Name& name() const { return record != nullptr ? record->name : enumeration->name; }
  [[nodiscard]] const Name& nameAt(Index position) const {
    return record != nullptr ? record->fields[position].name : enumeration->values[position];
  }
};

// A table or a top-level function. They are called alike, so they share their names.
struct DeclaredCallable {
  const TableDecl* table = nullptr;
  const FunctionDecl* function = nullptr;

  [[nodiscard]] const Name& name() const { return table != nullptr ? table->name : function->name; }
};

class Declarations {
 public:
  // The trees must outlive this. A name that is taken is reported, and its second declaration is left out.
  void declare(const std::deque<FileTree>& files, const Sources& sources, Diagnostics& diagnostics);

  // The row that a name means, or kNone. A user's name hides a library's, and `electrical.Pin` reaches the hidden one.
  // Throws a SourceError when two libraries have the name.
  [[nodiscard]] Index find(Namespace space, const Name& name) const;
  [[nodiscard]] const Name& nameOf(Namespace space, Index row) const;
  // As the model's own file writes it: `can.ACK`.
  [[nodiscard]] std::string fullName(const Name& declared) const {
    return modules_.prefixOf(declared.span.file) + declared.text;
  }
  // The full names, in the alphabetical order of their last words.
  [[nodiscard]] std::vector<std::string> names(Namespace space) const;
  // The last words of the names that may follow a library's.
  [[nodiscard]] std::vector<std::string> namesIn(Namespace space, const Name& library) const;
  // Whether it is an import's alias, or a standard library that the model imports.
  [[nodiscard]] bool isLibrary(const Name& name) const;
  // The standard library that the text is in, or nothing.
  [[nodiscard]] std::string_view libraryOf(const Span& span) const;

  // The rows, in the order written. Components and systems share a table.
  std::vector<const ConstDecl*> constants;
  std::vector<DeclaredType> types;
  std::vector<const ConnectorDecl*> connectors;
  std::vector<DeclaredCallable> callables;
  std::vector<const ComponentDecl*> components;  // each with all that it inherits
  std::vector<StateTree> machines;               // beside `components`; empty for one with no `states` block

 private:
  void declareFile(const FileTree& file, const Sources& sources, Diagnostics& diagnostics);
  void claim(Namespace space, const Name& name, Index row, const Sources& sources);

  // For each namespace, the rows that go by each name: one for each library or module, at most.
  std::array<std::map<std::string_view, std::vector<Index>>, 6> rows_;
  std::vector<std::string_view> libraries_;  // of each file
  Modules modules_;
  std::deque<ComponentDecl> merged_;
};

}  // namespace arche
