// Reads a table's properties. A constant may read a table and a table a constant, so each waits until it is needed.
#include "engine/compile/tables.h"

#include <algorithm>
#include <cmath>

#include "engine/base/limits.h"
#include "engine/compile/code/builtins.h"
#include "engine/compile/code/constants.h"
#include "engine/compile/code/slips.h"
#include "engine/compile/declarations.h"
#include "engine/compile/table_points.h"
#include "engine/compile/vocabulary.h"
#include "engine/program/values.h"

namespace arche {
namespace {

using Numbers = std::vector<WrittenNumber>;

TableMethod methodOf(const Expr& written) {
  const std::vector<std::string>& names = vocabulary().tableMethods;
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
  if (const Expr* mark = findProperty(decl.properties, "decimal"))
    throw SourceError(mark->span, "only a table from a `file` has a decimal mark; remove this");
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

std::vector<Name> columnNames(const TableDecl& decl) {
  std::vector<Name> names;
  std::size_t wanted = 0;
  for (const std::string_view axis : {"x", "y", "z"}) {
    const Expr* name = findProperty(decl.properties, axis);
    if (name == nullptr) continue;
    if (name->kind != ExprKind::String || trimmed(name->name.text).empty())
      throw SourceError(name->span, R"(with a `file`, this is a column's name; write it in quotes, as in "Time")");
    names.push_back(name->name);
    wanted = axis == "z" ? 3 : 2;
  }
  if (names.size() == wanted) return names;
  throw SourceError(names[0].span, "name the columns of both x and y, or no columns at all");
}

std::optional<char> decimalMarkOf(const TableDecl& decl) {
  const Expr* mark = findProperty(decl.properties, "decimal");
  if (mark == nullptr) return std::nullopt;
  if (mark->kind == ExprKind::String && (mark->name.text == "." || mark->name.text == ",")) return mark->name.text[0];
  throw SourceError(mark->span, R"(a decimal mark is "." or ",")");
}

TablePoints pointsInFile(const Unit& unit, const TableDecl& decl, const Expr& path) {
  if (path.kind != ExprKind::String)
    throw SourceError(path.span, R"(write the file's path in quotes, as in "load.csv")");
  if (decl.file == kNone) throw SourceError::alreadyReported();
  std::vector<Numbers> columns = csv::readColumns(unit.sources, decl.file, columnNames(decl), decimalMarkOf(decl));
  if (columns.size() == 3) return gridOf(columns[0], columns[1], columns[2]);
  TablePoints points{.x = std::move(columns[0])};
  for (const WrittenNumber& number : columns[1]) points.values.push_back(number.value);
  return points;
}

Index compileTable(Unit& unit, const TableDecl& decl) {
  requireKnown(decl.properties, vocabulary().table, "a table");
  Table table{.name = decl.name.text};
  if (const Expr* method = findProperty(decl.properties, "method")) table.method = methodOf(*method);
  const Expr* path = findProperty(decl.properties, "file");
  fillTable(table, path == nullptr ? writtenPoints(unit, decl) : pointsInFile(unit, decl, *path));
  unit.tablePoints += table.values.size();
  if (unit.tablePoints > limits::kDataSlots) {
    unit.diagnostics.fatal(decl.name.span, concat("with this, the model's tables have more than ", limits::kDataSlots,
                                                  " points; that is the limit"));
  }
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
