// Gives each top-level declaration a row, and holds the rule for which of them a name means.
#include "engine/check/declarations.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/check/inheritance.h"

namespace arche {
namespace {

constexpr std::array<std::string_view, 6> kNouns{"constant",  "type",   "connector",
                                                 "component", "system", "function or table"};

DeclaredType withPositions(DeclaredType type, std::size_t count) {
  type.positions.reserve(count);
  for (Index position = 0; position < count; ++position) type.positions.emplace(type.nameAt(position).text, position);
  return type;
}

}  // namespace

void Declarations::declare(const std::deque<FileTree>& files, const Sources& sources, Diagnostics& diagnostics) {
  for (const FileTree& file : files) libraries_.emplace_back(file.library);
  modules_.gather(files, sources, diagnostics);
  for (const FileTree& file : files) declareFile(file, sources, diagnostics);
  mergeWithBases(*this, merged_, sources, diagnostics);
  for (const ComponentDecl* component : components)
    machines.push_back(component->machine ? StateTree(*component->machine, sources, diagnostics) : StateTree());
}

void Declarations::declareFile(const FileTree& file, const Sources& sources, Diagnostics& diagnostics) {
  const auto add = [&](Namespace space, const Name& name, auto& table, auto row) {
    if (diagnostics.attempt([&] { claim(space, name, sizeOf(table), sources); })) table.push_back(std::move(row));
  };
  for (const ConstDecl& decl : file.constants) add(Namespace::Constant, decl.name, constants, &decl);
  for (const EnumDecl& decl : file.enums)
    add(Namespace::Type, decl.name, types, withPositions({.enumeration = &decl}, decl.values.size()));
  for (const RecordDecl& decl : file.records)
    add(Namespace::Type, decl.name, types, withPositions({.record = &decl}, decl.fields.size()));
  for (const ConnectorDecl& decl : file.connectors) add(Namespace::Connector, decl.name, connectors, &decl);
  for (const TableDecl& decl : file.tables)
    add(Namespace::Callable, decl.name, callables, DeclaredCallable{.table = &decl});
  for (const FunctionDecl& decl : file.functions)
    add(Namespace::Callable, decl.name, callables, DeclaredCallable{.function = &decl});
  for (const ComponentDecl& decl : file.components)
    add(decl.kind == ComponentKind::System ? Namespace::System : Namespace::Component, decl.name, components, &decl);
}

void Declarations::claim(Namespace space, const Name& name, Index row, const Sources& sources) {
  if (space == Namespace::Type && std::ranges::count(kBuiltInTypeNames, name.text) > 0)
    throw SourceError(name.span, concat('`', name.text, "` is a built-in type; choose another name"));
  std::vector<Index>& namesakes = rows_[static_cast<std::size_t>(space)][name.text];
  for (const Index other : namesakes) {
    const Span& first = nameOf(space, other).span;
    if (libraryOf(first) == libraryOf(name.span) &&
        (!libraryOf(first).empty() || modules_.meet(first.file, name.span.file)))
      throw SourceError(name.span, alreadyDeclared(sources, name.text, first));
  }
  namesakes.push_back(row);
}

Index Declarations::find(Namespace space, const Name& name) const {
  // The library to look in is the one written before the name, else the one that the name stands in.
  std::string_view plain = name.text;
  Modules::Target home{modules_.homeOf(name.span.file), libraryOf(name.span)};
  const std::size_t dot = plain.rfind('.');
  if (dot != std::string_view::npos) {
    const std::string_view written = plain.substr(0, dot);
    const Modules::Target* aliased = modules_.findAlias(name.span.file, written);
    home = aliased != nullptr ? *aliased : Modules::Target{kNone, written.substr(written.starts_with("std.") ? 4 : 0)};
    plain.remove_prefix(dot + 1);
  }
  const auto& rows = rows_[static_cast<std::size_t>(space)];
  const auto found = rows.find(plain);
  if (found == rows.end()) return kNone;
  std::vector<Index> namesakes;  // in the standard libraries
  for (const Index row : found->second) {
    const Span& declared = nameOf(space, row).span;
    if (libraryOf(declared) == home.library && (!home.library.empty() || modules_.holds(home.module, declared.file)))
      return row;
    if (!libraryOf(declared).empty()) namesakes.push_back(row);
  }

  // Only a user's plain name also sees into the libraries.
  if (!home.library.empty() || dot != std::string_view::npos || namesakes.empty()) return kNone;
  if (namesakes.size() == 1) return namesakes.front();
  std::string choices;
  for (const Index row : namesakes)
    append(choices, choices.empty() ? "`" : " or `", libraryOf(nameOf(space, row).span), '.', plain, '`');
  throw SourceError(name.span, concat("more than one library has a ", kNouns[static_cast<std::size_t>(space)], ' ',
                                      plain, "; write ", choices));
}

const Name& Declarations::nameOf(Namespace space, Index row) const {
  if (space == Namespace::Constant) return constants[row]->name;
  if (space == Namespace::Type) return types[row].name();
  if (space == Namespace::Callable) return callables[row].name();
  return space == Namespace::Connector ? connectors[row]->name : components[row]->name;
}

std::vector<std::string> Declarations::names(Namespace space) const {
  std::vector<std::string> all;
  for (const auto& entry : rows_[static_cast<std::size_t>(space)]) {
    for (const Index row : entry.second) all.push_back(fullName(nameOf(space, row)));
  }
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

std::vector<std::string> Declarations::namesIn(Namespace space, const Name& library) const {
  std::vector<std::string> all;
  for (const auto& entry : rows_[static_cast<std::size_t>(space)]) {
    if (find(space, {concat(library.text, '.', entry.first), library.span}) != kNone) all.emplace_back(entry.first);
  }
  return all;
}

bool Declarations::isLibrary(const Name& name) const {
  return modules_.findAlias(name.span.file, name.text) != nullptr ||
         (!name.text.empty() && std::ranges::find(libraries_, name.text) != libraries_.end());
}

std::string_view Declarations::libraryOf(const Span& span) const {
  return span.file < libraries_.size() ? libraries_[span.file] : std::string_view();
}

}  // namespace arche
