// A compiled system: constant tables and bytecode. Everything that changes lives in a Run, whose data starts as a copy
// of `Program::data`. Offsets in a component's tables count from the start of a part's data.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/model_terms.h"
#include "engine/program/bytecode.h"
#include "engine/program/fmu_part.h"
#include "engine/program/machine.h"
#include "engine/program/network.h"
#include "engine/program/plan_expression.h"
#include "engine/program/platform.h"
#include "engine/program/scripts.h"
#include "engine/program/statistic.h"
#include "engine/program/table.h"
#include "engine/program/types.h"

namespace arche {

struct Message {
  std::string name;
  Index type = kNone;  // a record
  Index size = 0;
};

// A frame holds the result, then the parameters, then the locals.
struct Function {
  Index entry = 0;
  Index end = 0;  // one past its last instruction
  Index frameSize = 0;
  Index resultSize = 0;
  Index argumentSize = 0;  // of them all
  std::string name;
  bool answersAtOnce = false;  // a guard or a delay
};

// Text with values between its pieces.
struct Format {
  std::vector<std::string> pieces;
  std::vector<Index> types;        // kNone: two slots, a scalar's type and then its value
  Index size = 0;                  // of the values together
  std::vector<std::string> specs;  // Python's format specs, beside `types`; or empty
};

struct Variable {
  std::string name;  // `p.v` for a connector's potential or flow
  VariableKind kind = VariableKind::Var;
  Index type = kNone;
  Index offset = 0;
  bool isPersistent = false;  // it keeps its value when its part restarts

  // The network gives its value.
  [[nodiscard]] bool isContinuous() const { return kind != VariableKind::Param && kind != VariableKind::Var; }
};

// One number in a message that a sensor measures or an actuator is driven by.
struct DeviceNumber {
  std::string name;  // `nm`, `pose.x` or `rates[2]`
  Index type = kNone;
  Index inPayload = 0;
  Index inPort = 0;  // in the port's data: a sensor's noise, or an actuator's Drive
  Range range;
  double resolution = 0;
};

// A message that a port lists.
struct PortMessage {
  // Its record in the port's data: how many have passed, when the last did (in order of passing), and its payload.
  static constexpr Index kCount = 0;
  static constexpr Index kStamp = 1;
  static constexpr Index kPayload = 2;

  Index message = kNone;
  Index size = 0;  // of its payload
  Index record = 0;
  Index onReceive = kNone;  // functions
  Index handler = kNone;
  std::vector<DeviceNumber> numbers;

  // Whether the port itself does something with it, so that it is not ignored even when no transition fires.
  [[nodiscard]] bool isTakenByPort() const { return onReceive != kNone || handler != kNone || !numbers.empty(); }
};

struct PortDefinition {
  std::string name;
  bool isInput = false;
  bool isArray = false;
  bool takesAny = false;  // it has no `receives` list, so `receives` holds every message
  Index length = 1;
  Index firstPort = 0;    // among the part's ports
  Index firstOutlet = 0;  // among the part's outlets
  Index data = 0;
  Index stride = 0;      // the data of one element
  Index stream = kNone;  // in the port's data: a sensor's random stream
  std::vector<PortMessage> sends;
  std::vector<PortMessage> receives;

  // An outlet is one way to send: one entry of `sends`, from one element.
  [[nodiscard]] Index outletOf(Index entry, Index element) const { return firstOutlet + entry * length + element; }
  [[nodiscard]] Index endOfOutlets() const { return outletOf(sizeOf(sends), 0); }
};

// Something other than time that a body may wait for. A `select` has one for each arm.
struct Awaitable {
  enum class Kind : std::uint8_t { Message, Reply, Condition, Lock };

  Kind kind = Kind::Message;
  Index member = kNone;   // one of the component's ports, or of its locks
  Index message = kNone;  // kNone for any that the port receives
  std::string text;       // a condition, as written
};

struct Component {
  std::string name;
  std::string title;
  std::string symbol;  // what a diagram draws for it; empty for a box
  ComponentKind kind = ComponentKind::Component;
  Index size = 0;  // of a part's data
  Index main = kNone;
  Index stream = kNone;       // for `rand()`
  bool hasBehaviour = false;  // a body, a machine, an actuator's input or equations
  Index place = kNone;
  std::vector<Variable> variables;
  std::vector<PortDefinition> ports;
  std::vector<Statistic> statistics;
  std::vector<std::string> locks;
  bool awaits = false;         // one of its bodies waits for an Awaitable
  bool awaitsNetwork = false;  // and that may be a condition on the network
  Machine machine;

  // Whether its parts need a `Pending` (run/pending.h).
  [[nodiscard]] bool keepsPending() const { return awaits || machine.tables.hasDeferrals || machine.tables.hasJoins; }
};

// Parts stand in declaration order, depth first. Part 0 is the system itself, whose path is empty.
struct Part {
  Index component = kNone;
  Index data = 0;
  Index firstPort = 0;
  Index parent = kNone;
  std::string path;
  std::string title;
};

struct Port {
  Index part = kNone;
  Index definition = kNone;
  Index element = 0;
  Index data = 0;
  // Where a message leaving this port ends up. An `in` port has routes only when it is linked to inner parts.
  Index firstRoute = 0;
  Index routeCount = 0;
  Time period = 0;            // how often a plant reads a sensor's port; 0: at each of its own periods
  bool onlyForwards = false;  // an `in` port that hands every message on and takes none itself
  std::int32_t priority = 0;  // of its messages' jobs
  std::string path;
};

// A delegated port: `part`'s port `name` is another name for the one at the path `target`.
struct Delegation {
  Index part = kNone;
  std::string name;
  std::string target;
};

// A link as written, with delegated ports followed to the ports they stand for.
struct Link {
  Index from = kNone;
  Index to = kNone;
  Time latency = 0;
  Time jitter = 0;
  double loss = 0;
  double duplicate = 0;
  // In the data, when chance has a say: its stream; and if it keeps order, when the last message and the last reply
  // get to its end.
  Index stream = kNone;
  Index lastExits = kNone;
  Time transit = 0;  // what crossing it takes before jitter: its own latency and that of the ports it leads into

  [[nodiscard]] bool isRandom() const { return jitter > 0 || loss > 0 || duplicate > 0; }
};

// The whole way from a sender to one receiver, as the links that a message crosses in turn.
struct Route {
  Index from = kNone;
  Index to = kNone;
  Time latency = 0;    // the sending port's and every hop's `transit`, together
  Index firstHop = 0;  // in `Program::hops`
  Index hopCount = 0;
};

struct Thread {
  std::string name;
  Time period = 0;
  Index part = kNone;
  Index function = kNone;
  Index place = kNone;
  Time offset = 0;  // of its first release
  Time deadline = 0;
  // The rest is the platform's.
  std::int32_t priority = 0;
  Index cpu = kNone;  // kNone when it takes no time
  Index core = kNone;
  ExecutionTime wcet;  // its own, which its step's comes on top of
};

// A random stream, which a run seeds from its own seed and `key`, a hash of the owner's path.
struct Stream {
  Index slot = 0;
  std::uint64_t key = 0;
};

struct Unsimulated {
  Index place = kNone;
  std::string text;
  bool isCode = false;        // a body, a guard or an action; otherwise something like a `wcet`, a `cpu` or a trigger
  bool isOfPlatform = false;  // it is simulated when the platform is on

  // With where to have it simulated.
  [[nodiscard]] std::string listing() const { return isOfPlatform ? text + "; `archec run` simulates it" : text; }
};

// When code is compiled for the processor. The run is the same whichever it is.
enum class Compilation : std::uint8_t { WhenHot, Never, AtOnce };

struct Program {
  std::string system;
  std::string title;
  std::uint64_t seed = 1;  // the model's own choices
  Time duration = 10 * kSecond;
  Compilation compilation = Compilation::WhenHot;

  std::vector<std::string> files;
  std::vector<Place> places;
  std::vector<Type> types;
  std::vector<Message> messages;
  std::vector<std::string> strings;  // the first is empty
  std::vector<Slot> constants;
  std::vector<Format> formats;
  std::vector<Awaitable> awaitables;
  std::vector<Table> tables;
  std::vector<Instruction> code;
  std::vector<Index> codePlaces;  // beside `code`
  std::vector<Function> functions;
  Index largestFrame = 0;
  std::vector<Component> components;
  Scripts scripts;

  std::vector<Part> parts;
  std::vector<Port> ports;
  std::vector<Delegation> delegations;
  std::vector<Link> links;
  std::vector<Route> routes;
  std::vector<Index> hops;  // links
  std::vector<Thread> threads;
  std::vector<Stream> streams;
  std::vector<Slot> data;
  Network network;
  Platform platform;
  std::vector<FmuPart> fmus;  // none unless they are simulated
  std::vector<Invariant> invariants;

  std::vector<Unsimulated> unsimulated;
  std::vector<Index> listedUnsimulated;  // those that concern this system

  [[nodiscard]] const Component& componentOf(Index part) const { return components[parts[part].component]; }
  [[nodiscard]] const PortDefinition& definitionOf(Index port) const {
    return componentOf(ports[port].part).ports[ports[port].definition];
  }
  // `file:line:column`
  [[nodiscard]] std::string placeText(Index place) const;
};

// The entry for `message` in a port's list, or null.
inline const PortMessage* findPortMessage(const std::vector<PortMessage>& list, Index message) {
  for (const PortMessage& portMessage : list) {
    if (portMessage.message == message) return &portMessage;
  }
  return nullptr;
}

// The position of the row called `name`, or kNone.
template <typename Row>
Index findNamed(const std::vector<Row>& rows, std::string_view name) {
  for (Index i = 0; i < rows.size(); ++i) {
    if (rows[i].name == name) return i;
  }
  return kNone;
}

template <typename Row>
std::vector<std::string> namesOf(const std::vector<Row>& rows) {
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const Row& row : rows) names.push_back(row.name);
  return names;
}

// `outer.name`, or `name` alone inside the system itself.
std::string joinPath(std::string_view outer, std::string_view name);

// `ACK on rx`, `the reply DATA on tx`, `the lock bus`, or a condition.
std::string awaitedText(const Program& program, const Component& component, const Awaitable& awaited);

}  // namespace arche
