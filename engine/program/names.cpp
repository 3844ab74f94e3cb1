// A name is resolved from the outside in: the part, then its member, then fields and indices. Each step that fails says
// what there was to choose from.
#include "engine/program/names.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/program/measures.h"

namespace arche {
namespace {

std::string_view firstWord(std::string_view path) { return path.substr(0, path.find_first_of(".[")); }

// Takes `[i]` from the front of `rest`.
Index takeIndex(std::string_view& rest, Index length, std::string_view owner) {
  Index index = 0;
  const std::size_t close = rest.find(']');
  const bool wellFormed = rest.starts_with('[') && close != std::string_view::npos && close > 1 &&
                          std::ranges::all_of(rest.substr(1, close - 1), [](char c) { return c >= '0' && c <= '9'; });
  if (!wellFormed || std::from_chars(&rest[1], &rest[close], index).ec != std::errc{} || index >= length) {
    throw Refusal(concat('`', owner, "` is an array; give an index from [0] to [", length - 1, ']'));
  }
  rest.remove_prefix(close + 1);
  return index;
}

}  // namespace

bool startsWithName(std::string_view path, std::string_view name) {
  return path.starts_with(name) && firstWord(path.substr(name.size())).empty();
}

void descend(const Program& program, Index& type, Index& slot, std::string_view rest, std::string_view name) {
  while (!rest.empty()) {
    const Type& outer = program.types[type];
    const std::string_view owner = name.substr(0, name.size() - std::min(name.size(), rest.size()));
    if (outer.kind == TypeKind::List) {
      if (rest != ".length")
        throw Refusal(concat('`', owner, "` is a list, whose elements move; name all of it, or `", owner, ".length`"));
      type = kInt64;
      return;
    }
    if (outer.kind == TypeKind::Array) {
      slot += takeIndex(rest, outer.length, owner) * program.types[outer.element].size;
      type = outer.element;
      continue;
    }
    const std::string_view word = firstWord(rest.substr(1));
    const Index field = rest.starts_with('.') ? findNamed(outer.fields, word) : kNone;
    if (field == kNone) {
      throw Refusal(withCure(concat('`', owner, "` has no `", rest, '`'), suggestion(word, namesOf(outer.fields))));
    }
    type = outer.fields[field].type;
    slot += outer.fields[field].offset;
    rest.remove_prefix(1 + word.size());
  }
}

namespace {

Probe variableProbe(const Program& program, Index part, const Variable& variable) {
  Probe::Kind kind = variable.kind == VariableKind::Param ? Probe::Kind::Param : Probe::Kind::Var;
  if (variable.isContinuous()) kind = Probe::Kind::Continuous;
  return {kind, part, variable.type, program.parts[part].data + variable.offset, {}};
}

std::vector<NamedProbe> figuresOf(const Program& program, Index part, Index row) {
  const Statistic& statistic = program.componentOf(part).statistics[row];
  const Measure::Kind kind = statistic.isOverTime() ? Measure::Kind::TimeAverage : Measure::Kind::Statistic;
  std::vector<NamedProbe> figures;
  for (const std::string_view name : kFigureNames) {
    const auto figure = static_cast<Figure>(figures.size());
    figures.push_back({joinPath(statistic.name, name),
                       {Probe::Kind::Measure, part, typeOfFigure(figure), 0, {}, {kind, part, row, figure}}});
  }
  return figures;
}

Probe stateProbe(Index part) { return {Probe::Kind::State, part, kNone, 0, {}}; }

// The outputs of an actuator's port, named from the port on.
std::vector<NamedProbe> outputsOf(const Program& program, Index port) {
  std::vector<NamedProbe> outputs;
  const Port& owner = program.ports[port];
  Index nextDrive = 0;
  for (const PortMessage& portMessage : program.definitionOf(port).receives) {
    for (const DeviceNumber& number : portMessage.numbers) {
      // Drives are laid out in order, so a lower one is shared with an earlier message.
      if (number.inPort < nextDrive) continue;
      nextDrive = number.inPort + 1;
      outputs.push_back({concat('.', number.name, ".output"),
                         {Probe::Kind::Output, owner.part, kFloat64, owner.data + number.inPort, {}}});
    }
  }
  return outputs;
}

}  // namespace

Names::Names(const Program& program) : program_(program) {
  for (Index part = 1; part < program.parts.size(); ++part) parts_.emplace(program.parts[part].path, part);
  for (Index i = 0; i < program.delegations.size(); ++i) {
    const Delegation& delegation = program.delegations[i];
    delegations_.emplace(joinPath(program.parts[delegation.part].path, delegation.name), i);
  }
  for (NamedProbe& measure : measuresOf(program)) {
    if (isOfPart(measure.name) || !measureRows_.try_emplace(measure.name, sizeOf(measures_)).second) continue;
    measures_.push_back(std::move(measure));
  }
}

bool Names::isOfPart(std::string_view name) const {
  const Split where = split(name);
  const Component& component = program_.componentOf(where.part);
  const std::string_view word = firstWord(where.member);
  return findNamed(component.variables, word) != kNone || findNamed(component.statistics, word) != kNone ||
         findNamed(component.ports, word) != kNone;
}

// Why a name that looks like a measure is none.
std::optional<Refusal> Names::noMeasure(std::string_view name) const {
  const std::string_view owner = name.substr(0, name.find('.'));
  if (program_.platform.isOn) {
    std::vector<std::string> own = namesOf(measures_);
    std::erase_if(own, [&](const std::string& measure) { return !startsWithName(measure, owner); });
    if (own.empty()) return std::nullopt;
    return Refusal(withCure(concat("nothing is measured as `", name, '`'), suggestion(name, own)));
  }
  const bool isOfBlock = (name.ends_with(".load") || name.ends_with(".worst") || name.ends_with(".used")) &&
                         std::ranges::any_of(program_.unsimulated, &Unsimulated::isOfPlatform);
  if (!isOfBlock && findNamed(program_.threads, owner) == kNone) return std::nullopt;
  throw NotMeasured(concat('`', name, "` is not measured with the platform off; use `archec run` or `archec test`"));
}

// A delegated port may stand for another, one level further in each time, so only a damaged Program goes deeper.
Names::Split Names::split(std::string_view name) const {
  std::string path(name);
  for (Index depth = 0;; ++depth) {
    // The part is the longest prefix that names one.
    Index part = 0;
    std::size_t memberStart = 0;
    for (std::size_t dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
      const auto found = parts_.find(std::string_view(path).substr(0, dot));
      if (found == parts_.end()) break;
      part = found->second;
      memberStart = dot + 1;
    }
    const std::string_view member = std::string_view(path).substr(memberStart);
    const std::size_t wordEnd = memberStart + firstWord(member).size();
    const auto delegated = delegations_.find(path.substr(0, wordEnd));
    if (delegated == delegations_.end() || depth > limits::kNesting) return {part, std::string(member)};
    path.replace(0, wordEnd, program_.delegations[delegated->second].target);
  }
}

Refusal Names::noMember(Index part, std::string_view member, std::vector<std::string> candidates) const {
  const std::string& path = program_.parts[part].path;
  const std::string_view word = member.substr(0, member.find('.'));
  if (parts_.contains(joinPath(path, word))) {
    return Refusal(concat('`', joinPath(path, word), "` is a part; name something in it, after a dot"));
  }
  for (const Delegation& delegation : program_.delegations) {
    if (delegation.part == part) candidates.push_back(delegation.name);
  }
  for (const Part& child : program_.parts) {
    if (child.parent == part) candidates.push_back(child.path.substr(path.empty() ? 0 : path.size() + 1));
  }
  const std::string message =
      part == 0 ? concat("the system has no part `", word, '`') : concat('`', path, "` has no `", word, '`');
  return Refusal(withCure(message, suggestion(word, candidates)));
}

Index Names::findPart(std::string_view path) const {
  const auto found = parts_.find(path);
  return found == parts_.end() ? kNone : found->second;
}

Index Names::part(std::string_view path) const {
  if (const Index found = findPart(path); found != kNone) return found;
  std::vector<std::string> paths;
  for (Index part = 1; part < program_.parts.size(); ++part) paths.push_back(program_.parts[part].path);
  throw Refusal(withCure(concat("the system has no part `", path, '`'), suggestion(path, paths)));
}

Index Names::takePort(Index part, std::string_view& member) const {
  const std::vector<PortDefinition>& definitions = program_.componentOf(part).ports;
  const Index found = findNamed(definitions, firstWord(member));
  if (found == kNone) return kNone;
  const PortDefinition& definition = definitions[found];
  member.remove_prefix(definition.name.size());
  const std::string owner = joinPath(program_.parts[part].path, definition.name);
  const Index element = definition.isArray ? takeIndex(member, definition.length, owner) : 0;
  return program_.parts[part].firstPort + definition.firstPort + element;
}

Index Names::port(std::string_view path) const {
  const Split where = split(path);
  std::string_view rest = where.member;
  const Index found = takePort(where.part, rest);
  if (found == kNone) throw noMember(where.part, rest, namesOf(program_.componentOf(where.part).ports));
  if (!rest.empty())
    throw Refusal(concat('`', path, "` is not a port; did you mean `", program_.ports[found].path, "`?"));
  return found;
}

Index Names::message(std::string_view name) const {
  const Index found = findNamed(program_.messages, name);
  if (found != kNone) return found;
  throw Refusal(
      withCure(concat("the model has no message `", name, '`'), suggestion(name, namesOf(program_.messages))));
}

Probe Names::portProbe(Index port, std::string_view rest, std::string_view name) const {
  for (const NamedProbe& output : outputsOf(program_, port)) {
    if (output.name == rest) return output.probe;
  }
  const Port& owner = program_.ports[port];
  const PortDefinition& definition = program_.definitionOf(port);
  const std::string_view word = rest.starts_with('.') ? firstWord(rest.substr(1)) : "";

  // Several messages of the port may have the field. The probe lists them all, and a run reads the latest to pass.
  Probe probe{Probe::Kind::PortField, owner.part, kNone, 0, {}};
  std::vector<std::string> fieldNames;
  for (const auto* list : {&definition.sends, &definition.receives}) {
    for (const PortMessage& portMessage : *list) {
      const Index record = owner.data + portMessage.record;
      Probe::Carrier carrier{record + PortMessage::kStamp, record + PortMessage::kPayload,
                             program_.messages[portMessage.message].type};
      const std::vector<Field>& fields = program_.types[carrier.type].fields;
      for (const Field& field : fields) fieldNames.push_back(field.name);
      if (findNamed(fields, word) == kNone) continue;
      descend(program_, carrier.type, carrier.slot, rest, name);
      probe.carriers.push_back(carrier);
    }
  }
  if (probe.carriers.empty()) {
    const std::string message = word.empty() ? concat('`', owner.path, "` is a port; name a field of its messages")
                                             : concat("no message on `", owner.path, "` has a field `", word, '`');
    throw Refusal(withCure(message, suggestion(word, fieldNames)));
  }
  probe.type = probe.carriers.front().type;
  probe.slot = probe.carriers.front().slot;
  return probe;
}

Probe Names::probe(std::string_view name) const {
  const Split where = split(name);
  const Component& component = program_.componentOf(where.part);
  std::string_view rest = where.member;
  if (rest == "state" && component.machine.exists()) return stateProbe(where.part);
  for (const Variable& variable : component.variables) {
    if (!startsWithName(rest, variable.name)) continue;
    Probe probe = variableProbe(program_, where.part, variable);
    descend(program_, probe.type, probe.slot, rest.substr(variable.name.size()), name);
    return probe;
  }
  if (const Index row = findNamed(component.statistics, firstWord(rest)); row != kNone) {
    const std::vector<NamedProbe> figures = figuresOf(program_, where.part, row);
    if (const Index found = findNamed(figures, rest); found != kNone) return figures[found].probe;
    throw Refusal(concat('`', name, "` is no figure of a statistic; ", suggestion(rest, namesOf(figures))));
  }
  if (const Index port = takePort(where.part, rest); port != kNone) return portProbe(port, rest, name);
  if (rest == "up" && where.part != 0) return upProbe(where.part);
  if (const auto found = measureRows_.find(std::string(name)); found != measureRows_.end())
    return measures_[found->second].probe;
  if (const std::optional<Refusal> refusal = where.part == 0 ? noMeasure(name) : std::nullopt) throw Refusal(*refusal);

  std::vector<std::string> candidates = namesOf(component.variables);
  for (const Statistic& statistic : component.statistics) candidates.push_back(statistic.name);
  if (component.machine.exists()) candidates.emplace_back("state");
  for (const PortDefinition& definition : component.ports) candidates.push_back(definition.name);
  throw noMember(where.part, rest, std::move(candidates));
}

bool readsDuration(const Program& program, const Probe& probe) {
  const Measure& measure = probe.measure;
  const bool isFigure = probe.kind == Probe::Kind::Measure &&
                        (measure.kind == Measure::Kind::Statistic || measure.kind == Measure::Kind::TimeAverage);
  if (!isFigure) return probe.type == kDuration;
  return measure.figure != Figure::Count && program.componentOf(probe.part).statistics[measure.frame].isOfDurations;
}

std::vector<NamedProbe> finalProbes(const Program& program, Index part) {
  const Component& component = program.componentOf(part);
  const std::string& path = program.parts[part].path;
  std::vector<NamedProbe> probes;
  if (component.machine.exists()) probes.push_back({joinPath(path, "state"), stateProbe(part)});
  for (const Variable& variable : component.variables) {
    const VariableKind kind = variable.kind;
    if (kind == VariableKind::Param || kind == VariableKind::Potential || kind == VariableKind::Flow) continue;
    probes.push_back({joinPath(path, variable.name), variableProbe(program, part, variable)});
  }
  for (Index row = 0; row < component.statistics.size(); ++row) {
    for (NamedProbe& figure : figuresOf(program, part, row))
      probes.push_back({joinPath(path, figure.name), std::move(figure.probe)});
  }
  for (Index port = program.parts[part].firstPort; port < program.ports.size() && program.ports[port].part == part;
       ++port) {
    for (NamedProbe& output : outputsOf(program, port)) {
      probes.push_back({program.ports[port].path + output.name, std::move(output.probe)});
    }
  }
  return probes;
}

}  // namespace arche
