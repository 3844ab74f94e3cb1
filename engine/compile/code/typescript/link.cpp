// Writes the description of the model that the prelude builds `self`, ports and messages from. It is a `Model` of
// engine/script/prelude/model.ts.
#include "engine/compile/code/typescript/link.h"

#include <algorithm>
#include <array>
#include <set>

#include "engine/base/text.h"
#include "engine/compile/code/expressions.h"
#include "engine/compile/code/typescript/bodies.h"
#include "engine/compile/code/typescript/call_graph.h"
#include "engine/script/protocol.h"
#include "engine/script/translator.h"

namespace arche::typescript {
namespace {

std::string jsonString(std::string_view text) {
  std::string out;
  appendJsonString(out, text);
  return out;
}

// kNone is -1.
void appendIndex(std::string& out, Index index) { appendInteger(out, static_cast<std::int32_t>(index)); }

void appendType(std::string& out, const Type& type) {
  // In the order of TypeKind.
  constexpr auto kKinds = std::to_array<std::string_view>(
      {"bool", "integer", "integer", "float", "string", "duration", "enum", "record", "array", "list"});
  append(out, "{kind:", jsonString(kKinds[static_cast<std::size_t>(type.kind)]), ",name:", jsonString(type.name),
         ",size:", type.size, ",length:", type.length, ",element:");
  appendIndex(out, type.element);
  appendList(out += ",values:", type.values, appendJsonString);
  if (!type.numbers.empty()) appendList(out += ",numbers:", type.numbers, appendInteger);
  appendList(out += ",fields:", type.fields, [](std::string& to, const Field& field) {
    append(to, "{name:", jsonString(field.name), ",type:", field.type, ",offset:", field.offset, '}');
  });
  out += '}';
}

void appendPort(std::string& out, const Program& program, const PortDefinition& port) {
  append(out, "{name:", jsonString(port.name), ",isInput:", port.isInput ? "true" : "false",
         ",length:", port.isArray ? port.length : 0);
  const auto appendTypeOf = [&](std::string& to, const PortMessage& portMessage) {
    appendIndex(to, program.messages[portMessage.message].type);
  };
  appendList(out += ",sends:", port.sends, appendTypeOf);
  appendList(out += ",receives:", port.receives, appendTypeOf);
  std::vector<std::string> driven;
  for (const PortMessage& portMessage : port.receives) {
    for (const DeviceNumber& number : portMessage.numbers) driven.push_back(number.name);
  }
  appendList(out += ",driven:", driven, appendJsonString);
  out += '}';
}

std::vector<std::string> statePaths(const ComponentInfo& info, const Machine& machine) {
  std::vector<std::string> paths(machine.states.size());
  for (Index state = 1; state < paths.size(); ++state)
    paths[state] = joinPath(paths[machine.states[state].parent], info.states[state]->name.text);
  return paths;
}

void appendComponent(std::string& out, const Unit& unit, const ComponentInfo& info) {
  const Component& component = unit.component(info);
  append(out, info.index, ":{name:", jsonString(component.name));
  appendList(out += ",variables:", component.variables, [&](std::string& to, const Variable& variable) {
    const auto index = static_cast<Index>(&variable - component.variables.data());
    append(to, "{name:", jsonString(variable.name), ",type:", variable.type,
           ",readOnly:", jsonString(explainReadOnly(unit, info, whyReadOnly(info, variable, index))), '}');
  });
  appendList(out += ",ports:", component.ports,
             [&](std::string& to, const PortDefinition& port) { appendPort(to, unit.program, port); });
  appendList(out += ",functions:", info.functions,
             [](std::string& to, const auto& entry) { appendIndex(to, entry.second); });
  appendList(out += ",locks:", component.locks, appendJsonString);
  appendList(out += ",statistics:", component.statistics, [](std::string& to, const Statistic& statistic) {
    append(to, "{name:", jsonString(statistic.name), ",isOverTime:", statistic.isOverTime() ? "true" : "false", '}');
  });
  appendList(out += ",states:", statePaths(info, component.machine), appendJsonString);
  out += "},";
}

std::string describe(const Unit& unit, const std::set<Index>& components, bool usesGlobals) {
  const Program& program = unit.program;
  std::string out = concat("{usesGlobals:", usesGlobals ? "true" : "false");
  if (std::ranges::any_of(unit.components, &ComponentInfo::takesTime)) out += ",takesTime:true";
  if (std::ranges::any_of(program.components, &Component::awaits)) out += ",awaits:true";
  appendList(out += ",figures:", kFigureNames, appendJsonString);
  appendList(out += ",types:", program.types, appendType);
  appendList(out += ",maths:", kScriptMaths,
             [](std::string& to, const ScriptMaths& next) { to += jsonString(next.name); });
  out += ",components:{";
  for (const Index component : components) appendComponent(out, unit, unit.components[component]);
  out += "},signatures:{";
  for (const Signature& signature : program.scripts.signatures) {
    append(out, signature.function, ":{name:", jsonString(program.functions[signature.function].name), ",component:");
    appendIndex(out, signature.component);
    const FunctionDecl* decl = unit.functions[signature.function].decl;
    if (decl != nullptr && !decl->properties.empty()) out += ",hasWcet:true";
    appendIndex(out += ",result:", signature.result);
    appendList(out += ",parameters:", signature.parameters, appendIndex);
    out += "},";
  }
  return out + "}}";
}

// Bodies reach what others left in the globals, so if one uses them, all share them.
void markUseOfGlobals(Unit& unit) {
  std::vector<Index> changers;
  for (const ScriptBody& body : unit.scriptBodies) {
    if (!body.isPlain && body.translated->mayChangeGlobals) changers.push_back(body.function);
  }
  std::vector<std::vector<Index>> callers(unit.functions.size());
  for (Index function = 0; function < callers.size(); ++function) {
    for (const auto& call : unit.functions[function].calls) callers[call.first].push_back(function);
  }
  const std::set<Index> changing = spread(std::move(changers), [&](Index function) { return callers[function]; });
  for (Instruction& i : unit.program.code) {
    if (i.op == Op::Script) i.c = changing.contains(i.n) ? kChangesGlobals : kSharesGlobals;
  }
}

// Those that are not plain, and the plain functions that they must call as JavaScript: one that waits, or whose error
// they might catch.
std::vector<const ScriptBody*> bodiesOfScript(const Unit& unit) {
  std::set<Index> callers;  // components
  bool mayCatch = false;
  for (const ScriptBody& body : unit.scriptBodies) {
    if (body.isPlain) continue;
    callers.insert({body.component, kNone});
    mayCatch = mayCatch || body.translated->mayCatch;
  }
  std::vector<const ScriptBody*> bodies;
  for (const ScriptBody& body : unit.scriptBodies) {
    const bool mayBeCalled = unit.functions[body.function].decl != nullptr && callers.contains(body.component);
    if (!body.isPlain || (mayBeCalled && (mayCatch || body.maySuspend))) bodies.push_back(&body);
  }
  return bodies;
}

void addSignature(Unit& unit, Index component, Index function) {
  std::vector<Signature>& signatures = unit.program.scripts.signatures;
  const auto place = std::ranges::lower_bound(signatures, function, {}, &Signature::function);
  if (place != signatures.end() && place->function == function) return;
  const FunctionInfo& info = unit.functions[function];
  Signature signature{function, component, info.result};
  for (const Field& parameter : info.parameters) signature.parameters.push_back(parameter.type);
  signatures.insert(place, std::move(signature));
}

}  // namespace

void link(Unit& unit) {
  Scripts& scripts = unit.program.scripts;
  const std::vector<const ScriptBody*> bodies = bodiesOfScript(unit);
  if (bodies.empty() || unit.diagnostics.hasErrors()) return;
  const bool usesGlobals =
      std::ranges::any_of(bodies, [](const ScriptBody* body) { return body->translated->usesGlobals; });
  if (usesGlobals) markUseOfGlobals(unit);
  std::set<Index> components;
  for (const ScriptBody* body : bodies) {
    addSignature(unit, body->component, body->function);
    components.insert(body->component);
  }
  components.erase(kNone);
  for (const CallableInfo& callable : unit.callables) {
    if (callable.decl->function != nullptr && callable.row != kNone) addSignature(unit, kNone, callable.row);
  }
  scripts.networkInputs.assign(unit.components.size(), {});
  for (const Index component : components) {
    const ComponentInfo& info = unit.components[component];
    for (const auto& entry : info.functions) addSignature(unit, component, entry.second);
    for (Index i = 0; i < info.feedsNetwork.size(); ++i) {
      if (info.feedsNetwork[i]) scripts.networkInputs[component].push_back(i);
    }
  }
  scripts.source = concat("\"use strict\";", scriptPrelude(), '(', describe(unit, components, usesGlobals), ",{\n");
  scripts.linePlaces.assign(static_cast<std::size_t>(std::ranges::count(scripts.source, '\n')), kNone);
  for (const ScriptBody* body : bodies) {
    scripts.source += body->translated->source;
    std::ranges::copy(body->translated->linePlaces, std::back_inserter(scripts.linePlaces));
  }
  scripts.source += "})";
}

}  // namespace arche::typescript
