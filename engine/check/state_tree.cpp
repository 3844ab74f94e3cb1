// Numbers a machine's states, and finds one by its path without going through all the states of that name: a
// generated machine may have thousands called `Idle`.
#include "engine/check/state_tree.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {
namespace {

std::vector<std::string_view> splitAtDots(std::string_view path) {
  std::vector<std::string_view> steps;
  for (std::size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.')) {
    steps.push_back(path.substr(0, dot));
    path.remove_prefix(dot + 1);
  }
  steps.push_back(path);
  return steps;
}

}  // namespace

StateTree::StateTree(const StateDecl& root, const Sources& sources, Diagnostics& diagnostics) {
  add(root, kNone, sources, diagnostics);
  states_[kRootState].name = "*";
  for (const auto& entry : byName_) {
    if (entry.second.size() > 1) shortenNames(entry.second);
  }
}

void StateTree::add(const StateDecl& decl, Index parent, const Sources& sources, Diagnostics& diagnostics) {
  const Index index = size();
  const Name& name = decl.name;
  if (index > limits::kStates)
    diagnostics.fatal(name.span, concat("a machine may have ", limits::kStates, " states at most"));
  if (parent != kNone) {
    const auto [sibling, isNew] = children_.try_emplace({parent, name.text}, index);
    if (!isNew)
      return diagnostics.error(name.span,
                               alreadyDeclared(sources, name.text, states_[sibling->second].decl->name.span));
    byName_[name.text].push_back(index);
  }
  states_.push_back({.decl = &decl, .parent = parent, .name = name.text});
  for (const StateDecl& child : decl.children) add(child, index, sources, diagnostics);
  states_[index].end = size();
}

// Namesakes take on their parents' names until they differ.
void StateTree::shortenNames(const std::vector<Index>& namesakes) {
  std::vector<std::pair<Index, Index>> unclear;  // each state, and the outermost that its name has so far
  unclear.reserve(namesakes.size());
  for (const Index state : namesakes) unclear.emplace_back(state, state);
  while (!unclear.empty()) {
    std::map<std::string, Index> uses;
    for (const auto& pair : unclear) ++uses[states_[pair.first].name];
    std::erase_if(unclear, [&](const auto& pair) {
      return uses[states_[pair.first].name] == 1 || states_[pair.second].parent == kRootState;
    });
    for (auto& [state, outermost] : unclear) {
      outermost = states_[outermost].parent;
      states_[state].name = concat(states_[outermost].decl->name.text, '.', states_[state].name);
    }
  }
}

// The state that `path` leads to from the children of `from`, or kNone.
Index StateTree::descend(Index from, Path path) const {
  for (const std::string_view step : path) {
    const auto child = children_.find({from, step});
    if (child == children_.end()) return kNone;
    from = child->second;
  }
  return from;
}

bool StateTree::endsWith(Index state, Path path) const {
  for (std::size_t i = path.size(); i-- > 0; state = states_[state].parent) {
    if (state == kRootState || states_[state].decl->name.text != path[i]) return false;
  }
  return true;
}

// The states whose own path ends with `path`, in order.
std::vector<Index> StateTree::everyMatch(Path path) const {
  // Start from the step that the fewest states are named for, since each of those must be tried.
  const std::vector<Index>* fewest = nullptr;
  std::size_t rarest = 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const auto named = byName_.find(path[i]);
    if (named == byName_.end()) return {};
    if (fewest != nullptr && named->second.size() >= fewest->size()) continue;
    fewest = &named->second;
    rarest = i;
  }
  std::vector<Index> matches;
  for (const Index state : *fewest) {
    const Index last = endsWith(state, path.first(rarest + 1)) ? descend(state, path.subspan(rarest + 1)) : kNone;
    if (last != kNone) matches.push_back(last);
  }
  std::ranges::sort(matches);
  return matches;
}

Index StateTree::find(const Name& name, Index scope) const {
  // A path that starts in an enclosing state wins, the nearest first.
  const std::vector<std::string_view> path = splitAtDots(name.text);
  for (Index around = scope; around != kNone; around = states_[around].parent) {
    if (const Index found = descend(around, path); found != kNone) return found;
  }

  // Any other must fit one state only.
  const std::vector<Index> matches = everyMatch(path);
  if (matches.size() == 1) return matches[0];
  std::vector<std::string> names;
  names.reserve(matches.size());
  for (const Index match : matches) names.push_back(states_[match].name);
  if (!names.empty()) throw SourceError(name.span, concat('`', name.text, "` fits ", listed(names), "; write which"));
  for (Index state = 1; state < size(); ++state) names.push_back(states_[state].name);
  throw SourceError(name.span, withCure(concat("there is no state `", name.text, '`'), suggestion(name.text, names)));
}

}  // namespace arche
