// Follows paths through declarations instead of through parts, and has the expression compiler read the values.
#include "engine/compile/wiring_index.h"

#include <algorithm>
#include <optional>

#include "engine/compile/code/expressions.h"

namespace arche {
namespace {

using PathSteps = std::span<const Expr* const>;

Index indexFields(const Unit& unit, Index type, PathSteps steps) {
  for (const Expr* step : steps) {
    if (type == kNone) break;
    if (step->kind == ExprKind::Element) {
      type = unit.type(type).element;
    } else {
      const Index field = unit.findField(type, step->name);
      type = field == kNone ? kNone : unit.type(type).fields[field].type;
    }
  }
  return type;
}

// A field after a port's name is that of any message which the port lists.
void indexPortFields(const Unit& unit, const PortDefinition& port, PathSteps steps) {
  if (!steps.empty() && steps[0]->kind == ExprKind::Element) steps = steps.subspan(1);
  if (steps.empty()) return;
  for (const auto* list : {&port.sends, &port.receives}) {
    for (const PortMessage& listed : *list) indexFields(unit, unit.program.messages[listed.message].type, steps);
  }
}

void indexConnectorName(const Unit& unit, const ConnectorDecl& connector, const Name& use) {
  for (const auto* list : {&connector.potentials, &connector.flows}) {
    const auto found = std::ranges::find(*list, use.text, &Name::text);
    if (found != list->end()) unit.noteUse(use, found->span);
  }
}

bool hasNames(const Expr& expr) {
  // A string may stand for an enum's value.
  return expr.kind == ExprKind::Name || expr.kind == ExprKind::Record || expr.kind == ExprKind::String ||
         expr.kind == ExprKind::Call || std::ranges::any_of(expr.operands, hasNames);
}

class WiringIndexer {
 public:
  explicit WiringIndexer(const Unit& unit) : unit_(unit) {}

  void addComponent(const ComponentInfo& info) {
    enter(&info);
    const ComponentDecl& decl = *info.decl;
    if (decl.base) addBase(decl);
    for (Index i = 0; i < decl.parts.size(); ++i) addPart(decl.parts[i], info.partComponents[i]);
    for (Index i = 0; i < info.ports.size(); ++i) addPort(*info.ports[i], unit_.component(info).ports[i]);
    for (const DelegationDecl& delegation : decl.delegations) {
      addPath(delegation.target);
      addProperties(delegation.properties);
    }
    for (const WireDecl& wire : decl.wires) addWire(wire);
    addEquations(decl.equations);
    addEquations(decl.initialEquations);
    for (const KeyframeDecl& keyframe : decl.keyframes) {
      for (const Assignment& setting : keyframe.settings) addValue(setting.right, addPath(setting.left));
    }
    if (decl.solver) addProperties(*decl.solver);
    if (decl.plant) addPlant(*decl.plant);
  }

  void addFile(const FileTree& file) {
    enter(nullptr);
    for (const SimulationDecl& simulation : file.simulations) addProperties(simulation.properties);
    for (const DeploymentDecl& deployment : file.deployments) {
      const Index system = unit_.find(Namespace::System, deployment.system);
      if (system == kNone) continue;
      enter(&unit_.components[system]);
      for (const PlatformDecl& member : deployment.members) addDeployed(member);
    }
  }

 private:
  void enter(const ComponentInfo* component) {
    component_ = component;
    scope_ = {};
  }

  void addBase(const ComponentDecl& decl) const {
    const Index base = unit_.declared.find(Namespace::Component, *decl.base);
    unit_.noteUse(*decl.base, unit_.declared.nameOf(Namespace::Component, base).span);
    for (const auto& [name, original] : decl.redeclared) unit_.nameIndex->addRedeclaration(name, original);
  }

  void addPart(const PartDecl& part, Index component) {
    if (part.length) addValue(*part.length);
    if (part.length) addCounter({"index", {}});
    for (const auto& [name, value] : part.properties) {
      const Expr param{.kind = ExprKind::Name, .name = name};
      addValue(value, component == kNone ? kNone : indexPath(unit_, unit_.components[component], param));
    }
    scope_.locals.truncate(0);
  }

  void addPort(const PortDecl& decl, const PortDefinition& port) {
    if (port.isArray) addCounter({"index", {}});
    std::vector<Index> payloads;
    for (const PortMessage& listed : port.isInput ? port.receives : port.sends) {
      if (!listed.numbers.empty()) payloads.push_back(unit_.program.messages[listed.message].type);
    }
    for (const Property& property : decl.properties) addValuesByField(property.value, payloads);
    scope_.locals.truncate(0);
  }

  // A device's property may give values by field, as in `noise: { x: 0.2 }`, for whichever of `types` has the field.
  void addValuesByField(const Expr& value, const std::vector<Index>& types) {
    if (value.kind != ExprKind::Record && value.kind != ExprKind::Array) return addValue(value);
    for (std::size_t i = 0; i < value.operands.size(); ++i) {
      const Expr step = value.kind == ExprKind::Array ? Expr{.kind = ExprKind::Element}
                                                      : Expr{.kind = ExprKind::Member, .name = value.labels[i]};
      const Expr* path = &step;
      std::vector<Index> inner;
      inner.reserve(types.size());
      for (const Index type : types) inner.push_back(indexFields(unit_, type, {&path, 1}));
      addValuesByField(value.operands[i], inner);
    }
  }

  void addWire(const WireDecl& wire) {
    if (wire.kind != WireDecl::Kind::Loop) {
      addPath(wire.from);
      addPath(wire.to);
      return addProperties(wire.properties);
    }
    addLoop(wire.counter, wire.from, wire.to, [&] {
      for (const WireDecl& inner : wire.body) addWire(inner);
    });
  }

  void addEquations(const std::vector<EquationDecl>& equations) {
    for (const EquationDecl& equation : equations) {
      if (equation.counter) {
        addLoop(*equation.counter, equation.left, equation.right, [&] { addEquations(equation.body); });
      } else {
        addIndices(equation.left);
        addIndices(equation.right);
      }
    }
  }

  template <typename AddBody>
  void addLoop(const Name& counter, const Expr& from, const Expr& to, AddBody addBody) {
    addValue(from);
    addValue(to);
    addCounter(counter);
    addBody();
    scope_.locals.truncate(scope_.locals.size() - 1);
  }

  // Only what counts with the platform off, since the rest may hold anything.
  void addDeployed(const PlatformDecl& decl) {
    if (decl.kind == PlatformDecl::Kind::Loop) {
      return addLoop(decl.name, decl.from, decl.to, [&] {
        for (const PlatformDecl& inner : decl.body) addDeployed(inner);
      });
    }
    if (decl.kind != PlatformDecl::Kind::Thread) return;
    if (decl.index) addValue(*decl.index);
    for (const auto& [name, value] : decl.properties) {
      if (name.text == "step") addPath(value);
      if (name.text == "period" || name.text == "offset") addValue(value);
    }
  }

  void addPlant(const PlantDecl& plant) {
    if (plant.period) addValue(*plant.period);
    for (const BindingDecl& binding : plant.bindings) {
      addPath(binding.target);
      if (binding.element) addValue(*binding.element);
    }
  }

  void addCounter(const Name& name) { scope_.locals.add({name.text, Value::located(kInt64, 0), name.span}); }

  void addProperties(const Properties& properties) {
    for (const Property& property : properties) addValue(property.value);
  }

  Index addPath(const Expr& path) {
    addIndices(path);
    return indexPath(unit_, *component_, path);
  }

  // Also the counters and the bounds of sums, which the compiler of equations may never reach.
  void addIndices(const Expr& expr) {
    if (expr.kind == ExprKind::Sum)
      return addLoop(expr.name, expr.operands[1], expr.operands[2], [&] { addIndices(expr.operands[0]); });
    if (const Local* counter = expr.kind == ExprKind::Name ? scope_.locals.find(expr.name.text) : nullptr)
      unit_.noteUse(expr.name, counter->declaration);
    for (std::size_t i = 0; i < expr.operands.size(); ++i)
      expr.kind == ExprKind::Element&& i == 1 ? addValue(expr.operands[i]) : addIndices(expr.operands[i]);
  }

  void addValue(const Expr& value, Index type = kNone) {
    if (!hasNames(value)) return;
    if (value.kind == ExprKind::Range) {
      for (const Expr& bound : value.operands) addValue(bound);
      return;
    }
    // Compiling adds strings, constants and errors to a unit, and the model's own must not get them.
    if (!scratch_) scratch_.emplace(unit_);
    scratch_->diagnostics = {};
    scope_.component = component_ == nullptr ? nullptr : &scratch_->components[component_->index];
    scratch_->diagnostics.attemptWhole([&] {
      Emitter unused(*scratch_, 0);
      Expressions expressions(*scratch_, unused, scope_);
      type == kNone ? expressions.value(value) : expressions.valueAs(value, type);
    });
  }

  const Unit& unit_;
  std::optional<Unit> scratch_;
  const ComponentInfo* component_ = nullptr;
  Scope scope_;
};

}  // namespace

void indexWiring(const Unit& unit) {
  WiringIndexer indexer(unit);
  for (const ComponentInfo& info : unit.components) indexer.addComponent(info);
  // A system's name may be in two libraries, which building a system reports.
  for (const FileTree& file : unit.files) Diagnostics().attemptWhole([&] { indexer.addFile(file); });
}

Index indexPath(const Unit& unit, const ComponentInfo& component, const Expr& path) {
  if (unit.nameIndex == nullptr) return kNone;
  const std::vector<const Expr*> steps = pathSteps(path);
  const ComponentInfo* owner = &component;
  for (std::size_t at = 0; at < steps.size(); ++at) {
    if (steps[at]->kind == ExprKind::Element) continue;
    const Name& name = steps[at]->name;
    const Member* member = owner->member(name.text);
    if (member == nullptr) {
      if (const auto function = owner->functions.find(name.text); function != owner->functions.end())
        unit.noteCall(name, function->second);
      break;
    }
    unit.noteUse(name, member->span);

    // Only a part has members of its own; anything else ends the walk, with whatever its type gives it.
    const PathSteps rest = PathSteps(steps).subspan(at + 1);
    if (member->kind == Member::Kind::Variable)
      return indexFields(unit, unit.component(*owner).variables[member->index].type, rest);
    if (member->kind == Member::Kind::Port) indexPortFields(unit, unit.component(*owner).ports[member->index], rest);
    if (member->kind == Member::Kind::PhysicalPort && !rest.empty())
      indexConnectorName(unit, *unit.declared.connectors[owner->connectors[member->index]], rest[0]->name);
    if (member->kind != Member::Kind::Part) break;
    owner = &unit.components[owner->partComponents[member->index]];
  }
  return kNone;
}

}  // namespace arche
