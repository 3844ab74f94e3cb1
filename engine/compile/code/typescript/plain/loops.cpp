// Loops. A `for` that counts up or down to a bound keeps its counter as an integer.
#include <algorithm>
#include <charconv>

#include "engine/compile/code/typescript/plain/body_compiler.h"

namespace arche::typescript {
namespace {

using SyntaxKind = Syntax::Kind;

bool isVariable(const Syntax& node, const std::string& name) {
  return node.kind == SyntaxKind::Name && node.text == name;
}

bool assigns(const Syntax& node, const std::string& name) {
  const bool isAssignment =
      node.kind == SyntaxKind::Assign || node.kind == SyntaxKind::Prefix || node.kind == SyntaxKind::Postfix;
  return (isAssignment && isVariable(node[0], name)) ||
         (node.mayAct && std::ranges::any_of(node.children, [&](const Syntax& child) { return assigns(child, name); }));
}

// Of `i++` or `i -= 2`; 0 for anything else.
int stepOf(const Syntax& update, const std::string& name) {
  if (!assigns(update, name) || !isVariable(update[0], name) || (update.text != "+" && update.text != "-")) return 0;
  int size = 1;
  if (update.kind == SyntaxKind::Assign) {
    const std::string& digits = update[1].text;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
    if (update[1].kind != SyntaxKind::Number || error != std::errc() || end != digits.data() + digits.size()) return 0;
  }
  return update.text == "+" ? size : -size;
}

}  // namespace

void BodyCompiler::loopBody(const Syntax& loop, const Syntax& body, std::vector<std::string> labels, Index start,
                            Jumps ends, const std::function<void(Jumps&)>& rest) {
  exitables_.push_back({.labels = std::move(labels), .isLoop = true, .breaks = std::move(ends)});
  statement(body);
  Exitable exits = std::move(exitables_.back());
  exitables_.pop_back();
  emitter_.landAll(exits.continues);
  values_.span = loop.span;
  rest(exits.breaks);
  emitter_.emit({Op::Loop, start}, loop.span);
  emitter_.landAll(exits.breaks);
}

void BodyCompiler::forLoop(const Syntax& node, std::vector<std::string> labels) {
  announce({node.children.data(), 1});
  if (countedLoop(node, labels)) return;
  statement(node[0]);
  const Index top = emitter_.top();
  const Index start = emitter_.beginLoop();
  Jumps ends;
  if (!node[1].isAbsent()) branch(node[1], false, ends);
  emitter_.releaseTo(top);
  loopBody(node, node[3], std::move(labels), start, std::move(ends), [&](Jumps& /*ends*/) { statement(node[2]); });
}

// Gives false, with nothing emitted, for any other loop.
bool BodyCompiler::countedLoop(const Syntax& node, std::vector<std::string>& labels) {
  const Syntax& test = node[1];
  if (node[0].kind != Kind::Declaration || node[0].text != "let" || node[0].children.size() != 1 ||
      test.kind != Kind::Binary)
    return false;
  const Syntax& declarator = node[0][0];
  const std::string& name = declarator.text;
  const int step = stepOf(node[2], name);
  const bool headsForEnd = step != 0 && (test.text == (step > 0 ? "<" : ">") || test.text == (step > 0 ? "<=" : ">="));
  if (!headsForEnd || declarator[0].isAbsent() || !isVariable(test[0], name) || assigns(test, name) ||
      assigns(node[3], name) || shapes_[&node].isUnbounded)
    return false;

  constexpr double kFurthest = 0x1p52;
  const Value counter = emitter_.temporary(kInt64, span());
  const Index top = emitter_.top();
  const JsValue first = value(declarator[0]);
  const auto isBounded = [&](const JsValue& end) {
    return end.isWholeWithin(-kFurthest, kFurthest) && !end.mayBeUndefined;
  };
  if (isBounded(first)) emitter_.store(counter, first.value, span());
  emitter_.releaseTo(top);
  findLocal(name)->value = JsValue::whole(counter, {-1.5 * kFurthest, 1.5 * kFurthest});
  const Index start = emitter_.beginLoop();
  const JsValue end = value(test[1], ZeroSign::IsIgnored);
  if (!isBounded(first) || !isBounded(end)) {
    shapes_[&node].isUnbounded = hasWidened_ = true;
    return true;
  }
  Jumps ends{emitter_.jumpUnless(operators_.compare(test.text, *findLocal(name)->value, end), span())};
  emitter_.releaseTo(top);

  const double gap = test.text.size() == 1 ? 1 : 0;
  findLocal(name)->value->range = step > 0 ? Range{first.range.low, std::max(first.range.low, end.range.high - gap)}
                                           : Range{std::min(first.range.high, end.range.low + gap), first.range.high};
  loopBody(node, node[3], std::move(labels), start, std::move(ends), [&](Jumps& /*ends*/) {
    const Operand size = emitter_.read(Values::integer(std::abs(step)), span());
    emitter_.emit({.op = step > 0 ? Op::AddInt : Op::SubtractInt, .a = counter.at, .b = counter.at, .c = size}, span());
  });
  return true;
}

void BodyCompiler::doWhileLoop(const Syntax& node, std::vector<std::string> labels) {
  loopBody(node, node[0], std::move(labels), emitter_.beginLoop(), {},
           [&](Jumps& ends) { branch(node[1], false, ends); });
}

// As JavaScript's iterator does, it reads the length anew for each element.
void BodyCompiler::forOfLoop(const Syntax& node, std::vector<std::string> labels) {
  if (node[0].kind != Kind::Declaration) refuse("has a `for` whose variable is declared outside it");
  announce({node.children.data(), 1});
  const JsValue sequence = keptAsView(values_.pinned(value(node[1])));
  if (sequence.kind != JsKind::Data || sequence.mayBeUndefined || !typeOf(sequence).isSequence())
    refuse("loops over what is no array or list of the model's");
  const Value counter = emitter_.variable(Values::integer(0), span());
  const Index top = emitter_.top();
  const Index start = emitter_.beginLoop();
  Jumps ends{emitter_.jumpUnless(values_.apply(Op::LessInt, kBool, counter, lengthOf(sequence).value), span())};
  const Text step = typeOf(sequence).kind == TypeKind::List
                        ? Text("[…]")
                        : Text("[") + values_.textOf(JsValue::whole(counter, {})) + "]";
  declare(node[0][0], node[0].text == "const",
          inside(sequence, expressions_.sequences().at(sequence.value, counter, span()), step), top);
  loopBody(node, node[2], std::move(labels), start, std::move(ends), [&](Jumps& /*ends*/) {
    emitter_.emit({.op = Op::AddInt, .a = counter.at, .b = counter.at, .c = emitter_.read(Values::integer(1), span())},
                  span());
  });
}

}  // namespace arche::typescript
