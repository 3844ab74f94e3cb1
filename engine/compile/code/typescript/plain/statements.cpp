// Blocks, locals, and the statements that do not loop.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/typescript/plain/body_compiler.h"

namespace arche::typescript {

BodyCompiler::BodyCompiler(Unit& unit, ComponentInfo& component, const BodyContext& context, Emitter& emitter,
                           LocalShapes& shapes, const std::set<std::string>& replaced)
    : unit_(unit),
      component_(component),
      context_(context),
      emitter_(emitter),
      shapes_(shapes),
      replaced_(replaced),
      scope_{.component = &component, .message = context.message},
      expressions_(unit, emitter, scope_),
      actions_(unit, emitter, expressions_, component, context),
      waiting_(unit, emitter, expressions_, actions_, component, context.function),
      values_(unit, emitter),
      operators_(values_),
      conversions_(values_, operators_) {}

BodyCompiler::BlockScope::~BlockScope() {
  for (; body_.locals_.size() > locals_; body_.locals_.pop_back())
    body_.localsByName_.erase(std::prev(body_.localsByName_.upper_bound(body_.locals_.back().name)));
  body_.emitter_.releaseTo(top_);
}

bool BodyCompiler::compile(const Syntax& body, const Span& opening) {
  values_.span = opening_ = opening;
  for (const Field& parameter : unit_.functions[context_.function].parameters) {
    localsByName_.emplace(parameter.name, locals_.size());
    locals_.push_back({parameter.name});
    const JsValue given = values_.load(Value::located(parameter.type, operand(Space::Frame, parameter.offset)));
    bindLocal(parameter.name, given.isObject() ? nullptr : &parameter, given, emitter_.top());
  }
  takeMessage(body);
  statement(body);
  returnStatement({.kind = Kind::Return, .span = opening, .children = {{}}});
  return !hasWidened_;
}

void BodyCompiler::statement(const Syntax& node, std::vector<std::string> labels) {
  if (node.isAbsent()) return;
  values_.span = node.span;
  if (node.kind == Kind::Declaration) {
    for (const Syntax& declarator : node.children) {
      const Index top = emitter_.top();
      declare(declarator, node.text == "const", declarator[0].isAbsent() ? JsValue::undefined() : value(declarator[0]),
              top);
    }
    return;
  }
  const BlockScope scope(*this);
  switch (node.kind) {
    case Kind::Labelled:
      labels.push_back(node.text);
      return statement(node[0], std::move(labels));
    case Kind::For:
      return forLoop(node, std::move(labels));
    case Kind::DoWhile:
      return doWhileLoop(node, std::move(labels));
    case Kind::ForOf:
      return forOfLoop(node, std::move(labels));
    case Kind::Switch:
      return switchStatement(node, std::move(labels));
    default:
      break;
  }
  exitables_.push_back({.labels = std::move(labels), .takesBareBreak = false});
  // clang-format off
  switch (node.kind) {
    case Kind::Block: block(node.children); break;
    case Kind::If: ifStatement(node); break;
    case Kind::Break: case Kind::Continue: exitStatement(node); break;
    case Kind::Return: returnStatement(node); break;
    case Kind::Throw: throwStatement(node); break;
    default: effect(node.kind == Kind::Effect ? node[0] : node);
  }
  // clang-format on
  emitter_.landAll(exitables_.back().breaks);
  exitables_.pop_back();
}

void BodyCompiler::block(std::span<const Syntax> statements) {
  announce(statements);
  for (const Syntax& next : statements) statement(next);
}

// A name belongs to its whole block, even before it is declared.
void BodyCompiler::announce(std::span<const Syntax> statements) {
  for (const Syntax& next : statements) {
    if (next.kind != Kind::Declaration) continue;
    for (const Syntax& declarator : next.children) {
      localsByName_.emplace(declarator.text, locals_.size());
      locals_.push_back({declarator.text});
    }
  }
}

BodyCompiler::Local* BodyCompiler::findLocal(const std::string& name) {
  const auto [first, end] = localsByName_.equal_range(name);
  return first == end ? nullptr : &locals_[std::prev(end)->second];
}

void BodyCompiler::declare(const Syntax& declarator, bool isConstant, const JsValue& first, Index top) {
  bindLocal(declarator.text, isConstant ? nullptr : &declarator, first, top);
}

// The slots from `top` on were only for working out its first value.
void BodyCompiler::bindLocal(const std::string& name, const void* declaration, const JsValue& first, Index top) {
  const bool isFixed = first.kind == JsKind::String ? first.text.types.empty() : first.value.isConstant;
  std::optional<JsValue> bound;
  if (declaration == nullptr && (first.isObject() || isFixed)) {
    bound = keptAsView(values_.pinned(first));
  } else {
    Shape shape = first;
    if (declaration != nullptr) {
      const auto [known, isNew] = shapes_.try_emplace(declaration, LocalShape{first});
      if (!isNew) widen(known->second, first);
      shape = known->second.shape;
    }
    if (shape.kind < JsKind::Mixed && !shape.mayBeUndefined) emitter_.releaseTo(top);
    bound = values_.reserve(values_.joined(shape, shape));
    const Index end = emitter_.top();
    values_.assign(*bound, first);
    emitter_.releaseTo(end);
    bound->isPlace = declaration != nullptr;
  }
  *findLocal(name) = {name, declaration, std::move(bound)};
}

// Says whether it had to. An integer's range grows by leaps, so that a few passes are enough.
bool BodyCompiler::widen(LocalShape& known, const Shape& shape) {
  Shape wider = values_.joined(known.shape, shape);
  if (wider == known.shape) return false;
  if (wider.kind == JsKind::Whole && known.shape.kind == JsKind::Whole && ++known.widenings > 2) {
    const double low = wider.range.low >= 0 ? 0 : -0x1p32;
    if (wider.isWholeWithin(low, 0x1p32)) {
      wider.range = {low, 0x1p32};
    } else {
      wider.kind = JsKind::Real;
    }
  }
  known.shape = wider;
  return true;
}

void BodyCompiler::storeLocal(std::size_t local, const JsValue& value) {
  if (locals_[local].declaration == nullptr)
    refuse(concat("assigns to `", locals_[local].name, "`, which cannot change"));
  const JsValue& place = *locals_[local].value;
  if (values_.joined(place, value) == place) return values_.assign(place, value);
  widen(shapes_.at(locals_[local].declaration), value);
  hasWidened_ = true;
}

void BodyCompiler::ifStatement(const Syntax& node) {
  Jumps otherwise;
  const Index top = emitter_.top();
  branch(node[0], false, otherwise);
  emitter_.releaseTo(top);
  statement(node[1]);
  if (node[2].isAbsent()) return emitter_.landAll(otherwise);
  const Index end = emitter_.emit({Op::Jump}, node.span);
  emitter_.landAll(otherwise);
  statement(node[2]);
  emitter_.land(end);
}

void BodyCompiler::switchStatement(const Syntax& node, std::vector<std::string> labels) {
  const JsValue subject = values_.pinned(value(node[0]));
  const std::span<const Syntax> cases = std::span(node.children).subspan(1);
  for (const Syntax& next : cases) announce(next.children);
  const Index top = emitter_.top();
  Jumps entries;
  for (const Syntax& next : cases) {
    entries.push_back(
        next[0].isAbsent() ? kNone : emitter_.jumpIf(operators_.compare("===", subject, value(next[0])), next.span));
    emitter_.releaseTo(top);
  }
  const Index unmatched = emitter_.emit({Op::Jump}, node.span);
  exitables_.push_back({std::move(labels)});
  if (std::ranges::count(entries, kNone) == 0) exitables_.back().breaks.push_back(unmatched);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    emitter_.land(entries[i] == kNone ? unmatched : entries[i]);
    // What one case declares has no value in the next, which may be jumped to.
    const BlockScope scope(*this);
    block(std::span(cases[i].children).subspan(1));
  }
  emitter_.landAll(exitables_.back().breaks);
  exitables_.pop_back();
}

void BodyCompiler::exitStatement(const Syntax& node) {
  const bool breaks = node.kind == Kind::Break;
  const auto target = std::find_if(exitables_.rbegin(), exitables_.rend(), [&](const Exitable& around) {
    if (!node.text.empty()) return std::ranges::count(around.labels, node.text) > 0;
    return breaks ? around.takesBareBreak : around.isLoop;
  });
  (breaks ? target->breaks : target->continues).push_back(emitter_.emit({Op::Jump}, node.span));
}

// A promise that is returned is awaited.
void BodyCompiler::returnStatement(const Syntax& node) {
  const Index type = unit_.functions[context_.function].result;
  JsValue result = JsValue::undefined();
  if (!node[0].isAbsent()) result = node[0].kind == Kind::Call ? call(node[0], true) : value(node[0]);
  values_.span = opening_;
  if (type != kNone) {
    const std::string name = concat("the result of ", unit_.program.functions[context_.function].name);
    emitter_.store(Value::located(type, operand(Space::Frame, 0)), conversions_.convertOrZero(result, type, name),
                   span());
  }
  emitter_.emit({Op::Return}, node.span);
}

void BodyCompiler::throwStatement(const Syntax& node) {
  const Syntax& thrown = node[0];
  const std::string type = thrown.kind == Kind::New ? builtInNameOf(thrown[0]) : "";
  if ((type != "Error" && type != "RangeError" && type != "TypeError") || thrown.children.size() != 2)
    refuse("throws something other than `new Error(text)`");
  const JsValue text = value(thrown[1]);
  if (text.kind != JsKind::String || text.mayBeUndefined || std::ranges::all_of(text.text.pieces, &std::string::empty))
    refuse("throws an error whose text may be empty");
  values_.fail(Text(type + ": ") + text.text);
}

}  // namespace arche::typescript
