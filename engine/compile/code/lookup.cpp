// What a name means: a local, a field of the triggering message, the part's own, a constant, or a built-in.
#include <algorithm>
#include <numbers>

#include "engine/base/text.h"
#include "engine/compile/code/expressions.h"
#include "engine/compile/code/slips.h"
#include "engine/compile/declarations.h"
#include "engine/compile/wiring_index.h"
#include "engine/vm/actuator.h"

namespace arche {
namespace {

constexpr std::string_view kMessageIsReadOnly =
    "a message's field is read-only; copy it with `let`, or write `self.` before the part's own name";
constexpr std::string_view kGivenByEquations = "the equations give its value";

Value readOnly(Value value, std::string_view why) {
  value.readOnly = why;
  return value;
}

const Field& fieldOf(const Unit& unit, Index message, const Name& name) {
  const Index payload = unit.program.messages[message].type;
  return unit.type(payload).fields[unit.findField(payload, name)];
}

Value fieldValue(const Field& field) {
  return readOnly(Value::located(field.type, operand(Space::Message, field.offset)), kMessageIsReadOnly);
}

std::string howToDeclare(const Scope& scope) {
  if (scope.component != nullptr && !scope.component->isComponent())
    return "a top-level function has no part, so pass it as a parameter";
  return scope.function == kNone ? "declare it with `const` or `param`" : "declare it with `var` or `let`";
}

std::string whyNoValue(Member::Kind kind, const std::string& name) {
  if (kind == Member::Kind::Statistic) return concat("is a statistic; read a figure of it, as in ", name, ".mean");
  if (kind == Member::Kind::Lock) return concat("is a lock; hold it, as in `with ", name, " { … }`");
  return kind == Member::Kind::Part ? "is a part, whose variables are its own; send it a message"
                                    : "is a port, not a value";
}

}  // namespace

std::string_view whyReadOnly(const ComponentInfo& component, const Variable& variable, Index index) {
  if (variable.kind == VariableKind::Var || component.isUnderDer[index]) return "";
  if (variable.kind == VariableKind::Param) return "a param is constant for a run; declare it with `var`";
  return kGivenByEquations;
}

std::string explainReadOnly(const Unit& unit, const ComponentInfo& component, std::string_view why) {
  if (why != kGivenByEquations) return std::string(why);
  std::vector<std::string> states;
  for (Index i = 0; i < component.isUnderDer.size(); ++i) {
    if (component.isUnderDer[i]) states.push_back(concat('`', unit.component(component).variables[i].name, '`'));
  }
  std::string reason = concat(why, "; change a var that they read");
  if (states.empty()) return reason;
  return concat(reason, ", or assign to ", states.size() == 1 ? "the state " : "one of the states ", listed(states));
}

// Whether the expression is this word, and no local or variable has taken it for its name.
bool Expressions::isUnclaimed(const Expr& expr, std::string_view word) const {
  if (!expr.isName(word) || scope_.locals.find(word) != nullptr) return false;
  const Member* own = scope_.component == nullptr ? nullptr : scope_.component->member(expr.name.text);
  return own == nullptr || own->kind != Member::Kind::Variable;
}

bool Expressions::isTrigger(const Expr& expr) const {
  return isUnclaimed(expr, "msg") && !isBareField(expr.name) &&
         unit_.declared.find(Namespace::Constant, expr.name) == kNone;
}

std::optional<Name> Expressions::libraryName(const Expr& expr) const {
  if (expr.kind != ExprKind::Member) return std::nullopt;
  const Expr& owner = expr.operands[0];
  if (owner.kind != ExprKind::Name || !unit_.declared.isLibrary(owner.name)) return std::nullopt;
  const bool isOwn =
      scope_.component != nullptr && scope_.component->member(joinPath(owner.name.text, expr.name.text)) != nullptr;
  const bool isHidden = isOwn || !isUnclaimed(owner, owner.name.text) || isBareField(owner.name) ||
                        unit_.declared.find(Namespace::Constant, owner.name) != kNone ||
                        unit_.declared.find(Namespace::Type, owner.name) != kNone;
  return isHidden ? std::nullopt : std::optional(dottedNameOf(expr));
}

Index Expressions::memberNamed(const Expr& expr, Member::Kind kind) const {
  const bool isPlain = expr.kind == ExprKind::Name && scope_.locals.find(expr.name.text) == nullptr;
  const bool isOnSelf = expr.kind == ExprKind::Member && isUnclaimed(expr.operands[0], "self");
  const Member* own =
      scope_.component != nullptr && (isPlain || isOnSelf) ? scope_.component->member(expr.name.text) : nullptr;
  if (own == nullptr || own->kind != kind) return kNone;
  unit_.noteUse(expr.name, own->span);
  return own->index;
}

Value Expressions::name(const Name& name, Index hint) {
  // The nearest meaning wins: a local, the message's field, the part's own, and then a constant.
  if (const Local* local = scope_.locals.find(name.text)) {
    unit_.noteUse(name, local->declaration);
    if (local->value.type == kNone) throw SourceError::alreadyReported();
    return local->value;
  }
  if (isBareField(name)) {
    warnIfFieldHidesVariable(unit_, *scope_.component, name);
    return messageField(name, true);
  }
  if (std::optional<Value> found = variableOrConstant(name)) return *found;

  // The built-in names come after all those, so that a model may use the words for its own things.
  if (name.text == "PI") return Value::real(std::numbers::pi);
  if (name.text == "msg" && scope_.message.known != kNone) {
    const Index type = unit_.program.messages[scope_.message.known].type;
    return readOnly(Value::located(type, operand(Space::Message, 0)), kMessageIsReadOnly);
  }
  if (name.text == "index" && scope_.function != kNone && scope_.component->isComponent() &&
      std::ranges::any_of(unit_.component(*scope_.component).ports, &PortDefinition::isArray)) {
    return emitter_.produce({Op::PortIndex}, kInt64, name.span);
  }

  // Last, a value of the enum that is wanted here may stand bare.
  if (hint != kNone) {
    const std::vector<std::string>& values = unit_.type(hint).values;
    if (const Index found = unit_.findValue(hint, name); found != kNone) return Value::scalar(hint, found);
    if (!values.empty() && scope_.function == kNone) {
      throw SourceError(
          name.span, concat(unit_.type(hint).name, " has no value `", name.text, "`; ", suggestion(name.text, values)));
    }
  }
  throw unknownName(name, false);
}

std::optional<Value> Expressions::variableOrConstant(const Name& name) {
  if (std::optional<Value> own = ownVariable(name)) return own;
  const Constant* constant = findConstant(unit_, name);
  if (constant == nullptr) return std::nullopt;
  Value result = Value::constant(constant->type, constant->slots);
  result.slip = constant->slip;
  return readOnly(result, "it is a constant");
}

std::optional<Value> Expressions::ownVariable(const Name& name) {
  const Member* own = scope_.component == nullptr ? nullptr : scope_.component->member(name.text);
  if (own == nullptr || (own->kind != Member::Kind::Variable && own->kind != Member::Kind::Broken)) return std::nullopt;
  unit_.noteUse(name, own->span);
  if (own->kind == Member::Kind::Broken) throw SourceError::alreadyReported();
  const Variable& variable = unit_.component(*scope_.component).variables[own->index];
  const Expr* slip = slipKeptByName(unit_, scope_.component->variables[own->index]);

  // While a system is built, the variable is a constant: the first value that this part has for it.
  if (scope_.partData != kNone) {
    if (scope_.ready != nullptr && !(*scope_.ready)[own->index]) {
      throw SourceError(name.span, concat('`', name.text,
                                          "` has no value yet here; params are set first, then the rest, "
                                          "each in the order written"));
    }
    if (!scope_.isCopying) unit_.firstValuesRead.emplace(scope_.partData, own->index);
    const auto first = unit_.program.data.begin() + scope_.partData + variable.offset;
    Value known = Value::constant(variable.type, {first, first + unit_.type(variable.type).size});
    known.slip = slip;
    return known;
  }

  // In a body it is a place in the part's data. If the network gives its value, that must be brought up to date.
  Value result = readOnly(Value::located(variable.type, operand(Space::Part, variable.offset)),
                          whyReadOnly(*scope_.component, variable, own->index));
  result.slip = slip;
  result.feedsNetwork = scope_.component->feedsNetwork[own->index];
  result.isState = scope_.component->isUnderDer[own->index];
  if (variable.isContinuous()) {
    noteEffect(Effect::ReadsNetwork, name.span);
    emitter_.emit({Op::ReadNetwork}, name.span);
  }
  return result;
}

Value Expressions::member(const Expr& expr) {
  const Expr& owner = expr.operands[0];
  const Name& field = expr.name;
  if (std::optional<Value> output = actuatorOutput(expr)) return *output;
  if (std::optional<Value> found = figure(expr)) return *found;
  if (const std::optional<Name> inLibrary = libraryName(expr)) return name(*inLibrary, kNone);
  if (isUnclaimed(owner, "msg")) return messageField(field);
  if (isUnclaimed(owner, "self")) {
    if (std::optional<Value> own = ownVariable(field)) return *own;
    throw unknownName(field, true);
  }
  const bool onSelf = owner.kind == ExprKind::Member && isUnclaimed(owner.operands[0], "self");
  const bool isPlain = isUnclaimed(owner, owner.name.text) && !isBareField(owner.name);
  if (onSelf || isPlain) {
    // A connector's potential or flow.
    if (std::optional<Value> own = ownVariable({joinPath(owner.name.text, field.text), expr.span})) {
      indexPath(unit_, *scope_.component, expr);
      return *own;
    }
  }
  const std::optional<Name> typeName = isPlain ? owner.name : libraryName(owner);
  if (const Index type = typeName ? findEnum(unit_, *typeName) : kNone; type != kNone) {
    return typing_.convert(Value::scalar(kString, unit_.string(field.text)), type, field.span);
  }
  return fieldIn(value(owner), field);
}

Value Expressions::fieldIn(const Value& whole, const Name& field) {
  const std::vector<Field>& fields = unit_.type(whole.type).fields;
  if (const Index found = unit_.findField(whole.type, field); found != kNone) {
    return partOf(unit_, whole, fields[found].type, fields[found].offset);
  }
  const std::string cure = field.text == "length" ? "write len(x)" : suggestion(field.text, namesOf(fields));
  throw SourceError(field.span, withCure(concat(typing_.aType(whole.type), " has no field `", field.text, '`'), cure));
}

std::vector<Index> Expressions::messagesWith(std::string_view field, const std::vector<Index>& among) const {
  std::vector<Index> carriers;
  for (const Index message : among) {
    if (unit_.fieldNamed(unit_.program.messages[message].type, field) != kNone) carriers.push_back(message);
  }
  return carriers;
}

bool Expressions::isBareField(const Name& name) const {
  const MessageContext& context = scope_.message;
  if (!context.fieldsAreBare || messagesWith(name.text, context.candidates).empty()) return false;
  if (context.known == kNone || !messagesWith(name.text, {context.known}).empty()) return true;
  // Only another message of this port has the field, so any other meaning of the name comes first.
  return scope_.component->member(name.text) == nullptr && unit_.declared.find(Namespace::Constant, name) == kNone;
}

Value Expressions::messageField(const Name& field, bool isBare) {
  const MessageContext& context = scope_.message;
  if (context.known != kNone && !messagesWith(field.text, {context.known}).empty()) {
    return fieldValue(fieldOf(unit_, context.known, field));
  }
  const std::vector<Index> carriers = messagesWith(field.text, context.candidates);
  if (!carriers.empty()) return anyMessageField(field, carriers, isBare);
  if (context.candidates.empty()) throw SourceError(field.span, "there is no `msg` here: no message triggers this");

  std::vector<std::string> messages;
  std::vector<std::string> fields;
  for (const Index candidate : context.candidates) {
    const Message& message = unit_.program.messages[candidate];
    messages.push_back(message.name);
    for (const Field& known : unit_.type(message.type).fields) fields.push_back(known.name);
  }
  const std::string problem =
      concat(listed(messages), messages.size() == 1 ? " has" : " have", " no field `", field.text, '`');
  throw SourceError(field.span, withCure(problem, suggestion(field.text, fields)));
}

// The message is known only at run time, so this tests for each one that has the field.
Value Expressions::anyMessageField(const Name& field, const std::vector<Index>& carriers, bool isBare) {
  const auto sharedType = [&](const std::vector<Index>& messages) {
    Index type = fieldOf(unit_, messages[0], field).type;
    for (const Index message : messages) {
      const Index other = fieldOf(unit_, message, field).type;
      if (type != kNone && other != type) type = typing_.commonType(type, other);
    }
    return type;
  };
  const std::vector<Index> likeliest = messagesWith(field.text, scope_.message.likeliest);
  Index type = sharedType(likeliest.empty() ? carriers : likeliest);
  if (type == kNone) {
    throw SourceError(field.span, concat("the messages that may trigger this give `", field.text,
                                         "` different types; take it as a handler's parameter instead"));
  }
  const std::optional<Value> next = isBare ? variableOrConstant(field) : std::nullopt;
  if (next && next->type != type && typing_.commonType(next->type, type) != kNone)
    type = typing_.commonType(next->type, type);
  const auto holds = [&](Index other) {
    return other == type || typing_.commonType(other, type) == typing_.commonType(type, type);
  };
  const Value result = emitter_.temporary(type, field.span);
  std::vector<Index> exits;
  for (const Index message : carriers) {
    const Field& source = fieldOf(unit_, message, field);
    if (!holds(source.type)) continue;
    const Index other = emitter_.emit({.op = Op::JumpUnlessMessage, .c = message}, field.span);
    emitter_.store(result, typing_.convert(fieldValue(source), type, field.span), field.span);
    exits.push_back(emitter_.emit({Op::Jump}, field.span));
    emitter_.land(other);
  }
  // With no such message, a bare name has its next meaning.
  if (next && holds(next->type)) {
    emitter_.store(result, typing_.convert(*next, type, field.span), field.span);
  } else {
    const std::string problem = concat("no message with a field `", field.text, "` triggered this body");
    emitter_.emit({Op::Fail, unit_.string(problem)}, field.span);
  }
  for (const Index exit : exits) emitter_.land(exit);
  return readOnly(result, kMessageIsReadOnly);
}

// `cmd.nm.output`, where the port and the field may both have indices.
std::optional<Value> Expressions::actuatorOutput(const Expr& expr) {
  // Only a path that starts at a port can be one; any other `.output` is an ordinary field.
  if (expr.name.text != "output" || scope_.component == nullptr) return std::nullopt;
  std::vector<const Expr*> steps = pathSteps(expr.operands[0]);
  const Member* own = steps.empty() || scope_.locals.find(steps[0]->name.text) != nullptr
                          ? nullptr
                          : scope_.component->member(steps[0]->name.text);
  if (own == nullptr || own->kind != Member::Kind::Port) return std::nullopt;
  const PortDefinition& port = unit_.component(*scope_.component).ports[own->index];
  indexPath(unit_, *scope_.component, expr.operands[0]);
  const bool hasPortIndex = steps.size() > 1 && steps[1]->kind == ExprKind::Element;
  if (hasPortIndex != port.isArray)
    throw SourceError(expr.span, concat('`', port.name, port.isArray ? "` needs an index" : "` is not an array"));

  // The drives of a port lie at even steps, so each index adds a multiple of its stride to one offset.
  Value offset = Value::scalar(kInt64, 0);
  const auto addIndex = [&](const Expr& step, Index length, Index stride) {
    const Value index = checkedIndex(step.operands[1], length);
    const Value scaled = emitter_.apply(Op::MultiplyInt, kInt64, index, Value::scalar(kInt64, stride), step.span);
    offset = emitter_.apply(Op::AddInt, kInt64, offset, scaled, step.span);
  };
  if (hasPortIndex) addIndex(*steps[1], port.length, port.stride);
  steps.erase(steps.begin(), steps.begin() + (hasPortIndex ? 2 : 1));

  // The field's name with every index 0, but for `one` at the step `varied`.
  const auto driveAt = [&](const Expr* varied, Index one) {
    std::string field;
    for (const Expr* step : steps) {
      field = step->kind == ExprKind::Element ? concat(field, '[', step == varied ? one : 0, ']')
                                              : joinPath(field, step->name.text);
    }
    for (const PortMessage& portMessage : port.receives) {
      if (const Index found = findNamed(portMessage.numbers, field); found != kNone)
        return portMessage.numbers[found].inPort;
    }
    return kNone;
  };

  // An array's length and stride are found by trying its elements in turn.
  const Index first = driveAt(nullptr, 0);
  if (first == kNone) throw SourceError(expr.span, "only a number that an actuator's in port receives has an output");
  for (const Expr* step : steps) {
    if (step->kind != ExprKind::Element) continue;
    Index length = 1;
    while (driveAt(step, length) != kNone) ++length;
    addIndex(*step, length, length > 1 ? driveAt(step, 1) - first : 0);
  }

  noteEffect(Effect::ReadsNetwork, expr.span);
  Value drive =
      Value::located(unit_.arrayType(kInt64, Drive::kSlots, expr.span), operand(Space::Part, port.data + first));
  if (offset.isConstant) {
    drive.at = shifted(drive.at, static_cast<Index>(offset.slots[0]));
  } else {
    drive.offset = emitter_.checked(offset.at, port.stride * port.length - first - Drive::kSlots + 1);
  }
  return emitter_.produce({.op = Op::Output, .b = emitter_.read(drive, expr.span)}, kFloat64, expr.span);
}

SourceError Expressions::unknownName(const Name& name, bool onlyOwn) const {
  const auto because = [&](std::string_view reason) {
    return SourceError(name.span, concat('`', name.text, "` ", reason));
  };

  // The name may be known, but as something that is no value.
  std::vector<std::string> candidates;
  if (const ComponentInfo* component = scope_.component) {
    if (component->functions.contains(name.text))
      return because(concat("is a function; call it, as in ", name.text, "()"));
    if (const Member* own = component->member(name.text)) return because(whyNoValue(own->kind, name.text));
    candidates = component->memberNames({Member::Kind::Variable});
  }

  // Otherwise gather all that could stand here, to offer the nearest.
  if (!onlyOwn) {
    if (!messagesWith(name.text, scope_.message.candidates).empty()) {
      return because(concat("is a field of the message; here, write msg.", name.text));
    }
    for (const Local& local : scope_.locals.all()) candidates.push_back(local.name);
    if (scope_.message.fieldsAreBare) {
      for (const Index message : scope_.message.candidates) {
        for (const Field& field : unit_.type(unit_.program.messages[message].type).fields)
          candidates.push_back(field.name);
      }
    }
    for (std::string& constant : unit_.declared.names(Namespace::Constant)) candidates.push_back(std::move(constant));
    for (const Type& type : unit_.program.types) {
      if (type.kind == TypeKind::Enum) candidates.push_back(type.name);
      if (std::ranges::count(type.values, name.text) > 0)
        return because(concat("needs its enum; write ", type.name, '.', name.text));
    }
    candidates.insert(candidates.end(), {"PI", "true", "false"});
    const Index callable = unit_.declared.find(Namespace::Callable, name);
    if (callable != kNone && unit_.declared.callables[callable].table != nullptr)
      return because(concat("is a table; read it at a point, as in ", name.text, "(x)"));
    if (callable != kNone || std::ranges::count(builtInNames(), name.text) > 0)
      return because(concat("is a function; call it, as in ", name.text, "()"));
  }
  const std::optional<std::string> near = nearestName(name.text, candidates);
  return {name.span, concat("unknown name `", name.text, "`; ",
                            near ? concat("did you mean `", *near, "`?") : howToDeclare(scope_))};
}

}  // namespace arche
