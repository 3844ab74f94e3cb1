// Reads a table's properties. A constant may read a table and a table a constant, so each waits until it is needed.
#include "engine/compile/tables.h"

#include <algorithm>
#include <cmath>

#include "engine/compile/code/builtins.h"
#include "engine/compile/code/constants.h"
#include "engine/compile/code/slips.h"
#include "engine/compile/declarations.h"
#include "engine/compile/table_points.h"
#include "engine/program/values.h"

namespace arche {
namespace {

using Numbers = std::vector<WrittenNumber>;

TableMethod methodOf(const Expr& written) {
  // In the order of TableMethod.
  const std::vector<std::string> names{"linear", "step", "smooth"};
  const bool isWord = written.kind == ExprKind::Name || written.kind == ExprKind::String;
  const auto found = isWord ? std::ranges::find(names, written.name.text) : names.end();
  if (found == names.end()) throw SourceError(written.span, "a table's method is `linear`, `step` or `smooth`");
  return static_cast<TableMethod>(found - names.begin());
}

WrittenNumber numberIn(const Unit& unit, Index type, Slot slot, const Span& span) {
  if (type == kDuration) return {inSeconds(slot), span};
  if (!unit.type(type).isNumber())
    throw SourceError(span, concat("a table holds numbers or durations, but this is of type ", unit.type(type).name));
  const double value = numberOf(unit.type(type), slot);
  if (!std::isfinite(value)) throw SourceError(span, concat("this must be a finite number, but it is ", value));
  return {value, span};
}

Numbers numbersIn(const Unit& unit, Index type, const Slot* slots, const Span& span) {
  const Type& array = unit.type(type);
  if (array.kind != TypeKind::Array) throw SourceError(span, "expected a list of numbers, such as [0, 0.5, 1]");
  Numbers numbers;
  for (Index i = 0; i < array.length; ++i) numbers.push_back(numberIn(unit, array.element, slots[i], span));
  return numbers;
}

// The elements of a literal are worked out one by one, so each has its own place, and `[0, 1.5s]` needs no one type.
Numbers listOf(Unit& unit, const Expr& written) {
  if (written.kind != ExprKind::Array) {
    const Constant whole = Constants(unit).evaluate(written, kNone);
    return numbersIn(unit, whole.type, whole.slots.data(), written.span);
  }
  if (written.operands.empty()) throw SourceError(written.span, "a table needs at least one point");
  Numbers numbers;
  for (const Expr& element : written.operands) {
    const Constant value = Constants(unit).evaluate(element, kNone);
    warnOfSlip(unit, {.slip = value.slip});
    numbers.push_back(numberIn(unit, value.type, value.slots.empty() ? 0 : value.slots[0], element.span));
  }
  return numbers;
}

// Each row with its place.
std::vector<std::pair<Numbers, Span>> rowsOf(Unit& unit, const Expr& written) {
  std::vector<std::pair<Numbers, Span>> rows;
  if (written.kind == ExprKind::Array) {
    for (const Expr& row : written.operands) rows.emplace_back(listOf(unit, row), row.span);
    return rows;
  }
  const Constant whole = Constants(unit).evaluate(written, kNone);
  const Type& array = unit.type(whole.type);
  if (array.kind != TypeKind::Array)
    throw SourceError(written.span, "expected a list of rows, such as [[1, 2], [3, 4]]");
  for (Index i = 0; i < array.length; ++i) {
    const Slot* first = &whole.slots[i * unit.type(array.element).size];
    rows.emplace_back(numbersIn(unit, array.element, first, written.span), written.span);
  }
  return rows;
}

void requireOneEach(std::size_t given, std::string_view noun, std::size_t points, std::string_view axis,
                    const Span& span) {
  if (given == points) return;
  throw SourceError(span, concat("this has ", given, ' ', noun, given == 1 ? "" : "s", ", but ", axis, " has ", points,
                                 points == 1 ? " point" : " points", "; give one for each"));
}

TablePoints writtenPoints(Unit& unit, const TableDecl& decl) {
  const Expr* x = findProperty(decl.properties, "x");
  const Expr* y = findProperty(decl.properties, "y");
  const Expr* z = findProperty(decl.properties, "z");
  if (x == nullptr || y == nullptr) {
    throw SourceError(decl.name.span,
                      R"(a table needs its points; write `x: [0, 1]  y: [2, 3]`, or `file: "points.csv"`)");
  }
  TablePoints points{.x = listOf(unit, *x)};
  const auto addValues = [&](const Numbers& numbers) {
    for (const WrittenNumber& number : numbers) points.values.push_back(number.value);
  };
  if (z == nullptr) {
    addValues(listOf(unit, *y));
    requireOneEach(points.values.size(), "value", points.x.size(), "x", y->span);
    return points;
  }
  points.y = listOf(unit, *y);
  const std::vector<std::pair<Numbers, Span>> rows = rowsOf(unit, *z);
  requireOneEach(rows.size(), "row", points.x.size(), "x", z->span);
  for (const auto& [numbers, span] : rows) {
    requireOneEach(numbers.size(), "value", points.y.size(), "y", span);
    addValues(numbers);
  }
  return points;
}

Index compileTable(Unit& unit, const TableDecl& decl) {
  requireKnown(decl.properties, {"x", "y", "z", "method"}, "a table");
  Table table{.name = decl.name.text};
  if (const Expr* method = findProperty(decl.properties, "method")) table.method = methodOf(*method);
  fillTable(table, writtenPoints(unit, decl));
  unit.program.tables.push_back(std::move(table));
  return sizeOf(unit.program.tables) - 1;
}

}  // namespace

Index findTable(Unit& unit, const Name& name) {
  const Index found = unit.find(Namespace::Callable, name);
  if (found == kNone || unit.callables[found].decl->table == nullptr) return kNone;
  CallableInfo& info = unit.callables[found];
  resolveOnce(unit, info.resolution, name, [&] { info.row = compileTable(unit, *info.decl->table); });
  return info.row;
}

void requireTableArguments(const Table& table, const Expr& call) {
  requireArguments(call, table.argumentCount(), table.argumentCount());
}

}  // namespace arche
