// f-strings and the arguments of `print`. Their values are laid side by side and become text only when it is read.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/python/expressions.h"
#include "engine/program/format_spec.h"
#include "engine/syntax/python/python.h"

namespace arche::python {

Expressions::Layout Expressions::beginLayout() { return {{.pieces = {""}}, emitter().top()}; }

std::pair<Index, Operand> Expressions::finishLayout(Layout& layout) {
  unit().program.formats.push_back(std::move(layout.format));
  return {sizeOf(unit().program.formats) - 1, operand(Space::Frame, layout.first)};
}

Value Expressions::stringOf(Layout& layout, const Span& span) {
  const auto [number, values] = finishLayout(layout);
  return emitter().produce({.op = Op::Format, .n = number, .b = values}, kString, span);
}

std::pair<Index, Operand> Expressions::printed(const Expr& call) {
  std::string separator = " ";
  std::string ending;
  std::size_t count = 0;
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    const Name& keyword = call.labels[i];
    const Expr& given = call.operands[i];
    if (keyword.text.empty()) {
      ++count;
    } else if ((keyword.text == "sep" || keyword.text == "end") && given.kind == ExprKind::String) {
      (keyword.text == "sep" ? separator : ending) = given.name.text;
    } else if (keyword.text != "flush" || given.kind != ExprKind::Bool) {
      throw Unsupported{keyword.span, concat("this `", keyword.text, "=` of ", call.name.text)};
    }
  }
  Layout layout = beginLayout();
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0) layout.format.pieces.back() += separator;
    addPrinted(layout, call.operands[i]);
  }
  // Each log is a line already.
  if (ending.ends_with('\n')) ending.pop_back();
  layout.format.pieces.back() += ending;
  return finishLayout(layout);
}

void Expressions::addPrinted(Layout& layout, const Expr& expr) {
  std::vector<std::string>& pieces = layout.format.pieces;
  if (expr.kind == ExprKind::String) {
    pieces.back() += expr.name.text;
    return;
  }
  if (expr.kind != ExprKind::Format) return addValue(layout, evaluate(expr), "", expr.span);
  for (std::size_t i = 0; i < expr.operands.size(); ++i) {
    const Expr& styled = expr.operands[i];
    pieces.back() += expr.labels[i].text;
    addValue(layout, converted(styled), styled.name.text, styled.span);
  }
  pieces.back() += expr.labels.back().text;
}

// The value of a field after its `!s` or `!r`, which make a string of it for the spec to pad.
Dynamic Expressions::converted(const Expr& styled) {
  Dynamic shown = evaluate(styled.operands[0]);
  if (styled.number == 0) return shown;
  if (styled.number != 's' && shown.find(kString) != nullptr) throw Unsupported{styled.span, "the `repr` of a string"};
  if (styled.name.text.empty()) return shown;
  return textOf(shown, "", styled.span);
}

Value Expressions::textOf(const Dynamic& value, const std::string& spec, const Span& span) {
  Layout layout = beginLayout();
  addValue(layout, value, spec, span);
  return stringOf(layout, span);
}

void Expressions::addValue(Layout& layout, Dynamic shown, const std::string& spec, const Span& span) {
  if (!spec.empty()) {
    shown = operators_.each(shown, span, [&](Value next) {
      if (next.type == kBool) next.type = kInt64;
      requireSpecFits(spec, next, span);
      return next;
    });
  }
  const auto isWhole = [this](const Value& next) { return !unit().type(next.type).isScalar(); };
  if (!shown.isStatic() && std::ranges::any_of(shown.cases, isWhole))
    shown = operators_.each(shown, span, [&](const Value& next) { return textOf(next, "", span); });
  Value packed = shown.cases[0];
  if (!shown.isStatic()) {
    const Value bits = operators_
                           .each(shown, span,
                                 [&](Value next) {
                                   next.type = kInt64;
                                   return next;
                                 })
                           .cases[0];
    packed = emitter().temporary(unit().arrayType(kInt64, 2, span), span);
    emitter().store(partOf(unit(), packed, kInt64, 0), shown.tag, span);
    emitter().store(partOf(unit(), packed, kInt64, 1), bits, span);
  }
  // Releasing first puts the value right after the one before it; copying downwards is safe.
  Format& format = layout.format;
  emitter().releaseTo(layout.first + format.size);
  emitter().store(emitter().temporary(packed.type, span), packed, span);
  format.types.push_back(shown.isStatic() ? packed.type : kNone);
  format.specs.push_back(spec);
  format.pieces.emplace_back();
  format.size += unit().type(packed.type).size;
}

}  // namespace arche::python
