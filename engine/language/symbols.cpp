// Which declaration a top-level name means is left to `Declarations`, so an editor and the compiler agree on that.
#include "engine/language/symbols.h"

#include <algorithm>
#include <array>

namespace arche {
namespace {

template <typename Value>
const Value* pointerTo(const std::optional<Value>& value) {
  return value ? &*value : nullptr;
}

void sortByPlace(SymbolList& symbols) {
  std::ranges::sort(symbols, {}, [](const Symbol* symbol) { return symbol->name.span.begin; });
}

void addStatesIn(const SymbolList& symbols, SymbolList& states) {
  for (const Symbol* state : among(symbols, kindsOf(NameKind::State))) {
    states.push_back(state);
    addStatesIn(state->children, states);
  }
}

}  // namespace

std::string_view kindName(NameKind kind) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"constant",  "enum",  "enum value", "record",     "message", "field", "connector", "component", "system",
       "param",     "var",   "quantity",   "statistic",  "lock",    "port",  "part",      "state",     "function",
       "parameter", "local", "keyframe",   "deployment", "block",   "plan",  "case"});
  static_assert(kNames.size() == static_cast<std::size_t>(NameKind::Case) + 1);
  return kNames[static_cast<std::size_t>(kind)];
}

SymbolList named(const SymbolList& symbols, std::string_view name) {
  SymbolList found = symbols;
  std::erase_if(found, [&](const Symbol* symbol) { return symbol->name.text != name; });
  return found;
}

SymbolList among(const SymbolList& symbols, Kinds kinds) {
  SymbolList found = symbols;
  std::erase_if(found, [&](const Symbol* symbol) { return !isAmong(*symbol, kinds); });
  return found;
}

void addAll(SymbolList& symbols, const SymbolList& more) { symbols.insert(symbols.end(), more.begin(), more.end()); }

Symbols::Symbols(const CheckedModel& model) : model_(model), files_(model.sources.count()) {
  for (const FileTree& file : model.files) addFile(file);
  for (SymbolList& symbols : files_) sortByPlace(symbols);
  for (Symbol& symbol : all_) sortByPlace(symbol.children);
}

Symbol& Symbols::add(NameKind kind, const Name& name, Symbol* parent, std::string_view title) {
  Symbol& symbol = all_.emplace_back(Symbol{kind, name, title, parent});
  // A declaration that failed early is in its tree with no name.
  if (name.text.empty()) return symbol;
  (parent != nullptr ? parent->children : files_[name.span.file]).push_back(&symbol);
  byPlace_[{name.span.file, name.span.begin}] = &symbol;
  return symbol;
}

void Symbols::addFile(const FileTree& file) {
  for (const ConstDecl& decl : file.constants) {
    Symbol& constant = add(NameKind::Constant, decl, nullptr);
    constant.type = pointerTo(decl.type);
    constant.value = &decl.value;
  }
  for (const EnumDecl& decl : file.enums) {
    Symbol& enumeration = add(NameKind::Enum, decl, nullptr);
    for (const Name& value : decl.values) add(NameKind::EnumValue, value, &enumeration);
  }
  for (const RecordDecl& decl : file.records) {
    Symbol& record = add(decl.isMessage ? NameKind::Message : NameKind::Record, decl, nullptr);
    for (const FieldDecl& field : decl.fields) add(NameKind::Field, field, &record).type = &field.type;
  }
  for (const ConnectorDecl& decl : file.connectors) {
    Symbol& connector = add(NameKind::Connector, decl, nullptr);
    for (const Name& potential : decl.potentials) add(NameKind::Quantity, potential, &connector);
    for (const Name& flow : decl.flows) add(NameKind::Quantity, flow, &connector);
  }
  for (const TableDecl& decl : file.tables) add(NameKind::Function, decl, nullptr);
  for (const FunctionDecl& decl : file.functions) addFunction(decl, nullptr);
  for (const ComponentDecl& decl : file.components) addComponent(decl);
  for (const DeploymentDecl& decl : file.deployments) {
    Symbol& deployment = add(NameKind::Deployment, decl, nullptr);
    deployment.of = &decl.system;
    addBlocks(decl.members, &deployment);
  }
  addBlocks(file.blocks, nullptr);
  for (const TestPlanDecl& decl : file.testPlans) {
    Symbol& plan = add(NameKind::Plan, decl, nullptr);
    for (const CaseDecl& each : decl.cases) add(NameKind::Case, each.name, &plan, each.title);
  }
}

void Symbols::addComponent(const ComponentDecl& decl) {
  Symbol* owner = &add(decl.kind == ComponentKind::System ? NameKind::System : NameKind::Component, decl, nullptr);
  owner->component = &decl;
  owner->of = pointerTo(decl.base);
  for (const VariableDecl& each : decl.variables) {
    Symbol& variable = add(kindOf(each.kind), each, owner);
    variable.type = pointerTo(each.type);
    variable.value = pointerTo(each.value);
  }
  for (const PortDecl& port : decl.ports) add(NameKind::Port, port, owner).port = &port;
  for (const PhysicalPortDecl& port : decl.physicalPorts) add(NameKind::Port, port, owner).of = &port.connector;
  for (const DelegationDecl& port : decl.delegations) add(NameKind::Port, port, owner).value = &port.target;
  for (const StatisticDecl& statistic : decl.statistics) add(NameKind::Statistic, statistic, owner);
  for (const Named& lock : decl.locks) add(NameKind::Lock, lock, owner);
  for (const PartDecl& part : decl.parts) add(NameKind::Part, part, owner).of = &part.component;
  for (const KeyframeDecl& keyframe : decl.keyframes) add(NameKind::Keyframe, keyframe, owner);
  for (const FunctionDecl& function : decl.functions) addFunction(function, owner);
  if (decl.machine) addStates(*decl.machine, owner);
}

void Symbols::addFunction(const FunctionDecl& decl, Symbol* parent) {
  Symbol& function = add(NameKind::Function, decl, parent);
  function.type = pointerTo(decl.result);
  for (const FieldDecl& parameter : decl.parameters)
    add(NameKind::Parameter, parameter, &function).type = &parameter.type;
}

void Symbols::addStates(const StateDecl& decl, Symbol* parent) {
  for (const StateDecl& state : decl.children) addStates(state, &add(NameKind::State, state, parent));
}

void Symbols::addBlocks(const std::vector<PlatformDecl>& blocks, Symbol* parent) {
  for (const PlatformDecl& block : blocks) {
    // One with an FMU is there already, as a component.
    if (block.kind != PlatformDecl::Kind::Loop && !block.fmu)
      add(NameKind::PlatformBlock, block.name, parent, block.title);
    addBlocks(block.body, parent);
  }
}

SymbolList Symbols::atTop(Kinds kinds) const {
  SymbolList found;
  for (const SymbolList& symbols : files_) addAll(found, among(symbols, kinds));
  return found;
}

const Symbol* Symbols::declaredAt(const Span& name) const {
  const auto found = byPlace_.find({name.file, name.begin});
  return found == byPlace_.end() ? nullptr : found->second;
}

Span Symbols::writtenAt(const Symbol& symbol) const {
  const PlatformDecl* block = model_.files[symbol.name.span.file].fmuBlock;
  return block == nullptr ? symbol.name.span : block->name.span;
}

const Symbol& Symbols::localAt(const Span& name, Index source) {
  Symbol*& symbol = byPlace_[{name.file, name.begin}];
  if (symbol == nullptr) symbol = &all_.emplace_back(Symbol{.name = {std::string(model_.sources.text(name)), name}});
  if (source != kNone) symbol->source = source;
  return *symbol;
}

const Symbol* Symbols::find(Kinds kinds, const Name& name) const {
  // In the order of Namespace.
  constexpr std::array kSpaces{kindsOf(NameKind::Constant),  kTypes,
                               kindsOf(NameKind::Connector), kindsOf(NameKind::Component),
                               kindsOf(NameKind::System),    kindsOf(NameKind::Function)};
  for (std::size_t i = 0; i < kSpaces.size(); ++i) {
    const auto space = static_cast<Namespace>(i);
    Index row = kNone;
    // A name that two libraries have is an error, and means neither.
    if ((kSpaces[i] & kinds) != 0) Diagnostics().attempt([&] { row = model_.declarations.find(space, name); });
    const Symbol* symbol = row == kNone ? nullptr : declaredAt(model_.declarations.nameOf(space, row).span);
    if (symbol != nullptr && isAmong(*symbol, kinds)) return symbol;
  }
  return nullptr;
}

bool Symbols::isMessage(const Span& name) const {
  return name.file != kNone &&
         find(kindsOf(NameKind::Message), {std::string(model_.sources.text(name)), name}) != nullptr;
}

std::vector<std::string> Symbols::librariesSeenFrom(Index file) const {
  std::vector<std::string> names;
  for (const FileTree& tree : model_.files) {
    for (const ImportDecl& import : tree.imports) {
      const std::string& name = (import.alias ? *import.alias : import.path).text;
      if (std::ranges::count(names, name) == 0 && model_.declarations.isLibrary({name, {file}})) names.push_back(name);
    }
  }
  return names;
}

SymbolList Symbols::membersOf(const Symbol* component) const {
  SymbolList members;
  SymbolList seen;
  while (component != nullptr && std::ranges::count(seen, component) == 0) {
    seen.push_back(component);
    const SymbolList overriding = members;
    for (const Symbol* member : component->children) {
      if (among(named(overriding, member->name.text), kindsOf(member->kind)).empty()) members.push_back(member);
    }
    component = component->of == nullptr ? nullptr : find(kindsOf(NameKind::Component), *component->of);
  }
  return members;
}

SymbolList Symbols::statesOf(const Symbol* component) const {
  SymbolList states;
  addStatesIn(membersOf(component), states);
  return states;
}

SymbolList Symbols::messagesOf(const Symbol& port, std::vector<Name> PortDecl::* list) const {
  SymbolList messages;
  if (port.port == nullptr) return messages;
  for (const Name& name : port.port->*list) {
    if (const Symbol* message = find(kindsOf(NameKind::Message), name)) messages.push_back(message);
  }
  return messages;
}

}  // namespace arche
