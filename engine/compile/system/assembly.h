// What the steps of building a system share. Each step is in the file named beside it.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/compile/code/constants.h"
#include "engine/compile/model.h"

namespace arche {

// A first value from a keyframe or from `--set`.
struct Setting {
  Name name;
  Span valueText;
  const Expr* value = nullptr;  // null: `valueText` is from the command line, and is yet to be read
  bool used = false;
};

// One end of a link, with delegated ports followed.
struct Endpoint {
  Index part = kNone;
  Member member;
  Index element = 0;
  bool isWholeArray = false;
  Time latency = 0;  // of the delegated ports on the way
};

// A physical join or a signal link, written in the part `owner`.
struct Wire {
  Endpoint from;
  Endpoint to;
  Index owner = kNone;
  Span span;
};

struct Assembly {
  Assembly(Unit& of, Index systemComponent) : unit(of), program(of.program), system(systemComponent) {}

  Unit& unit;
  Program& program;
  Index system;

  std::vector<Setting> settings;  // later ones win
  std::multimap<std::string_view, Index> settingsByName;
  std::vector<std::vector<std::vector<Index>>> children;  // of each part, for each of its `part` declarations
  std::vector<Span> partSpans;
  std::vector<Time> portLatencies;
  std::vector<Span> linkSpans;
  std::vector<Time> linkDelays;  // each link's latency with that of the delegated ports at its ends
  std::vector<Wire> joins;
  std::vector<Wire> signalLinks;
  std::set<Index> givenSlots;   // quantities whose first value is written somewhere
  std::set<Index> chosenSlots;  // those of an FMU's that the model or a setting has written
  bool solvesForStart = false;  // the network starts steady, or has initial equations

  [[nodiscard]] ComponentInfo& infoOf(Index part) const { return unit.components[program.parts[part].component]; }
  // An evaluator that reads the part's params.
  [[nodiscard]] Constants constantsIn(Index part) const {
    return Constants(unit, {.component = &infoOf(part), .partData = program.parts[part].data});
  }
  // Stores a first value, and notes which of the network's numbers it gives.
  void setFirstValue(Index slot, const std::vector<Slot>& value, bool isContinuous) {
    std::ranges::copy(value, program.data.begin() + slot);
    for (Index i = 0; isContinuous && i < value.size(); ++i) givenSlots.insert(slot + i);
  }
  void noteChosen(Index part, Index variable) {
    if (infoOf(part).decl->fmuBlock != nullptr)
      chosenSlots.insert(program.parts[part].data + program.componentOf(part).variables[variable].offset);
  }
  // Seeds the stream at `slot` from a name that does not depend on what else is in the system.
  void addStream(Index slot, std::string_view name);
  // The same, in a new slot that belongs to no part.
  Index addOwnStream(std::string_view name);
};

// parts.cpp
void addParts(Assembly& assembly);
// The part that the first steps of a path lead to, from `part`. It takes those steps off the front.
Index followParts(Assembly& assembly, Index part, Constants& constants, std::span<const Expr* const>& steps);

// The name of the member that the first steps of a path lead to, which it takes off the front. That is one step,
// except in an FMU, whose `body.r[1]` is one name.
Name takeMemberName(const ComponentInfo& owner, const std::function<Slot(const Expr&)>& indexOf,
                    std::span<const Expr* const>& steps);

// port_properties.cpp
void setUpPort(Assembly& assembly, Index port, const PortDecl& decl);

// settings.cpp
void gatherSettings(Assembly& assembly, const Selection& selection);
void applySettings(Assembly& assembly, Index part, Index variable);
void finishSettings(Assembly& assembly);

// links.cpp
void addLinks(Assembly& assembly);

// routes.cpp
void addRoutes(Assembly& assembly);

}  // namespace arche
