// Everything that a model's files declare, as one tree of one type. The outline is this tree, and completion and hover
// read it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "engine/check/checked_model.h"

namespace arche {

struct Symbol {
  NameKind kind = NameKind::Local;
  Name name;
  std::string_view title;
  const Symbol* parent = nullptr;
  std::vector<const Symbol*> children;  // in the order of the text

  // Each of these is there when the declaration has it.
  const TypeExpr* type = nullptr;
  const Expr* value = nullptr;  // a first value, or what a delegated port stands for
  const Name* of = nullptr;     // a part's component, a port's connector, a deployment's system or a component's base
  const PortDecl* port = nullptr;
  const ComponentDecl* component = nullptr;
  // Of a local: the last word of the path that it has its type from, such as `self.pose` or `ACK`.
  Index source = kNone;
};

using SymbolList = std::vector<const Symbol*>;

// A set of NameKinds.
using Kinds = std::uint32_t;
template <typename... Each>
constexpr Kinds kindsOf(Each... kinds) {
  return ((1U << static_cast<unsigned>(kinds)) | ...);
}
constexpr Kinds kTypes = kindsOf(NameKind::Enum, NameKind::Record, NameKind::Message);
inline bool isAmong(const Symbol& symbol, Kinds kinds) { return (kindsOf(symbol.kind) & kinds) != 0; }

// As `SymbolKind` in web/language/types.ts has it.
std::string_view kindName(NameKind kind);

SymbolList named(const SymbolList& symbols, std::string_view name);
SymbolList among(const SymbolList& symbols, Kinds kinds);
void addAll(SymbolList& symbols, const SymbolList& more);

class Symbols {
 public:
  explicit Symbols(const CheckedModel& model);
  Symbols(const Symbols&) = delete;
  Symbols& operator=(const Symbols&) = delete;
  ~Symbols() = default;

  // Those at the top of a file, in the order of the text.
  [[nodiscard]] const SymbolList& inFile(Index file) const { return files_[file]; }
  [[nodiscard]] SymbolList atTop(Kinds kinds) const;
  // Null when nothing is declared there.
  [[nodiscard]] const Symbol* declaredAt(const Span& name) const;
  // Where an editor can show it. For an FMU's variable, that is the `fmu` block.
  [[nodiscard]] Span writtenAt(const Symbol& symbol) const;
  // Like `declaredAt`, but a local is made for a name that is not in the trees.
  const Symbol& localAt(const Span& name, Index source = kNone);

  // The top-level symbol of one of these kinds that a name means, or null.
  [[nodiscard]] const Symbol* find(Kinds kinds, const Name& name) const;
  [[nodiscard]] bool isMessage(const Span& name) const;
  // The names that a file may write before a dot to reach into a library or an import.
  [[nodiscard]] std::vector<std::string> librariesSeenFrom(Index file) const;
  // With all that it inherits.
  [[nodiscard]] SymbolList membersOf(const Symbol* component) const;
  // Every state of a component's machine, parents first.
  [[nodiscard]] SymbolList statesOf(const Symbol* component) const;
  // Those that a port lists, or nothing for any other symbol.
  [[nodiscard]] SymbolList messagesOf(const Symbol& port, std::vector<Name> PortDecl::* list) const;

 private:
  Symbol& add(NameKind kind, const Name& name, Symbol* parent, std::string_view title = {});
  Symbol& add(NameKind kind, const Named& named, Symbol* parent) { return add(kind, named.name, parent, named.title); }
  void addFile(const FileTree& file);
  void addComponent(const ComponentDecl& decl);
  void addFunction(const FunctionDecl& decl, Symbol* parent);
  void addStates(const StateDecl& decl, Symbol* parent);
  void addBlocks(const std::vector<PlatformDecl>& blocks, Symbol* parent);

  const CheckedModel& model_;
  std::deque<Symbol> all_;
  std::vector<SymbolList> files_;
  std::map<std::pair<Index, Index>, Symbol*> byPlace_;
};

}  // namespace arche
