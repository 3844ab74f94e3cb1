// A guard with `self.` or `msg.` is in the component's other language, if it has one. Adding a body could thus change
// what an old guard means, so this also warns where the two languages would read it differently.
#include "engine/compile/code/guard_language.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "engine/base/text.h"
#include "engine/compile/code/expressions.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

// Whether the text has `self.` or `msg.` outside its strings.
bool usesSelfOrMessage(std::string_view text) {
  char quote = 0;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, nameLength(text));
    const std::string_view after = trimmed(text.substr(word.size()));
    if (quote == 0 && (word == "self" || word == "msg") && (after.starts_with('.') || after.starts_with("?.")))
      return true;
    if (text[0] == quote) {
      quote = 0;
    } else if (quote == 0 && (text[0] == '"' || text[0] == '\'')) {
      quote = text[0];
    }
    text.remove_prefix(std::min(text.size(), std::max<std::size_t>(word.size(), text[0] == '\\' ? 2 : 1)));
  }
  return false;
}

bool isBinaryFrom(const Expr& expr, Operator first, Operator last) {
  return expr.kind == ExprKind::Binary && expr.op >= first && expr.op <= last;
}

bool worksOnBits(const Expr& expr) {
  return isBinaryFrom(expr, Operator::ShiftLeft, Operator::BitOr) ||
         (expr.kind == ExprKind::Unary && expr.op == Operator::Complement);
}

bool isComparedWithZero(const Expr* parent) {
  const auto isZero = [](const Expr& side) { return side.kind == ExprKind::Integer && side.number == 0; };
  return parent != nullptr && isBinaryFrom(*parent, Operator::Equal, Operator::Unequal) &&
         std::ranges::any_of(parent->operands, isZero);
}

struct Difference {
  Span span;
  std::string text;  // what the other language does, then a cure after a semicolon
};

// Reads a guard as the action language does, and looks for what the other language would read differently.
class OtherReading {
 public:
  OtherReading(Unit& unit, ComponentInfo& component, const BodyContext& context, Language other)
      : unit_(unit), scope_{&component, context.function, context.message}, other_(other) {}

  // Throws a SourceError when the guard is not in the action language.
  std::optional<Difference> find(const Expr& guard) {
    // Operands are compiled again for each operator above them, which only a generated guard could make slow.
    constexpr Index kDeepest = 64;
    return guard.depth <= kDeepest && valueOf(guard).type == kBool ? within(guard, nullptr) : std::nullopt;
  }

 private:
  Value valueOf(const Expr& expr, Index hint = kNone) {
    Emitter unused(unit_, 0);
    return Expressions(unit_, unused, scope_).value(expr, hint);
  }

  std::optional<Difference> within(const Expr& expr, const Expr* parent) {
    std::string text = ofDivision(expr, parent);
    if (text.empty()) text = other_ == Language::Python ? inPython(expr, parent) : inTypeScript(expr, parent);
    if (!text.empty()) return Difference{expr.name.span, std::move(text)};
    for (const Expr& operand : expr.operands) {
      if (std::optional<Difference> found = within(operand, &expr)) return found;
    }
    return std::nullopt;
  }

  std::string ofDivision(const Expr& expr, const Expr* parent) {
    if (!isBinaryFrom(expr, Operator::Divide, Operator::Divide)) return "";
    const bool isTruncated = parent != nullptr && parent->kind == ExprKind::Call && parent->name.text == "int";
    const Value quotient = valueOf(expr);
    if (isTruncated || !unit_.type(quotient.type).isInteger() || (quotient.isConstant && quotient.slip == nullptr))
      return "";
    return other_ == Language::Python ? "`/` of two integers keeps its fraction; write `//`, or make one side a float"
                                      : "`/` of two integers keeps its fraction; write Math.trunc(a / b), or make one "
                                        "side a float";
  }

  bool mayBeNegative(const Expr& expr) {
    if (expr.kind == ExprKind::Call) {
      const std::string& name = expr.name.text;
      if (name == "now" || name == "abs" || name == "len") return false;
    }
    const Value value = valueOf(expr);
    if (unit_.type(value.type).kind == TypeKind::Unsigned) return false;
    // A float's sign is in the same bit as an integer's.
    if (value.isConstant) return value.slots[0] < 0;
    const bool keepsSign = isBinaryFrom(expr, Operator::Multiply, Operator::BitOr) && expr.op != Operator::Subtract;
    if (!keepsSign) return true;
    const auto negatives =
        std::ranges::count_if(expr.operands, [this](const Expr& side) { return mayBeNegative(side); });
    return negatives > (expr.op == Operator::BitAnd ? 1 : 0);
  }

  std::string inPython(const Expr& expr, const Expr* parent) {
    if (isBinaryFrom(expr, Operator::Remainder, Operator::Remainder) && !isComparedWithZero(parent) &&
        mayBeNegative(expr.operands[0]))
      return "`%` of a negative number is not negative; use an unsigned type or abs(x), or move the test into a `fn`";
    const bool rounds = expr.kind == ExprKind::Call && expr.name.text == "round";
    if (rounds && unit_.type(valueOf(expr).type).kind == TypeKind::Float)
      return "`round` takes a half to the even side; write math.floor(x + 0.5), or move the test into a `fn`";
    return "";
  }

  // The result of an operator is judged by its operands, unless it is a constant.
  bool mayPassInt32(const Expr& expr) {
    const Value value = valueOf(expr);
    const Type& type = unit_.type(value.type);
    if (value.isConstant) return value.slots[0] != static_cast<std::int32_t>(value.slots[0]);
    if (expr.kind != ExprKind::Binary && expr.kind != ExprKind::Unary)
      return type.isInteger() && type.bits >= (type.kind == TypeKind::Unsigned ? 32 : 64);
    if (isSmallMask(expr)) return false;
    return shiftsIntoSign(expr) ||
           std::ranges::any_of(expr.operands, [this](const Expr& side) { return mayPassInt32(side); });
  }

  // As the top byte of a word does.
  bool shiftsIntoSign(const Expr& expr) {
    if (!isBinaryFrom(expr, Operator::ShiftLeft, Operator::ShiftLeft)) return false;
    const Type shifted = unit_.type(valueOf(expr.operands[0]).type);
    const Value count = valueOf(expr.operands[1]);
    return shifted.kind == TypeKind::Unsigned && count.isConstant && count.slots[0] >= 32 - Slot{shifted.bits};
  }

  bool isSmallMask(const Expr& expr) {
    return isBinaryFrom(expr, Operator::BitAnd, Operator::BitAnd) &&
           std::ranges::any_of(expr.operands, [this](const Expr& side) {
             const Value mask = valueOf(side);
             return mask.isConstant && mask.slots[0] >= 0 && mask.slots[0] <= std::numeric_limits<std::int32_t>::max();
           });
  }

  // Whether the value of a bit operator depends on a bit past the 32 that JavaScript keeps.
  bool needsHighBits(const Expr& expr) {
    return std::ranges::any_of(expr.operands, [this](const Expr& side) {
      if (worksOnBits(side)) return needsHighBits(side);
      const Value value = valueOf(side);
      if (value.isConstant) return value.slots[0] >> 32 > 0;
      return !pathSteps(side).empty() && unit_.type(value.type).isInteger() && unit_.type(value.type).bits == 64;
    });
  }

  bool losesBits(const Expr& expr, const Expr* parent) {
    if (isBinaryFrom(expr, Operator::ShiftLeft, Operator::ShiftRight)) {
      const Value count = valueOf(expr.operands[1]);
      if (count.isConstant && count.slots[0] >= 32) return true;
    }
    if (!worksOnBits(expr) || (parent != nullptr && worksOnBits(*parent)) || !mayPassInt32(expr)) return false;
    return !isComparedWithZero(parent) || needsHighBits(expr);
  }

  std::string inTypeScript(const Expr& expr, const Expr* parent) {
    const bool isCompared = parent != nullptr && isBinaryFrom(*parent, Operator::Equal, Operator::AtLeast);
    // A span takes in the brackets round its expression.
    if (isCompared && isBinaryFrom(expr, Operator::BitAnd, Operator::BitOr) &&
        expr.span.begin == expr.operands[0].span.begin) {
      return concat('`', parent->name.text, "` is worked out before `", expr.name.text, "`; write (",
                    unit_.sources.text(expr.span), ')');
    }
    if (losesBits(expr, parent))
      return concat('`', expr.name.text, "` works on 32 bits with a sign; move the test into a `fn`");
    if (isBinaryFrom(expr, Operator::Equal, Operator::Unequal) &&
        !unit_.type(valueOf(expr.operands[0]).type).isScalar())
      return concat('`', expr.name.text, "` does not compare the contents of records or arrays; compare their parts");
    return "";
  }

  Unit& unit_;
  Scope scope_;
  Language other_;
};

// The trial must leave no diagnostics behind, and no calls or effects on the guard.
std::optional<Difference> findDifference(Unit& unit, ComponentInfo& component, const BodyContext& context,
                                         const Span& code, Language other) {
  Diagnostics real = std::exchange(unit.diagnostics, {});
  FunctionInfo before = unit.functions[context.function];
  std::optional<Difference> found;
  try {
    unit.diagnostics.attempt([&] {
      found = OtherReading(unit, component, context, other).find(parseExpression(unit.sources, unit.diagnostics, code));
    });
  } catch (const GiveUp&) {
    found.reset();
  }
  if (unit.diagnostics.hasErrors()) found.reset();
  unit.functions[context.function] = std::move(before);
  unit.diagnostics = std::move(real);
  return found;
}

}  // namespace

Language chooseGuardLanguage(Unit& unit, ComponentInfo& component, const BodyContext& context, const Span& code) {
  const std::string_view text = unit.sources.text(code);
  const Language language = usesSelfOrMessage(text) ? component.decl->guardLanguage : Language::Arche;
  // Nobody takes Python's `//` for the comment that it would be in the action language.
  const bool isPython = language == Language::Python;
  if (language == Language::Arche || (isPython && text.find("//") != std::string_view::npos)) return language;
  if (const std::optional<Difference> found = findDifference(unit, component, context, code, language)) {
    const std::string_view name = isPython ? "Python" : "TypeScript";
    unit.diagnostics.warning(
        found->span, concat("this guard is ", name, " only because ", component.decl->name.text, " has a body in ",
                            name, ", and there, unlike in the action language, ", found->text));
  }
  return language;
}

}  // namespace arche
