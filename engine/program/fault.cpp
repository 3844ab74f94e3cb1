// Each kind of fault takes its own kind of name: parts, a port or a bus, or a device's field.
#include "engine/program/fault.h"

#include <algorithm>
#include <utility>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/program/values.h"

namespace arche {
namespace {

std::vector<PartRange> rangesOf(const Program& program, const Names& names, std::span<const std::string> paths) {
  std::vector<Index> parts;
  for (const std::string& path : paths) {
    const std::vector<Index> named = partsNamed(names, path);
    parts.insert(parts.end(), named.begin(), named.end());
  }
  std::ranges::sort(parts);
  std::vector<PartRange> ranges;
  for (const Index part : parts) {
    if (ranges.empty() || part >= ranges.back().end) ranges.push_back(withInnerParts(program, part));
  }
  return ranges;
}

Cut cutOf(const Program& program, const Names& names, std::span<const std::string> targets) {
  const std::vector<Bus>& buses = program.platform.buses;
  if (targets.size() == 1 && targets[0].find('.') == std::string::npos) {
    if (const Index bus = findNamed(buses, targets[0]); bus != kNone) return {.bus = bus};
    const std::string cure = program.platform.isOn ? suggestion(targets[0], namesOf(buses)) : "`archec run` has buses";
    throw Refusal(withCure(concat('`', targets[0], "` is no bus, and no port such as `part.tx`"), cure));
  }
  Cut cut{.port = names.port(targets[0])};
  if (targets.size() == 1) return cut;
  cut.farPort = names.port(targets[1]);
  const auto isLinked = [&] {
    return std::ranges::any_of(program.links,
                               [&](const Link& link) { return link.from == cut.port && link.to == cut.farPort; });
  };
  if (isLinked()) return cut;
  std::swap(cut.port, cut.farPort);
  if (isLinked()) return cut;
  throw Refusal(concat("no link joins `", targets[0], "` and `", targets[1], "`; name one port to cut all its links"));
}

void findField(const Program& program, const Names& names, FaultInput& fault, const Json* value) {
  const std::string& name = fault.targets[0];
  fault.field = names.probe(name);
  const ComponentKind kind = program.componentOf(fault.field.part).kind;
  if (fault.field.kind != Probe::Kind::PortField ||
      (kind != ComponentKind::Sensor && kind != ComponentKind::Actuator)) {
    throw Refusal(
        concat('`', name, "` cannot stick; name a field on a sensor's or an actuator's port, as in `s.out.v`"));
  }
  const Type& type = program.types[fault.field.type];
  if (!type.isScalar() || type.kind == TypeKind::String) {
    throw Refusal(concat('`', name, "` is not one number, `bool` or enum; name one that is in it"));
  }
  // A port's data ends where the next one's starts.
  fault.port = program.parts[fault.field.part].firstPort;
  while (fault.field.slot - program.ports[fault.port].data >= program.definitionOf(fault.port).stride) ++fault.port;
  if (value == nullptr) return;
  const Literal literal = readLiteral(program, fault.field.type, *value, name);
  fault.held = literal.slots[0];
  appendLiteralJson(fault.value, program, fault.field.type, literal);
}

void requireTargets(const FaultInput& fault, std::size_t fewest, std::size_t most, std::string_view what) {
  if (fault.targets.size() >= fewest && fault.targets.size() <= most) return;
  throw Refusal(concat('`', nameOf(fault.kind), "` takes ", what));
}

}  // namespace

FaultKind faultKindNamed(std::string_view name) {
  const std::vector<std::string> known(kFaultNames.begin(), kFaultNames.end());
  const auto found = std::ranges::find(known, name);
  if (found != known.end()) return static_cast<FaultKind>(found - known.begin());
  throw Refusal(withCure(concat("there is no fault `", name, '`'), suggestion(name, known)));
}

FaultInput faultInput(const Program& program, const Names& names, FaultKind kind, std::vector<std::string> targets,
                      const Json* value) {
  FaultInput fault{kind, std::move(targets)};
  if (kind != FaultKind::Stuck && value != nullptr) throw Refusal("only `stuck` takes a value");
  switch (kind) {
    case FaultKind::Stuck:
      requireTargets(fault, 1, 1, "one field, such as `s.out.v`, and then its value if it is not to keep its last");
      findField(program, names, fault, value);
      break;
    case FaultKind::Heal:
      requireTargets(fault, 0, 2, "nothing, or what a `cut` has named");
      if (!fault.targets.empty()) fault.cut = cutOf(program, names, fault.targets);
      break;
    case FaultKind::Cut:
      requireTargets(fault, 1, 2, "a port, a bus, or the two ports of a link");
      fault.cut = cutOf(program, names, fault.targets);
      break;
    default:
      requireTargets(fault, 1, kNone, "one part or more");
      fault.parts = rangesOf(program, names, fault.targets);
  }
  return fault;
}

std::vector<FaultInput> choicesOf(const Program& program, const Names& names, const PlannedFault& planned) {
  const Json value = planned.value.empty() ? Json() : parseJson(planned.value);
  if (!planned.drawsOne)
    return {faultInput(program, names, planned.kind, planned.targets, value.is_null() ? nullptr : &value)};
  std::vector<FaultInput> choices;
  choices.reserve(planned.targets.size());
  for (const std::string& target : planned.targets)
    choices.push_back(faultInput(program, names, planned.kind, {target}));
  return choices;
}

std::vector<Index> partsNamed(const Names& names, std::string_view path) {
  std::vector<Index> parts;
  for (Index part = names.findPart(concat(path, "[0]")); part != kNone;
       part = names.findPart(concat(path, '[', parts.size(), ']'))) {
    parts.push_back(part);
  }
  if (parts.empty()) parts.push_back(names.part(path));
  return parts;
}

// Parts stand depth first.
PartRange withInnerParts(const Program& program, Index part) {
  Index end = part + 1;
  while (end < program.parts.size() && program.parts[end].parent >= part) ++end;
  return {part, end};
}

bool isAmong(std::span<const PartRange> parts, Index part) {
  const auto range = std::ranges::upper_bound(parts, part, {}, &PartRange::end);
  return range != parts.end() && range->first <= part;
}

}  // namespace arche
