// What reaches a run from outside. With the Program and the seed, its inputs decide a run completely, so they are plain
// data that can be saved and replayed. They are checked against the Program as they are made, and a run never meets a
// bad one.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/program/fault.h"
#include "engine/program/names.h"
#include "engine/program/values.h"

namespace arche {

// What the three inputs that carry a message have in common.
struct MessageAtPort {
  Index port = kNone;
  Index message = kNone;
  Literal payload;
};

// A message from "you" to an in port.
struct InjectInput : MessageAtPort {};
// A message from an out port, as if its part had sent it.
struct EmitInput : MessageAtPort {};
// A plant's message from a sensor's port, with its noise, range and resolution already applied.
struct ReadingInput : MessageAtPort {};

// A new value for a var, or for a field or an element of one.
struct AssignInput {
  std::string name;
  Index part = kNone;
  Index slot = 0;  // in the run's data
  Index type = kNone;
  Literal value;
};

// An amount that is added to a source of the physical network.
struct PushInput {
  std::string name;
  Index part = kNone;
  Index source = kNone;  // among the network's
  double amount = 0;
  Time duration = kNever;  // of a pulse; a step has no end
};

// A force on a body of the built-in MuJoCo, or a spring that drags it. Only MuJoCo can tell whether it has that body.
struct BodyInput {
  std::string body;
  bool isDrag = false;
  std::vector<Slot> vector;  // three floats along the world's axes: the force, or the place that it is dragged to
  std::vector<Slot> at;      // three along the body's own; none for its centre of mass
  Time duration = kNever;
};

// What an FMU gives at one of its communication points. It comes in before the model's own events of that time.
struct FmuInput {
  Index part = kNone;
  std::vector<Slot> outputs;  // none when they stay as they are
  std::string message;        // for a note, unless it is empty
  bool hasFailed = false;     // the message is an error, which ends the run
};

using InputAction =
    std::variant<InjectInput, EmitInput, ReadingInput, AssignInput, PushInput, FaultInput, BodyInput, FmuInput>;

struct Input {
  Time time = 0;
  InputAction action;

  template <typename Action>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Action>(action);
  }
  // It is from a plant or an FMU, which would give it again.
  [[nodiscard]] bool isReading() const { return is<ReadingInput>() || is<FmuInput>(); }
};

// Null for an action that carries no message.
const MessageAtPort* messageOf(const InputAction& action);
MessageAtPort* messageOf(InputAction& action);
// kNone for a fault or a push on a body, which may bear on any.
Index partOf(const Program& program, const Input& input);

// These throw a Refusal that names what is wrong. A port is written `part.port`.
InjectInput injectInput(const Program& program, const Names& names, std::string_view port, std::string_view message,
                        const nlohmann::json& payload);
// The message of an EmitInput or a ReadingInput.
MessageAtPort outgoingMessage(const Program& program, const Names& names, std::string_view port,
                              std::string_view message, const nlohmann::json& payload);
// With its value left open.
AssignInput assignInput(const Program& program, const Names& names, std::string_view name);
AssignInput assignInput(const Program& program, const Names& names, std::string_view name, const nlohmann::json& value);
PushInput pushInput(const Program& program, const Names& names, std::string_view name, double amount, Time duration);

void sortByTime(std::vector<Input>& inputs);

}  // namespace arche
