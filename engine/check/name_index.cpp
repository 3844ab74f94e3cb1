// Gathers declarations and uses in flat lists and sorts them once, which costs the compiler little for each name.
#include "engine/check/name_index.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"

namespace arche {
namespace {

std::string_view withoutQuotes(std::string_view text) {
  const bool isQuoted =
      text.size() >= 2 && (text.front() == '"' || text.front() == '\'') && text.back() == text.front();
  return isQuoted ? text.substr(1, text.size() - 2) : text;
}

// Takes the last step off a dotted path.
std::string_view takeLastStep(std::string_view& path) {
  const std::size_t dot = path.rfind('.');
  const std::string_view step = trimmed(path.substr(dot + 1));
  path = path.substr(0, dot == std::string_view::npos ? 0 : dot);
  return step;
}

}  // namespace

NameKind kindOf(VariableKind kind) {
  if (kind == VariableKind::Param) return NameKind::Param;
  return kind == VariableKind::Var ? NameKind::Var : NameKind::Quantity;
}

const Declaration* NameIndex::declaredAt(Position position) const {
  const auto found = std::ranges::lower_bound(declarations_, position, {}, startOf);
  return found != declarations_.end() && startOf(*found) == position ? &*found : nullptr;
}

std::vector<Declaration> NameIndex::declarationsAt(Index file, Index offset) const {
  // Names do not overlap, so only the last to start by `offset` can hold it.
  const Position cursor{file, offset};
  const auto holdsCursor = [&](Position start, const Declaration& declaration) {
    return start.file == file && offset - start.offset <= declaration.span.end - declaration.span.begin;
  };
  const auto after = std::ranges::upper_bound(declarations_, cursor, {}, startOf);
  if (after != declarations_.begin() && holdsCursor(startOf(after[-1]), after[-1])) return {after[-1]};

  std::vector<Declaration> found;
  const auto afterUses = std::ranges::upper_bound(uses_, cursor, {}, &Use::at);
  if (afterUses == uses_.begin()) return found;
  for (const Use& use : std::ranges::equal_range(uses_, afterUses[-1].at, {}, &Use::at)) {
    const Declaration* declaration = declaredAt(use.declared);
    if (declaration != nullptr && holdsCursor(use.at, *declaration)) found.push_back(*declaration);
  }
  return found;
}

std::vector<Span> NameIndex::usesOf(const Declaration& declaration) const {
  const Index length = declaration.span.end - declaration.span.begin;
  std::vector<Span> spans;
  for (const auto& [at, declared] : uses_) {
    if (declared == startOf(declaration)) spans.push_back({at.file, at.offset, at.offset + length});
  }
  return spans;
}

std::span<const Declaration> NameIndex::declarationsIn(Index file) const {
  return std::ranges::equal_range(declarations_, file, {}, [](const Declaration& next) { return next.span.file; });
}

std::vector<Index> NameIndex::typesOfLocal(const Span& name) const {
  std::vector<Index> types;
  const auto positionOf = [](const auto& entry) { return entry.first; };
  for (const auto& entry : std::ranges::equal_range(localTypes_, Position{name.file, name.begin}, {}, positionOf))
    types.push_back(entry.second);
  return types;
}

NameIndex::Builder::Builder(const Sources& sources, const std::deque<FileTree>& files) : sources_(sources) {
  for (const FileTree& file : files) addFile(file);
}

void NameIndex::Builder::addFile(const FileTree& file) {
  for (const ConstDecl& constant : file.constants) add(NameKind::Constant, constant.name);
  for (const EnumDecl& enumeration : file.enums) {
    add(NameKind::Enum, enumeration.name);
    for (const Name& value : enumeration.values) add(NameKind::EnumValue, value);
  }
  for (const RecordDecl& record : file.records) {
    add(record.isMessage ? NameKind::Message : NameKind::Record, record.name);
    for (const FieldDecl& field : record.fields) add(NameKind::Field, field.name);
  }
  for (const ConnectorDecl& connector : file.connectors) {
    add(NameKind::Connector, connector.name);
    for (const Name& potential : connector.potentials) add(NameKind::Quantity, potential);
    for (const Name& flow : connector.flows) add(NameKind::Quantity, flow);
  }
  for (const TableDecl& table : file.tables) add(NameKind::Function, table.name);
  for (const FunctionDecl& function : file.functions) addFunction(function);
  for (const ComponentDecl& component : file.components) addComponent(component);
}

void NameIndex::Builder::addComponent(const ComponentDecl& component) {
  add(component.kind == ComponentKind::System ? NameKind::System : NameKind::Component, component.name);
  for (const VariableDecl& variable : component.variables) add(kindOf(variable.kind), variable.name);
  for (const PortDecl& port : component.ports) add(NameKind::Port, port.name);
  for (const PhysicalPortDecl& port : component.physicalPorts) add(NameKind::Port, port.name);
  for (const DelegationDecl& port : component.delegations) add(NameKind::Port, port.name);
  for (const StatisticDecl& statistic : component.statistics) add(NameKind::Statistic, statistic.name);
  for (const Named& lock : component.locks) add(NameKind::Lock, lock.name);
  for (const PartDecl& part : component.parts) add(NameKind::Part, part.name);
  for (const FunctionDecl& function : component.functions) addFunction(function);
  if (component.machine) addStates(*component.machine);
  addCounters(component.wires);
  addCounters(component.equations);
  addCounters(component.initialEquations);
}

void NameIndex::Builder::addFunction(const FunctionDecl& function) {
  add(NameKind::Function, function.name);
  for (const FieldDecl& parameter : function.parameters) add(NameKind::Parameter, parameter.name);
}

void NameIndex::Builder::addStates(const StateDecl& parent) {
  for (const StateDecl& state : parent.children) {
    add(NameKind::State, state.name);
    addStates(state);
  }
}

void NameIndex::Builder::addCounters(const std::vector<WireDecl>& wires) {
  for (const WireDecl& wire : wires) {
    if (wire.kind == WireDecl::Kind::Loop) addLocal(wire.counter);
    addCounters(wire.body);
  }
}

void NameIndex::Builder::addCounters(const std::vector<EquationDecl>& equations) {
  for (const EquationDecl& equation : equations) {
    if (equation.counter) addLocal(*equation.counter);
    addCounters(equation.left);
    addCounters(equation.right);
    addCounters(equation.body);
  }
}

void NameIndex::Builder::addCounters(const Expr& expr) {
  if (expr.kind == ExprKind::Sum) addLocal(expr.name);
  for (const Expr& operand : expr.operands) addCounters(operand);
}

void NameIndex::Builder::addRedeclaration(const Name& name, const Span& original) {
  addUse(name, original);
  redeclarations_.insert({name.span.file, name.span.begin});
}

void NameIndex::Builder::addUse(const Name& use, const Span& declaration) { addPath(use, {&declaration, 1}); }

void NameIndex::Builder::addPath(const Name& use, std::span<const Span> declarations) {
  if (use.span.file == kNone) return;
  // The compiler also looks up names that it makes itself, such as that of a value's type, and gives them the span to
  // blame. Only a name that the text spells out is a use, or a rename would overwrite something else.
  std::string_view written = withoutQuotes(sources_.text(use.span));
  if (std::ranges::count(written, '.') != std::ranges::count(use.text, '.')) return;
  for (const Span& declaration : declarations) {
    const std::string_view step = takeLastStep(written);
    if (declaration.file == kNone || step != sources_.text(declaration)) return;
    const Position at{use.span.file, static_cast<Index>(step.data() - sources_.text(use.span.file).data())};
    const Position declared{declaration.file, declaration.begin};
    if (at != declared) index_.uses_.push_back({at, declared});
  }
}

NameIndex NameIndex::Builder::finish() {
  std::vector<Declaration>& declarations = index_.declarations_;
  std::erase_if(declarations, [this](const Declaration& next) { return redeclarations_.contains(startOf(next)); });
  std::ranges::sort(declarations, {}, startOf);
  declarations.erase(std::ranges::unique(declarations, {}, startOf).begin(), declarations.end());
  std::vector<Use>& uses = index_.uses_;
  std::ranges::sort(uses);
  uses.erase(std::ranges::unique(uses).begin(), uses.end());
  uses.shrink_to_fit();
  auto& types = index_.localTypes_;
  std::ranges::sort(types);
  types.erase(std::ranges::unique(types).begin(), types.end());
  return std::move(index_);
}

}  // namespace arche
