// From each name in a model's text to its declaration, for an editor's definition, references, rename and outline.
//
// The index has no rules of its own for what a name means. The compiler reports each use as it resolves it, so the two
// cannot disagree. A use is therefore missing where the compiler does not look: in TypeScript, in a test plan, and in
// the rest of a statement that has an error.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "engine/syntax/model_tree.h"

namespace arche {

enum class NameKind : std::uint8_t {
  Constant,
  Enum,
  EnumValue,
  Record,
  Message,
  Field,
  Connector,
  Component,
  System,
  Param,
  Var,
  Quantity,  // or a signal, a potential or a flow
  Statistic,
  Lock,
  Port,
  Part,
  State,
  Function,  // or a table
  Parameter,
  Local,  // or a loop's counter
  // The index has none of these, since no code that it covers can name one.
  Keyframe,
  Deployment,
  PlatformBlock,  // or a thread
  Plan,
  Case,
};

NameKind kindOf(VariableKind kind);

struct Declaration {
  NameKind kind = NameKind::Constant;
  Span span;  // of its name; for a Python local, where it is first assigned
};

class NameIndex {
 public:
  class Builder;

  // What the name at this byte means; a cursor just after a name is still on it. On a declaration it gives that
  // declaration. It gives several for a field of whichever message triggered a body, and none away from a known name.
  [[nodiscard]] std::vector<Declaration> declarationsAt(Index file, Index offset) const;
  // In the order of the text, and without the declaration itself.
  [[nodiscard]] std::vector<Span> usesOf(const Declaration& declaration) const;
  // In the order of the text.
  [[nodiscard]] std::span<const Declaration> declarationsIn(Index file) const;
  // The rows of the Program's types that a local was found to have. One in Python may have several.
  [[nodiscard]] std::vector<Index> typesOfLocal(const Span& name) const;

 private:
  // Where a name starts. Its end follows from the declaration, which is spelt the same.
  struct Position {
    Index file = 0;
    Index offset = 0;

    auto operator<=>(const Position&) const = default;
  };

  struct Use {
    Position at;
    Position declared;

    auto operator<=>(const Use&) const = default;
  };

  static Position startOf(const Declaration& declaration) { return {declaration.span.file, declaration.span.begin}; }
  [[nodiscard]] const Declaration* declaredAt(Position position) const;

  // All are sorted, so that a lookup is a binary search.
  std::vector<Declaration> declarations_;
  std::vector<Use> uses_;
  std::vector<std::pair<Position, Index>> localTypes_;
};

// Takes reports in any order, and any number of times: a body is compiled once for each message that may trigger it.
class NameIndex::Builder {
 public:
  // Starts with all that the trees declare. Bodies are not in the trees, so their locals are added as they are met.
  Builder(const Sources& sources, const std::deque<FileTree>& files);

  void addLocal(const Name& name) { add(NameKind::Local, name); }
  void addLocalType(const Span& name, Index type) {
    index_.localTypes_.emplace_back(Position{name.file, name.begin}, type);
  }
  // The last step of `use`, as in `electrical.Pin` or `"Idle"`, means the name declared at `declaration`.
  void addUse(const Name& use, const Span& declaration);
  // The name declares again what a base has, so it is a use of that, and no declaration.
  void addRedeclaration(const Name& name, const Span& original);
  // Each step of `use` means one of `declarations`, from the last step backwards.
  void addPath(const Name& use, std::span<const Span> declarations);

  NameIndex finish();

 private:
  void add(NameKind kind, const Name& name) { index_.declarations_.push_back({kind, name.span}); }
  void addFile(const FileTree& file);
  void addComponent(const ComponentDecl& component);
  void addFunction(const FunctionDecl& function);
  void addStates(const StateDecl& parent);
  void addCounters(const std::vector<WireDecl>& wires);
  void addCounters(const std::vector<EquationDecl>& equations);
  void addCounters(const Expr& expr);

  const Sources& sources_;
  NameIndex index_;
  std::set<Position> redeclarations_;
};

}  // namespace arche
