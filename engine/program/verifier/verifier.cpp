// The order of the checks, and those of the tables that all the rest refer to: places, types, formats and components.
#include "engine/program/verifier.h"

#include <algorithm>
#include <array>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/program/drive_slots.h"
#include "engine/program/verifier/rules.h"

namespace arche {
namespace verifier {
namespace {

void checkPlaces(const Program& program) {
  for (const Place& place : program.places) require(place.file < program.files.size(), "a place's file");
  for (const Unsimulated& thing : program.unsimulated) require(thing.place < program.places.size(), "a note's place");
  for (const Index thing : program.listedUnsimulated) require(thing < program.unsimulated.size(), "a listed note");
  for (const Index place : program.scripts.linePlaces) require(isRowOrNone(place, program.places), "a line's place");
}

void checkBuiltInTypes(const std::vector<Type>& types) {
  using enum TypeKind;
  constexpr std::array kKinds{Bool,     Signed,   Signed, Signed, Signed, Unsigned, Unsigned,
                              Unsigned, Unsigned, Float,  Float,  String, Duration};
  static_assert(kKinds.size() == kDuration + 1);
  require(types.size() >= kKinds.size(), "the built-in types");
  for (Index i = 0; i < kKinds.size(); ++i) require(types[i].kind == kKinds[i], "the built-in types");
}

// Values are walked by recursion. It ends, and soon, because a type is made only of earlier ones that take up room.
void checkTypes(const std::vector<Type>& types) {
  checkBuiltInTypes(types);
  std::vector<Index> depths;
  for (const Type& type : types) {
    Index depth = 0;
    const auto sizeOfInner = [&](Index inner) -> Wide {
      require(inner < depths.size() && types[inner].size > 0, "a type's inner type");
      depth = std::max(depth, depths[inner]);
      return types[inner].size;
    };
    require(type.kind <= TypeKind::List, "a type's kind");
    require(type.bits == 8 || type.bits == 16 || type.bits == 32 || type.bits == 64, "a type's bits");
    require((type.length > 0) == type.isSequence(), "a type's length");
    require(type.fields.empty() || type.kind == TypeKind::Record, "a type's fields");

    Wide size = type.isScalar() ? 1 : 0;
    if (type.isSequence()) size = type.firstElement() + type.length * sizeOfInner(type.element);
    for (const Field& field : type.fields) {
      require(field.offset == size, "a field's offset");
      size += sizeOfInner(field.type);
    }
    require(type.size == size && size <= limits::kValueSlots && depth < limits::kNesting, "a type's size");
    depths.push_back(depth + 1);
  }
}

void checkMessages(const Program& program) {
  for (const Message& message : program.messages) {
    require(message.type < program.types.size(), "a message's type");
    const Type& type = program.types[message.type];
    require(type.kind == TypeKind::Record && type.size == message.size, "a message's type");
  }
}

void checkFormat(const Program& program, const Format& format) {
  const std::size_t count = format.types.size();
  require(format.pieces.size() == count + 1 && (format.specs.empty() || format.specs.size() == count),
          "a format's pieces");
  Wide size = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Index type = format.types[i];
    require(isRowOrNone(type, program.types), "a format's type");
    const bool hasSpec = !format.specs.empty() && !format.specs[i].empty();
    require(!hasSpec || type == kNone || program.types[type].isScalar(), "a format's spec");
    size += type == kNone ? 2 : program.types[type].size;
  }
  require(format.size == size, "a format's size");
}

// A port's data has a record for each message, and after them what a sensor or an actuator keeps.
void checkPortDefinition(const Program& program, const PortDefinition& port) {
  require(port.length == 1 || (port.isArray && port.length > 0), "a port's length");
  Wide records = 0;
  for (const auto* list : {&port.sends, &port.receives}) {
    for (const PortMessage& listed : *list) {
      require(listed.message < program.messages.size() && listed.size == program.messages[listed.message].size &&
                  listed.record == records,
              "a port's message");
      records += PortMessage::kPayload + listed.size;
    }
  }
  const auto followsRecords = [&](Wide first, Wide size) { return first >= records && first + size <= port.stride; };
  require(records <= port.stride && (port.stream == kNone || followsRecords(port.stream, 1)), "a port's data");

  for (const auto* list : {&port.sends, &port.receives}) {
    const bool measures = list == &port.sends;
    for (const PortMessage& listed : *list) {
      for (const DeviceNumber& number : listed.numbers) {
        require(number.type < program.types.size() && program.types[number.type].isNumber() &&
                    number.inPayload < listed.size && followsRecords(number.inPort, measures ? 1 : kDriveSlots) &&
                    (!measures || port.stream != kNone),
                "a device's number");
      }
    }
  }
}

// Gives the slots of its machine.
std::vector<Extent> checkComponent(const Program& program, const Component& component) {
  require(component.kind <= ComponentKind::System && component.place < program.places.size(), "a component");
  require(component.awaits || !component.awaitsNetwork, "a component");
  std::vector<Extent> machineSlots = checkMachine(program, component);
  for (const State& state : component.machine.states) require(state.place < program.places.size(), "a state's place");

  // List everything that has room in a part's data.
  std::vector<Extent> extents = machineSlots;
  if (component.stream != kNone) extents.push_back({component.stream, 1});
  for (const Variable& variable : component.variables) {
    require(variable.kind <= VariableKind::Flow && variable.type < program.types.size(), "a variable");
    extents.push_back({variable.offset, program.types[variable.type].size});
  }
  Wide ports = 0;
  Index outlets = 0;
  for (const PortDefinition& port : component.ports) {
    checkPortDefinition(program, port);
    require(port.firstPort == ports && ports + port.length <= limits::kPorts, "a port's number");
    require(port.firstOutlet == outlets, "a port's outlets");
    ports += port.length;
    outlets = port.endOfOutlets();
    extents.push_back({port.data, Wide{port.stride} * port.length});
  }

  // No two may share a slot, or a body could overwrite what the engine trusts.
  for (const Extent& extent : extents) require(extent.end() <= component.size, "a component's size");
  std::erase_if(extents, [](const Extent& extent) { return extent.size == 0; });
  std::ranges::sort(extents, {}, &Extent::first);
  for (std::size_t i = 1; i < extents.size(); ++i) {
    require(extents[i - 1].end() <= extents[i].first, "the layout of a part's data");
  }
  return machineSlots;
}

// Its code is checked with the rest.
void checkInvariant(const Program& program, const Invariant& invariant) {
  const PlanExpression& condition = invariant.condition;
  require(invariant.place < program.places.size() && condition.function < program.functions.size() &&
              program.functions[condition.function].frameSize > 0 && condition.type == kBool &&
              isRowOrNone(condition.onlyPart, program.parts),
          "an invariant");
  for (const Observed& read : condition.reads) {
    require(read.kind <= Observed::Kind::Count && read.type < program.types.size() &&
                Wide{read.inFrame} + std::max<Index>(program.types[read.type].size, 1) <=
                    program.functions[condition.function].frameSize,
            "an invariant's read");
    for (const Index slot : read.counts) require(slot < program.data.size(), "an invariant's read");
    if (read.kind != Observed::Kind::InStates && read.kind != Observed::Kind::StateName) continue;
    require(read.part < program.parts.size(), "an invariant's state");
    const std::size_t states = program.componentOf(read.part).machine.states.size();
    const bool isName = read.kind == Observed::Kind::StateName;
    require(states > 0 && (!isName || read.states.size() == states), "an invariant's state");
    for (const Index state : read.states) require(isName || state < states, "an invariant's state");
  }
}

void checkAll(const Program& program) {
  require(program.duration >= 0 && program.duration <= kLongestRun, "the run's length");
  require(!program.strings.empty(), "the empty string");
  checkPlaces(program);
  checkTypes(program.types);
  checkMessages(program);
  for (const Format& format : program.formats) checkFormat(program, format);
  std::vector<std::vector<Extent>> machineSlots;
  machineSlots.reserve(program.components.size());
  for (const Component& component : program.components) machineSlots.push_back(checkComponent(program, component));
  for (const Table& table : program.tables) {
    require(!table.x.empty() && table.values.size() == Wide{sizeOf(table.x)} * std::max<Index>(sizeOf(table.y), 1),
            "a table's shape");
  }
  const EngineSlots engineSlots = checkSystem(program, machineSlots);
  checkNetwork(program, engineSlots);
  checkPlatform(program, engineSlots);
  for (const FmuPart& fmu : program.fmus) require(fmu.part < program.parts.size(), "an FMU's part");
  for (const Invariant& invariant : program.invariants) checkInvariant(program, invariant);
  checkCode(program);
}

}  // namespace
}  // namespace verifier

std::optional<std::string> verify(const Program& program) {
  try {
    verifier::checkAll(program);
    return std::nullopt;
  } catch (const verifier::Violation& violation) {
    const std::string where = violation.instruction == kNone ? "" : concat(", at instruction ", violation.instruction);
    return concat("a fault in ", violation.rule, where);
  }
}

}  // namespace arche
