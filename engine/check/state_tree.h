// The states of one machine, and the names that they go by. States in different parents may share a name, so a state
// is named by as much of the end of its path as tells it apart: `Load`, or `Busy.Load`.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/syntax/diagnostics.h"
#include "engine/syntax/model_tree.h"

namespace arche {

struct DeclaredState {
  const StateDecl* decl = nullptr;
  Index parent = kNone;
  Index end = 0;     // one past the last state inside it
  std::string name;  // the shortest that is unique in the machine; `*` for the root
};

// States are numbered as a Program numbers them: in the order written, parents first, from the root at 0.
class StateTree {
 public:
  StateTree() = default;
  // A state with the name of an earlier sibling is reported, and left out with all that it holds.
  StateTree(const StateDecl& root, const Sources& sources, Diagnostics& diagnostics);

  [[nodiscard]] Index size() const { return sizeOf(states_); }
  [[nodiscard]] const DeclaredState& operator[](Index state) const { return states_[state]; }
  // The state that `name` means when it is written inside `scope`. Throws a SourceError when there is none, or several.
  [[nodiscard]] Index find(const Name& name, Index scope) const;

 private:
  using Path = std::span<const std::string_view>;

  void add(const StateDecl& decl, Index parent, const Sources& sources, Diagnostics& diagnostics);
  void shortenNames(const std::vector<Index>& namesakes);
  [[nodiscard]] Index descend(Index from, Path path) const;
  [[nodiscard]] bool endsWith(Index state, Path path) const;
  [[nodiscard]] std::vector<Index> everyMatch(Path path) const;

  std::vector<DeclaredState> states_;
  std::map<std::string_view, std::vector<Index>> byName_;
  std::map<std::pair<Index, std::string_view>, Index> children_;  // by parent and name
};

}  // namespace arche
