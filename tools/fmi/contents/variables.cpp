#include "tools/fmi/contents/variables.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/program/measures.h"
#include "engine/replay/series_table.h"

namespace arche {
namespace {

using Role = ExportedVariable::Role;

// What FMI 3.0 has for it. A duration is its nanoseconds.
FmiType naturalType(const Type& type) {
  if (type.kind == TypeKind::Bool) return FmiType::Boolean;
  if (type.kind == TypeKind::String) return FmiType::String;
  if (type.kind == TypeKind::Float) return type.bits == 32 ? FmiType::Float32 : FmiType::Float64;
  if (!type.isInteger()) return FmiType::Int64;
  const int widthsBelow = std::countr_zero(type.bits / 8);
  return static_cast<FmiType>(static_cast<int>(FmiType::Int8) + 2 * widthsBelow +
                              (type.kind == TypeKind::Unsigned ? 1 : 0));
}

// FMI 2.0's Integer has 32 bits, so a wider one is a Real, which is exact up to 2^53.
FmiType typeIn(FmiVersion version, FmiType natural) {
  if (version == FmiVersion::Three || natural >= FmiType::Boolean) return natural;
  return isFloat(natural) || natural > FmiType::Int32 ? FmiType::Float64 : FmiType::Int32;
}

Slot numberOfValue(const Type& enumeration, Slot position) {
  return enumeration.numbers.empty() ? position : enumeration.numbers[static_cast<std::size_t>(position)];
}

// A port with no list takes any message, but only some of them do anything.
bool isUsed(const Component& component, const PortDefinition& port, const PortMessage& listed) {
  const auto isAwaited = [&](const Transition& transition) { return transition.message == listed.message; };
  return !port.takesAny || listed.isTakenByPort() || component.awaits ||
         std::ranges::any_of(component.machine.transitions, isAwaited);
}

class VariableLister {
 public:
  VariableLister(const Program& program, FmiVersion version) : program_(program), names_(program), version_(version) {}

  std::vector<ExportedVariable> list(std::span<const std::string> watch) {
    add({.name = ownName("time"), .role = Role::Clock, .modelType = kFloat64, .isContinuous = true});
    addSeed();
    for (const Source& source : program_.network.sources)
      addValues(Role::Source, {source.name, names_.probe(source.name)});
    addPorts();
    for (const Part& part : program_.parts) {
      for (const Variable& variable : program_.components[part.component].variables) {
        const std::string name = joinPath(part.path, variable.name);
        if (variable.kind == VariableKind::Param) addValues(Role::Param, {name, names_.probe(name)});
      }
    }
    for (const NamedProbe& value : watch.empty() ? finalValues(program_, false) : std::vector<NamedProbe>())
      addValues(Role::Output, value);
    for (const std::string& name : watch) addValues(Role::Output, {name, names_.probe(name)});
    return std::move(variables_);
  }

 private:
  // A param of the system keeps its name.
  [[nodiscard]] std::string ownName(const std::string& name) const {
    return names_.isOfPart(name) ? "simulation." + name : name;
  }

  void describeEnumeration(ExportedVariable& variable, std::string name, std::vector<EnumerationItem> items) const {
    const auto fits = [](const EnumerationItem& item) { return std::in_range<std::int32_t>(item.number); };
    if (version_ == FmiVersion::Two && !std::ranges::all_of(items, fits)) return;
    variable.type = version_ == FmiVersion::Two ? FmiType::Int32 : FmiType::Int64;
    variable.enumeration = std::move(name);
    variable.items = std::move(items);
  }

  // With regions it has several leaves at once, which only a text can give.
  void describeState(ExportedVariable& variable) const {
    const Component& component = program_.componentOf(variable.probe.part);
    variable.type = FmiType::String;
    if (component.machine.hasRegions) return;
    std::vector<EnumerationItem> items{{"(none)", 0}};
    for (const State& state : component.machine.states) {
      if (state.kind == StateKind::Leaf) items.push_back({state.name, std::ssize(items)});
    }
    describeEnumeration(variable, component.name + ".state", std::move(items));
  }

  // A name that is there already, as a watched input is, stays what it was.
  void add(ExportedVariable variable) {
    if (!taken_.insert(variable.name).second) return;
    if (variables_.size() >= limits::kFmuValues)
      throw Refusal(
          concat("the FMU would have more than ", limits::kFmuValues, " variables; choose fewer outputs with --watch"));
    if (variable.modelType == kNone) {
      describeState(variable);
      return variables_.push_back(std::move(variable));
    }
    const Type& type = program_.types[variable.modelType];
    variable.type = typeIn(version_, naturalType(type));
    if (type.kind == TypeKind::Enum) {
      std::vector<EnumerationItem> items;
      items.reserve(type.values.size());
      for (const std::string& name : type.values) items.push_back({name, numberOfValue(type, std::ssize(items))});
      describeEnumeration(variable, type.name, std::move(items));
    }
    if (type.kind == TypeKind::Duration) variable.description = "In nanoseconds";
    const Slot first =
        variable.role == Role::Param || variable.role == Role::Source ? program_.data[variable.probe.slot] : 0;
    variable.start = type.kind == TypeKind::String ? FmiValue{0, program_.strings[static_cast<Index>(first)]}
                                                   : FmiValue{toFmi(program_, variable, first)};
    variables_.push_back(std::move(variable));
  }

  void addSeed() {
    add({.name = ownName("seed"), .role = Role::Seed, .modelType = kUint64, .description = "Of every random stream"});
    ExportedVariable& seed = variables_.back();
    if (version_ == FmiVersion::Two && std::in_range<std::int32_t>(program_.seed)) seed.type = FmiType::Int32;
    seed.start.slot = toFmi(program_, seed, static_cast<Slot>(program_.seed));
  }

  // One for each column that a series would have.
  void addValues(Role role, const NamedProbe& value) {
    const SeriesTable table(program_, names_, {&value, 1});
    for (const Column& column : table.columns()) {
      const auto& [name, probe] = column.source;
      // A list's length cannot be set.
      if (role == Role::Param && name.ends_with(".length") && name != value.name &&
          program_.types[names_.probe(name.substr(0, name.rfind('.'))).type].kind == TypeKind::List)
        continue;
      const bool moves =
          role == Role::Source || probe.kind == Probe::Kind::Continuous || probe.kind == Probe::Kind::Output ||
          (probe.kind == Probe::Kind::Measure && probe.measure.driftsWithTime() && probe.type == kFloat64);
      add({.name = name, .role = role, .modelType = probe.type, .probe = probe, .isContinuous = moves});
    }
  }

  // A list stays empty.
  void listFields(const ExportedVariable& value, std::vector<ExportedVariable>& fields) const {
    const Type& type = program_.types[value.modelType];
    if (type.isScalar()) return fields.push_back(value);
    const auto listInner = [&](const std::string& step, Index innerType, Index offset) {
      ExportedVariable inner = value;
      inner.name += step;
      inner.modelType = innerType;
      inner.inPayload += offset;
      listFields(inner, fields);
    };
    for (const Field& field : type.fields) listInner('.' + field.name, field.type, field.offset);
    for (Index i = 0; type.kind == TypeKind::Array && i < type.length; ++i)
      listInner(concat('[', i, ']'), type.element, i * program_.types[type.element].size);
  }

  void addPort(Index port) {
    const std::string& path = program_.ports[port].path;
    const PortDefinition& definition = program_.definitionOf(port);
    std::vector<ExportedVariable> fields;
    for (const PortMessage& listed : definition.receives) {
      if (!isUsed(program_.componentOf(program_.ports[port].part), definition, listed)) continue;
      const Message& message = program_.messages[listed.message];
      ExportedVariable whole{.role = Role::Field,
                             .modelType = message.type,
                             .port = port,
                             .message = listed.message,
                             .description = concat("A change sends ", message.name)};
      const std::size_t before = fields.size();
      listFields(whole, fields);
      if (fields.size() > before) continue;
      whole.name = '.' + message.name;
      whole.role = Role::Trigger;
      whole.modelType = kBool;
      whole.description = concat("Turning true sends ", message.name);
      fields.push_back(std::move(whole));
    }
    // Where several messages have a field of one name, each takes its message's name too.
    std::map<std::string, Index> namesakes;
    for (const ExportedVariable& field : fields) ++namesakes[field.name];
    for (ExportedVariable& field : fields) {
      field.name =
          concat(path, namesakes[field.name] > 1 ? '.' + program_.messages[field.message].name : "", field.name);
      add(std::move(field));
    }
  }

  void addPorts() {
    std::vector<bool> isLinked(program_.ports.size());
    for (const Link& link : program_.links) isLinked[link.to] = true;
    for (Index port = 0; port < program_.ports.size(); ++port) {
      if (!isLinked[port] && program_.definitionOf(port).isInput) addPort(port);
    }
  }

  const Program& program_;
  Names names_;
  FmiVersion version_;
  std::vector<ExportedVariable> variables_;
  std::set<std::string> taken_;
};

}  // namespace

std::vector<ExportedVariable> exportedVariables(const Program& program, FmiVersion version,
                                                std::span<const std::string> watch) {
  return VariableLister(program, version).list(watch);
}

Slot toFmi(const Program& program, const ExportedVariable& variable, Slot slot) {
  const Type& type = program.types[variable.modelType];
  if (type.kind == TypeKind::Float) return canonicalSlot(asFloat(slot));
  if (type.kind == TypeKind::Enum) slot = numberOfValue(type, slot);
  return isFloat(variable.type) ? floatSlot(numberOf(type, slot)) : slot;
}

Slot toModel(const Program& program, const ExportedVariable& variable, Slot slot) {
  const Type& type = program.types[variable.modelType];
  const FmiType natural = naturalType(type);
  const double number = signalOf(variable.type, slot);
  const auto refuse = [&](std::string_view what) {
    return Refusal(concat('`', variable.name, "` cannot be ", number, "; it takes ", what));
  };
  if (variable.role == Role::Source && !std::isfinite(number)) throw refuse("a finite number");
  if (isFloat(natural)) return natural == FmiType::Float32 ? floatSlot(static_cast<float>(number)) : slot;
  if (variable.type != natural) {
    const std::optional<Slot> whole = integerOf(natural, number);
    if (!whole) throw refuse(concat("a whole number of the type ", type.name));
    slot = *whole;
  }
  if (type.kind != TypeKind::Enum) return slot;
  for (Slot position = 0; position < std::ssize(type.values); ++position) {
    if (numberOfValue(type, position) == slot) return position;
  }
  throw refuse(concat("the number of a value of ", type.name));
}

}  // namespace arche
