// Times may use the model's constants, so they are worked out here and not by the parser. The syntax errors that the
// parser held back are reported in the same pass.
#include "engine/compile/plans/checked_case.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/code/constants.h"
#include "engine/compile/plans/expression_compiler.h"
#include "engine/syntax/lexer.h"

namespace arche {
namespace {

// The counters of the loops around a line, outermost first.
using Counters = std::vector<std::pair<std::string, Slot>>;

void collectNames(const Expr& target, std::vector<std::string>& names) {
  if (target.kind == ExprKind::Name) names.push_back(target.name.text);
  for (const Expr& inner : target.operands) collectNames(inner, names);
}

const Slot* findCounter(const Counters& counters, std::string_view name) {
  const auto found = std::ranges::find(counters.rbegin(), counters.rend(), name, &Counters::value_type::first);
  return found == counters.rend() ? nullptr : &found->second;
}

void putIn(Expr& expr, Counters counters) {
  if (const Slot* value = expr.kind == ExprKind::Name ? findCounter(counters, expr.name.text) : nullptr) {
    expr = integerAt(expr.span, *value < 0 ? -*value : *value);
    if (*value >= 0) return;
    expr = nodeAt(expr.span, ExprKind::Unary, "-", {expr});
    expr.op = Operator::Negate;
    return;
  }
  if (expr.kind != ExprKind::Comprehension) {
    for (Expr& operand : expr.operands) putIn(operand, counters);
    return;
  }
  // A comprehension's own names hide the loop's, from their clause on.
  for (Expr& clause : std::span(expr.operands).subspan(1)) {
    putIn(clause.kind == ExprKind::Clause ? clause.operands[1] : clause, counters);
    std::vector<std::string> hidden;
    if (clause.kind == ExprKind::Clause) collectNames(clause.operands[0], hidden);
    std::erase_if(counters, [&](const auto& counter) { return std::ranges::count(hidden, counter.first) > 0; });
  }
  putIn(expr.operands[0], counters);
}

std::string textWith(const Sources& sources, const Span& span, const Counters& counters) {
  std::string text;
  Index copied = span.begin;
  bool isField = false;
  for (Token token = readToken(sources, span, span.begin);
       token.kind != TokenKind::End && !counters.empty() && token.text != "'";
       token = readToken(sources, span, token.span.end)) {
    const Slot* value = token.kind == TokenKind::Name && !isField ? findCounter(counters, token.text) : nullptr;
    isField = token.is(".");
    if (value == nullptr) continue;
    append(text, sources.text({span.file, copied, token.span.begin}), *value);
    copied = token.span.end;
  }
  return concat(text, sources.text({span.file, copied, span.end}));
}

// Goes through the lines of a case, with each loop unrolled.
class LineChecker {
 public:
  LineChecker(Unit& unit, CheckedCase& checked) : unit_(unit), checked_(checked) {}

  void check(const PlanLines& body) {
    body_ = &body;
    unroll(std::span(body.lines), kNone, [this](const LineDecl& line) { addLine(line); });
    unroll(std::span(body.settings), kNone, [this](const SettingDecl& setting) {
      checked_.settings.push_back(
          {with(setting.target), setting.value, textWith(unit_.sources, setting.value, counters_)});
    });
  }

 private:
  // The loop just inside `outer` that holds `inner`.
  [[nodiscard]] Index childOf(Index outer, Index inner) const {
    while (inner != outer && body_->loops[inner].outer != outer) inner = body_->loops[inner].outer;
    return inner;
  }

  template <typename Item, typename Add>
  void unroll(std::span<const Item> items, Index loop, const Add& add) {
    while (!items.empty()) {
      const Index inner = childOf(loop, items[0].loop);
      std::size_t count = 1;
      while (inner != loop && count < items.size() && childOf(loop, items[count].loop) == inner) ++count;
      unit_.diagnostics.attempt([&] { inner == loop ? add(items[0]) : repeat(items.first(count), inner, add); });
      items = items.subspan(count);
    }
  }

  template <typename Item, typename Add>
  void repeat(std::span<const Item> items, Index loop, const Add& add) {
    const LoopDecl& decl = body_->loops[loop];
    const Slot from = Constants(unit_).integer(with(decl.from));
    const Slot to = Constants(unit_).integer(with(decl.to));
    if (from >= to) return;
    const std::uint64_t turns = static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
    turns_ += std::min<std::uint64_t>(turns, limits::kCaseLines + 1) * items.size();
    if (turns_ > limits::kCaseLines) {
      unit_.diagnostics.fatal(decl.counter.span, concat("with this loop, a case has more than ", limits::kCaseLines,
                                                        " lines; to repeat an action, write `every`"));
    }
    for (Slot value = from; value < to; ++value) {
      counters_.emplace_back(decl.counter.text, value);
      unroll(items, loop, add);
      counters_.pop_back();
    }
  }

  [[nodiscard]] Expr with(Expr expr) const {
    if (!counters_.empty()) putIn(expr, counters_);
    return expr;
  }

  void addLine(const LineDecl& written) {
    std::vector<Time> times;
    times.reserve(written.times.size());
    for (const Expr& time : written.times) times.push_back(Constants(unit_).duration(with(time), "a time"));
    if (times.size() == 2 && times[1] < times[0]) {
      throw SourceError(written.timesSpan, "this window is backwards; write its start first");
    }
    if (written.timing == LineDecl::Timing::At && !times.empty()) lastAt_ = times[0];
    if (written.syntaxError) throw SourceError(*written.syntaxError);
    if (times.empty()) times.push_back(0);
    if (written.timing == LineDecl::Timing::Every && times[0] == 0)
      throw SourceError(written.timesSpan, "a period must be longer than 0");

    // Outside a loop, the line is the tree's own.
    CheckedLine line{{std::shared_ptr<void>(), &written}, times.front(), times.back()};
    if (written.timing == LineDecl::Timing::Within) line = {line.decl, lastAt_, later(lastAt_, times[0])};
    if (line.to > kLongestRun) throw SourceError(written.span, std::string(kLongestRunRule));
    if (!counters_.empty()) {
      const auto copy = std::make_shared<LineDecl>(written);
      for (Expr* expr : {&copy->target, &copy->code.expr, &copy->trigger.expr}) putIn(*expr, counters_);
      line.decl = copy;
      for (const auto& [name, value] : counters_)
        append(line.turn, line.turn.empty() ? " (" : ", ", name, " = ", value);
      line.turn += ')';
    }
    checked_.lines.push_back(std::move(line));
  }

  Unit& unit_;
  CheckedCase& checked_;
  const PlanLines* body_ = nullptr;
  Counters counters_;
  std::uint64_t turns_ = 0;
  Time lastAt_ = 0;  // of the latest `at` line, from which `within` counts
};

// Two blocks of one file that have the same name are one plan, so its invariants may be in either.
CheckedCase checkCase(Unit& unit, const FileTree& file, const TestPlanDecl& plan, const CaseDecl& decl) {
  CheckedCase checked{plan.name.text, &decl};
  LineChecker checker(unit, checked);
  for (const TestPlanDecl& block : file.testPlans) {
    if (block.name.text == plan.name.text) checker.check(block.invariants);
  }
  checker.check(decl.body);
  return checked;
}

void checkPlansOf(Unit& unit, const FileTree& file, std::vector<CheckedCase>& cases) {
  std::set<std::pair<std::string_view, std::string_view>> names;
  for (const TestPlanDecl& plan : file.testPlans) {
    for (const CaseDecl& decl : plan.cases) {
      CheckedCase checked = checkCase(unit, file, plan, decl);
      if (names.emplace(plan.name.text, decl.name.text).second) {
        cases.push_back(std::move(checked));
      } else {
        unit.diagnostics.error(decl.name.span,
                               concat(plan.name.text, " already has a case ", decl.name.text, "; rename one"));
      }
    }
    const auto hasCases = [&](const TestPlanDecl& block) {
      return block.name.text == plan.name.text && !block.cases.empty();
    };
    if (!plan.invariants.lines.empty() && std::ranges::none_of(file.testPlans, hasCases)) {
      unit.diagnostics.warning(
          plan.name.span,
          "this plan has no case, so its invariants are never tested; add one, or move them into the system");
    }
    plan.diagnostics.release(unit.diagnostics);
  }
}

}  // namespace

const CheckedCase& plainRun() {
  static const CaseDecl kDecl{.allowsUnsimulated = true, .allowsMisses = true};
  static const CheckedCase kCase{"", &kDecl};
  return kCase;
}

std::vector<CheckedCase> checkPlans(Unit& unit) {
  std::vector<CheckedCase> cases;
  try {
    for (const FileTree& file : unit.files) checkPlansOf(unit, file, cases);
  } catch (const GiveUp&) {
    cases.clear();
  }
  return cases;
}

}  // namespace arche
