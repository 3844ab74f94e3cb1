// Two rounds: every component declares its members, and only then is any code compiled, so the order of the text does
// not matter.
#include "engine/compile/components/components.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/code/actions.h"
#include "engine/compile/code/bodies.h"
#include "engine/compile/code/constants.h"
#include "engine/compile/code/expressions.h"
#include "engine/compile/code/typescript/link.h"
#include "engine/compile/code/typescript/plain/plain.h"
#include "engine/compile/components/sized_copies.h"
#include "engine/compile/components/statistics.h"
#include "engine/compile/components/symbols.h"
#include "engine/compile/declarations.h"
#include "engine/compile/network/network.h"
#include "engine/compile/shared_functions.h"
#include "engine/compile/system/fmus.h"
#include "engine/compile/vocabulary.h"

namespace arche {
namespace {

// Checks a first value, which only a part can give its number, and gives its type.
Index checkFirstValue(Unit& unit, ComponentInfo& info, const Expr& value, Index type,
                      OneNumber oneNumber = OneNumber::IsItself) {
  Emitter unused(unit, 0);
  Scope scope{.component = &info};
  Expressions expressions(unit, unused, scope);
  const Value written = expressions.value(value, type);
  if (type == kNone) return expressions.typing().commonType(written.type, written.type);
  expressions.typing().convert(written, typeToConvertTo(unit, written.type, type, oneNumber), value.span);
  return type;
}

Index typeOfVariable(Unit& unit, ComponentInfo& info, const VariableDecl& decl) {
  const bool isFloat = decl.isSource || (decl.kind != VariableKind::Param && decl.kind != VariableKind::Var);
  const Namesake namesake = decl.kind == VariableKind::Quantity ? Namesake::IsParam : Namesake::IsConstant;
  Index type = decl.type ? typeIn(unit, info, *decl.type, namesake) : kNone;
  if (decl.original != nullptr) {
    const Index inherited = typeOfVariable(unit, info, *decl.original);
    if (type != kNone && type != inherited) {
      throw SourceError(decl.type->name.span, concat("the base gives `", decl.name.text, "` the type ",
                                                     unit.type(inherited).name, "; write that, or no type"));
    }
    type = inherited;
  }
  if (type == kNone) return isFloat ? Index{kFloat64} : checkFirstValue(unit, info, *decl.value, kNone);
  if (!isFloat || (decl.kind == VariableKind::Quantity ? unit.innermostType(type) : type) == kFloat64) return type;
  const bool isArray = unit.type(type).kind == TypeKind::Array && decl.kind != VariableKind::Quantity;
  throw SourceError(
      decl.type ? decl.type->name.span : decl.value->span,
      isArray ? "a push adds to one number; write float64" : "the network works in floats; write float64");
}

void declareVariable(Unit& unit, ComponentInfo& info, const VariableDecl& decl) {
  Index type = kNone;
  const bool hasType = unit.diagnostics.attempt([&] {
    if (decl.name.text == "state" && info.decl->machine) {
      throw SourceError(decl.name.span, "`part.state` names the machine's state; give this another name");
    }
    type = typeOfVariable(unit, info, decl);
  });
  if (hasType) {
    const Index variable = addVariable(unit, info, decl.name, decl.kind, type, &decl);
    unit.component(info).variables[variable].isPersistent = decl.isPersistent;
    info.followsSizes[variable] = followsSizes(unit, info, decl);
  } else {
    declareMember(unit, info, decl.name);
  }
}

Index componentNamed(Unit& unit, const Name& name) {
  for (const Namespace space : {Namespace::Component, Namespace::System}) {
    if (const Index found = unit.find(space, name); found != kNone) return found;
  }
  blameFmuBlock(unit, name);
  throw SourceError(name.span, withCure(concat("there is no component `", name.text, '`'),
                                        suggestion(name.text, unit.declared.names(Namespace::Component))));
}

void declareStructure(Unit& unit, ComponentInfo& info) {
  const ComponentDecl& decl = *info.decl;
  info.partComponents.assign(decl.parts.size(), kNone);
  info.members.reserve(info.members.size() + decl.parts.size());
  for (Index i = 0; i < decl.parts.size(); ++i) {
    unit.diagnostics.attempt([&] {
      Member& member = declareMember(unit, info, decl.parts[i].name);
      info.partComponents[i] = componentNamed(unit, decl.parts[i].component);
      member = {Member::Kind::Part, i, member.span};
    });
  }
  for (Index i = 0; i < decl.delegations.size(); ++i) {
    unit.diagnostics.attempt([&] {
      Member& member = declareMember(unit, info, decl.delegations[i].name);
      requireKnown(decl.delegations[i].properties, vocabulary().delegation, "a delegated port");
      member = {Member::Kind::Delegation, i, member.span};
    });
  }
}

void declareOwnFunction(Unit& unit, ComponentInfo& info, const FunctionDecl& decl) {
  const auto [entry, isNew] = info.functions.try_emplace(decl.name.text, kNone);
  if (!isNew)
    throw SourceError(decl.name.span, concat("there is already a function `", decl.name.text, "`; rename one"));
  requireKnown(decl.properties, vocabulary().function, "a function");
  const bool isMain = decl.name.text == "main";
  if (isMain && !decl.parameters.empty())
    throw SourceError(decl.name.span, "`main` takes no parameters; use params of the component");
  entry->second = declareWrittenFunction(unit, info, decl);
  if (isMain) unit.component(info).main = entry->second;
}

void refuseMisplacedMembers(const ComponentDecl& decl) {
  if (decl.kind != ComponentKind::System) {
    if (!decl.keyframes.empty()) throw SourceError(decl.keyframes[0].name.span, "a keyframe belongs in a system");
    if (decl.plant) throw SourceError(decl.plant->keyword, "a plant belongs in a system");
    return;
  }
  const auto refuse = [](const Span& span, std::string_view what) {
    return SourceError(span,
                       concat("a system has no ", what, " of its own; move this to a component, and make that a part"));
  };
  if (!decl.ports.empty()) throw refuse(decl.ports[0].name.span, "ports");
  if (!decl.functions.empty()) throw refuse(decl.functions[0].name.span, "functions");
  if (!decl.statistics.empty()) throw refuse(decl.statistics[0].name.span, "statistics");
  if (!decl.locks.empty()) throw refuse(decl.locks[0].name.span, "locks");
  if (decl.machine) throw refuse(decl.machine->name.span, "states");
}

void declareComponent(Unit& unit, ComponentInfo& info) {
  const ComponentDecl& decl = *info.decl;
  Component& component = unit.program.components.emplace_back();
  component.name = decl.name.text;
  component.title = decl.title;
  component.kind = decl.kind;
  component.place = unit.place(decl.name.span);
  component.hasBehaviour =
      !decl.functions.empty() || decl.machine || !decl.equations.empty() || decl.fmuBlock != nullptr;
  unit.diagnostics.attempt([&] { refuseMisplacedMembers(decl); });
  for (const VariableDecl& variable : decl.variables)
    unit.diagnostics.attempt([&] { declareVariable(unit, info, variable); });
  for (const PortDecl& port : decl.ports) unit.diagnostics.attempt([&] { declarePort(unit, info, port); });
  for (const FunctionDecl& function : decl.functions)
    unit.diagnostics.attempt([&] { declareOwnFunction(unit, info, function); });
  declareStatistics(unit, info);
  for (const Named& lock : decl.locks) {
    unit.diagnostics.attempt([&] {
      declareMember(unit, info, lock.name) = {Member::Kind::Lock, sizeOf(component.locks), lock.name.span};
      component.locks.push_back(lock.name.text);
    });
  }
  declarePhysicalPorts(unit, info);
  unit.diagnostics.attempt([&] { component.symbol = checkedSymbol(decl); });
  declareStructure(unit, info);
  if (component.hasBehaviour) component.stream = reserveData(unit, component, 1, decl.name.span);
  if (decl.machine) declareStates(unit, info);
}

// For each handler's name, the port whose messages it handles; kNone when there are several.
std::map<std::string_view, Index> portsOfHandlers(const ComponentInfo& info) {
  std::map<std::string_view, Index> ports;
  for (Index port = 0; port < info.ports.size(); ++port) {
    for (const HandlerDecl& handler : info.ports[port]->handlers) {
      Index& only = ports.try_emplace(handler.function.text, port).first->second;
      if (only != port) only = kNone;
    }
  }
  return ports;
}

void compileFunction(Unit& unit, ComponentInfo& info, Index function, BodyContext context) {
  const FunctionDecl& decl = *unit.functions[function].decl;
  context.function = function;
  context.message.likeliest = unit.functions[function].handles;
  for (const auto& [name, value] : decl.properties) {
    for (const Expr& bound : value.kind == ExprKind::Range ? std::span(value.operands) : std::span(&value, 1))
      checkFirstValue(unit, info, bound, kDuration);
    context.wcet =
        noteTimeTaken(unit, info, name.span, concat("the wcet of ", info.decl->name.text, '.', decl.name.text));
  }
  compileBody(unit, info, context, decl.body);
}

void compileCode(Unit& unit, ComponentInfo& info) {
  Diagnostics& diagnostics = unit.diagnostics;

  // Equations come first, since a store to a var that they read needs more code.
  checkEquations(unit, info);
  for (Index i = 0; i < info.variables.size(); ++i) {
    const VariableDecl* decl = info.variables[i];
    if (decl == nullptr || !decl->value) continue;
    const Variable& variable = unit.component(info).variables[i];
    diagnostics.attempt([&] { checkFirstValue(unit, info, *decl->value, variable.type, oneNumberFor(variable)); });
  }

  // Ports come before functions, so that a function knows which messages it handles.
  for (Index port = 0; port < info.ports.size(); ++port) compilePortBodies(unit, info, port);
  const MessageContext message = anyMessage(unit.component(info));
  const std::map<std::string_view, Index> ports = portsOfHandlers(info);
  for (const auto& entry : info.functions) {
    if (entry.second == kNone) continue;
    const auto port = ports.find(entry.first);
    diagnostics.attempt([&] {
      compileFunction(unit, info, entry.second,
                      {.message = message, .port = port == ports.end() ? kNone : port->second});
    });
  }

  if (unit.component(info).machine.exists()) compileMachine(unit, info);
  compileSamplers(unit, info);
}

}  // namespace

Index reserveData(Unit& unit, Component& component, std::uint64_t slots, const Span& span) {
  if (component.size + slots > limits::kDataSlots) {
    unit.diagnostics.fatal(
        span, concat("with this, one ", component.name, " would hold more than ", limits::kDataSlots, " numbers"));
  }
  return std::exchange(component.size, component.size + static_cast<Index>(slots));
}

Member& declareMember(const Unit& unit, ComponentInfo& info, const Name& name) {
  const auto [entry, isNew] = info.members.try_emplace(name.text, Member{.span = name.span});
  if (isNew) return entry->second;
  const Span& other = entry->second.span;
  const bool isLater = name.span.begin > other.begin;
  throw SourceError(isLater ? name.span : other, alreadyDeclared(unit.sources, name.text, isLater ? other : name.span));
}

Index addVariable(Unit& unit, ComponentInfo& info, const Name& name, VariableKind kind, Index type,
                  const VariableDecl* decl) {
  Component& component = unit.component(info);
  const Index index = sizeOf(component.variables);
  declareMember(unit, info, name) = {Member::Kind::Variable, index, name.span};
  component.variables.push_back({name.text, kind, type, reserveData(unit, component, unit.type(type).size, name.span)});
  info.variables.push_back(decl);
  info.feedsNetwork.push_back(false);
  info.isUnderDer.push_back(false);
  info.followsSizes.push_back(false);
  return index;
}

MessageContext anyMessage(const Component& component) {
  std::set<Index> received;
  for (const PortDefinition& port : component.ports) {
    for (const PortMessage& portMessage : port.receives) received.insert(portMessage.message);
  }
  return {.candidates = {received.begin(), received.end()}};
}

void compileCopy(Unit& unit, ComponentInfo& copy) {
  declareComponent(unit, copy);
  compileCode(unit, copy);
  typescript::compilePlainBodies(unit);
  checkEffects(unit, copy);
}

void compileComponents(Unit& unit) {
  for (ComponentInfo& info : unit.components) declareComponent(unit, info);
  compileSharedFunctions(unit);
  for (ComponentInfo& info : unit.components) compileCode(unit, info);
  typescript::compilePlainBodies(unit);
  // The effects of a guard include those of the functions that it calls, so they are checked last.
  for (ComponentInfo& info : unit.components) checkEffects(unit, info);
  typescript::link(unit);
}

}  // namespace arche
