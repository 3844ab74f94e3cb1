// Flattens the tree of parts, and gives each its data and its ports. A part's values are set before its inner parts are
// made, since its params may decide how many there are.
#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/code/typescript/link.h"
#include "engine/compile/components/sized_copies.h"
#include "engine/compile/declarations.h"
#include "engine/compile/system/assembly.h"

namespace arche {
namespace {

// Paths grow with depth, so they need a limit of their own.
constexpr std::size_t kPathBytes = 256U << 20U;

class PartBuilder {
 public:
  explicit PartBuilder(Assembly& assembly) : assembly_(assembly), unit_(assembly.unit), program_(assembly.program) {}

  void addSystem() {
    const Span& span = unit_.components[assembly_.system].decl->name.span;
    const std::size_t components = unit_.components.size();
    fill(create({.component = assembly_.system}, span), nullptr, std::nullopt, 0);
    if (unit_.components.size() > components) typescript::link(unit_);
  }

 private:
  enum class Round : std::uint8_t { Params, SizedParams, Rest };

  void require(bool holds, std::size_t limit, std::string_view what, const Span& span) const {
    if (holds) return;
    unit_.diagnostics.fatal(span,
                            concat("with this, the system has more than ", limit, ' ', what, "; that is the limit"));
  }

  void addData(const Component& component, const Span& span) {
    require(program_.data.size() + component.size <= limits::kDataSlots, limits::kDataSlots, "numbers in its parts",
            span);
    program_.data.resize(program_.data.size() + component.size);
  }

  Index create(Part part, const Span& span) {
    // Check the limits before anything grows.
    const Component& component = program_.components[part.component];
    require(program_.parts.size() <= limits::kParts, limits::kParts, "parts", span);

    part.data = sizeOf(program_.data);
    part.firstPort = sizeOf(program_.ports);
    addData(component, span);
    program_.parts.push_back(std::move(part));
    assembly_.partSpans.push_back(span);
    assembly_.children.emplace_back();
    return sizeOf(program_.parts) - 1;
  }

  void fill(Index part, const PartDecl* decl, std::optional<Slot> element, Index depth) {
    // Params go first, so that array lengths and all other values may read them.
    setFirstValues(part, decl, element, Round::Params);
    if (!assembly_.infoOf(part).sizes.empty()) {
      unit_.diagnostics.attempt([&] { sizeArrays(part); });
      setFirstValues(part, decl, element, Round::SizedParams);
    }
    setFirstValues(part, decl, element, Round::Rest);
    if (const Index stream = program_.componentOf(part).stream; stream != kNone)
      assembly_.addStream(program_.parts[part].data + stream, concat("part ", program_.parts[part].path));
    addPorts(part);
    const ComponentInfo& info = assembly_.infoOf(part);
    assembly_.children[part].resize(info.decl->parts.size());
    for (Index i = 0; i < info.decl->parts.size(); ++i) {
      if (info.partComponents[i] != kNone) unit_.diagnostics.attempt([&] { addChildren(part, i, depth + 1); });
    }
  }

  // The part is the last so far, so its data can be laid out anew.
  void sizeArrays(Index part) {
    Constants values = assembly_.constantsIn(part);
    std::vector<bool> isSet(assembly_.infoOf(part).variables.size());
    for (Index i = 0; i < isSet.size(); ++i) isSet[i] = roundOf(part, i) == Round::Params;
    values.scope().ready = &isSet;
    const Index declared = program_.parts[part].component;
    const Index sized = componentSizedFor(unit_, assembly_.infoOf(part), values,
                                          {program_.parts[part].path, assembly_.partSpans[part]});
    const std::vector<Variable>& from = program_.components[declared].variables;
    const std::vector<Variable>& to = program_.components[sized].variables;
    if (from.size() != to.size()) throw SourceError::alreadyReported();

    const Index start = program_.parts[part].data;
    const std::vector<Slot> old(program_.data.begin() + start, program_.data.end());
    program_.data.resize(start);
    addData(program_.components[sized], assembly_.partSpans[part]);
    program_.parts[part].component = sized;
    for (Index i = 0; i < from.size(); ++i) {
      if (!isSet[i]) continue;
      std::copy_n(old.begin() + from[i].offset, unit_.type(from[i].type).size,
                  program_.data.begin() + start + to[i].offset);
    }
  }

  void addChildren(Index parent, Index position, Index depth) {
    const ComponentInfo& info = assembly_.infoOf(parent);
    const PartDecl& decl = info.decl->parts[position];
    const Index component = info.partComponents[position];
    const Slot count = decl.length ? assembly_.constantsIn(parent).integer(*decl.length) : 1;
    if (count < 0 || count > limits::kParts) {
      throw SourceError(decl.length->span,
                        concat("an array of parts has from 0 to ", limits::kParts, " of them, not ", count));
    }
    if (count > 0 && depth > limits::kNesting) refuseDepth(parent, component, decl);
    for (Slot i = 0; i < count; ++i) {
      std::string path = joinPath(program_.parts[parent].path, decl.name.text);
      if (decl.length) append(path, '[', i, ']');
      const Index child = create(
          {.component = component, .parent = parent, .path = std::move(path), .title = decl.title}, decl.name.span);
      assembly_.children[parent][position].push_back(child);
      fill(child, &decl, decl.length ? std::optional(i) : std::nullopt, depth);
    }
  }

  [[noreturn]] void refuseDepth(Index parent, Index component, const PartDecl& decl) const {
    for (Index outer = parent; outer != kNone; outer = program_.parts[outer].parent) {
      if (assembly_.infoOf(outer).row != component) continue;
      unit_.diagnostics.fatal(decl.component.span,
                              concat(decl.component.text, " contains itself, without end; remove this part"));
    }
    unit_.diagnostics.fatal(decl.name.span, concat("parts are nested more than ", limits::kNesting, " levels deep"));
  }

  void store(Index part, Index variable, Constants& constants, const Expr& value) {
    const Variable& target = program_.componentOf(part).variables[variable];
    const Index slot = program_.parts[part].data + target.offset;
    Scope& scope = constants.scope();
    const bool isName = value.kind == ExprKind::Name && scope.locals.find(value.name.text) == nullptr;
    const Member* source = isName ? scope.component->member(value.name.text) : nullptr;
    scope.isCopying = source != nullptr && source->kind == Member::Kind::Variable && !target.isContinuous() &&
                      unit_.component(*scope.component).variables[source->index].type == target.type;
    if (scope.isCopying)
      unit_.firstValueSources[{program_.parts[part].data, variable}] = {scope.partData, source->index};
    const Constant first = constants.evaluate(value, target.type, Constants::Loss::Warns, oneNumberFor(target));
    assembly_.setFirstValue(slot, first.slots, target.isContinuous());
  }

  Index variableFor(Index part, const Name& name) const {
    const ComponentInfo& info = assembly_.infoOf(part);
    const Member* member = info.member(name.text);
    if (member != nullptr && member->kind == Member::Kind::Variable) return member->index;
    if (member != nullptr && member->kind == Member::Kind::Broken) throw SourceError::alreadyReported();
    throw SourceError(name.span, withCure(concat(info.decl->name.text, " has no param or var `", name.text, '`'),
                                          suggestion(name.text, info.memberNames({Member::Kind::Variable}))));
  }

  [[nodiscard]] Round roundOf(Index part, Index variable) const {
    if (program_.componentOf(part).variables[variable].kind != VariableKind::Param) return Round::Rest;
    return assembly_.infoOf(part).followsSizes[variable] ? Round::SizedParams : Round::Params;
  }

  // What the declaration gives, else the component's own value; then any setting.
  void setFirstValues(Index part, const PartDecl* decl, std::optional<Slot> element, Round round) {
    const ComponentInfo& info = assembly_.infoOf(part);

    // The declaration's values are written in the parent, so they read the parent's params.
    std::vector<bool> given(info.variables.size());
    if (decl != nullptr && !decl->properties.empty()) {
      Constants outer = assembly_.constantsIn(program_.parts[part].parent);
      if (element) outer.scope().locals.add({"index", Value::scalar(kInt64, *element)});
      for (const Property& property : decl->properties) {
        // A wrong name is reported once, with the params.
        const Member* member = info.member(property.name.text);
        const bool isVariable = member != nullptr && member->kind == Member::Kind::Variable;
        if ((isVariable ? roundOf(part, member->index) : Round::Params) != round) continue;
        unit_.diagnostics.attempt([&] {
          const Index variable = variableFor(part, property.name);
          given[variable] = true;
          store(part, variable, outer, property.value);
          assembly_.noteChosen(part, variable);
        });
      }
    }
    // The component's own values may read those that are set before them.
    std::vector<bool> ready(given.size());
    for (Index i = 0; i < ready.size(); ++i) ready[i] = roundOf(part, i) < round;
    Constants own = assembly_.constantsIn(part);
    own.scope().ready = &ready;
    for (Index i = 0; i < given.size(); ++i) {
      if (roundOf(part, i) != round) continue;
      const VariableDecl* variable = info.variables[i];
      if (!given[i] && variable != nullptr && variable->value)
        unit_.diagnostics.attempt([&] { store(part, i, own, *variable->value); });
      if (!assembly_.settings.empty()) applySettings(assembly_, part, i);
      ready[i] = true;
    }
  }

  void addPorts(Index part) {
    const std::vector<PortDefinition>& definitions = program_.componentOf(part).ports;
    const std::size_t ports = definitions.empty() ? 0 : definitions.back().firstPort + definitions.back().length;
    pathBytes_ += (ports + 1) * program_.parts[part].path.size();
    require(program_.ports.size() + ports <= limits::kPorts, limits::kPorts, "ports", assembly_.partSpans[part]);
    require(pathBytes_ <= kPathBytes, kPathBytes >> 20U, "MB of names for its parts and ports",
            assembly_.partSpans[part]);

    const ComponentInfo& info = assembly_.infoOf(part);
    for (Index i = 0; i < info.ports.size(); ++i) {
      const PortDefinition& definition = program_.componentOf(part).ports[i];
      for (Index element = 0; element < definition.length; ++element) {
        Port port{part, i, element, program_.parts[part].data + definition.data + element * definition.stride};
        port.path = joinPath(program_.parts[part].path, definition.name);
        if (definition.isArray) append(port.path, '[', element, ']');
        program_.ports.push_back(std::move(port));
        assembly_.portLatencies.push_back(0);
        unit_.diagnostics.attempt([&] { setUpPort(assembly_, sizeOf(program_.ports) - 1, *info.ports[i]); });
      }
    }
  }

  Assembly& assembly_;
  Unit& unit_;
  Program& program_;
  std::size_t pathBytes_ = 0;
};

}  // namespace

void addParts(Assembly& assembly) { PartBuilder(assembly).addSystem(); }

Name takeMemberName(const ComponentInfo& owner, const std::function<Slot(const Expr&)>& indexOf,
                    std::span<const Expr* const>& steps) {
  Name name = steps[0]->name;
  steps = steps.subspan(1);
  for (; owner.decl->fmuBlock != nullptr && owner.member(name.text) == nullptr && !steps.empty();
       steps = steps.subspan(1)) {
    const Expr& step = *steps[0];
    name.text += step.kind == ExprKind::Element ? concat('[', indexOf(step.operands[1]), ']') : '.' + step.name.text;
    name.span = name.span.through(step.span);
  }
  return name;
}

Index followParts(Assembly& assembly, Index part, Constants& constants, std::span<const Expr* const>& steps) {
  while (!steps.empty() && steps[0]->kind != ExprKind::Element) {
    const Name& name = steps[0]->name;
    const ComponentInfo& info = assembly.infoOf(part);
    const Member* member = info.member(name.text);
    if (member != nullptr && member->kind == Member::Kind::Broken) throw SourceError::alreadyReported();
    if (member == nullptr || member->kind != Member::Kind::Part) break;
    const std::vector<Index>& elements = assembly.children[part][member->index];
    const bool isArray = info.decl->parts[member->index].length.has_value();
    if (isArray != (steps.size() > 1 && steps[1]->kind == ExprKind::Element)) {
      throw SourceError(name.span,
                        concat('`', name.text,
                               isArray ? "` is an array of parts; give an index, or link them in a `for` loop"
                                       : "` is one part, so it takes no index"));
    }
    const Slot element = isArray ? constants.integer(steps[1]->operands[1]) : 0;
    // With no elements after an error, the part is missing because of that error.
    if (elements.empty() && assembly.unit.diagnostics.hasErrors()) throw SourceError::alreadyReported();
    if (element < 0 || element >= sizeOf(elements)) {
      throw SourceError(steps[1]->span, concat("the index ", element, " is out of range; `", name.text, "` has ",
                                               elements.size(), " parts"));
    }
    part = elements[static_cast<Index>(element)];
    steps = steps.subspan(isArray ? 2 : 1);
  }
  return part;
}

}  // namespace arche
