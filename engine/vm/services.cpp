// They stand here, and not with the code generator, because they run all the time and are built for speed.
#include "engine/vm/codegen/services.h"

#include "engine/vm/arithmetic.h"
#include "engine/vm/interpreter.h"
#include "engine/vm/slots.h"

namespace arche::codegen::services {
namespace {

vm::Registers& registersIn(void* context) { return *static_cast<vm::Registers*>(context); }

template <Op Which>
Slot computeOnly(Slot b, Slot c, Slot /*op*/) {
  Slot result = 0;
  compute(Which, result, b, c);
  return result;
}

Slot computeOther(Slot b, Slot c, Slot op) {
  Slot result = 0;
  computeAny(static_cast<Op>(op), result, b, c);
  return result;
}

}  // namespace

Slot perform(void* registers, void* frame, Slot position) {
  vm::Registers& body = registersIn(registers);
  body.start(Space::Frame) = static_cast<Slot*>(frame);
  try {
    const std::optional<vm::Outcome> outcome = body.interpreter->perform(*body.host, static_cast<Index>(position));
    return outcome ? vm::Exit(vm::Exit::Reason::Stops, static_cast<Index>(*outcome)).bits : 0;
  } catch (...) {
    return body.holdException();
  }
}

Slot now(void* registers, void*, Slot) { return registersIn(registers).host->now(); }
Slot message(void* registers, void*, Slot) { return registersIn(registers).host->message(); }

Slot copy(void* to, void* from, Slot count) {
  copySlots(static_cast<Slot*>(to), static_cast<const Slot*>(from), static_cast<Index>(count));
  return 0;
}

// The built-in functions of floats are called most, so each has its own.
Computer computerOf(Op op) {
  switch (op) {
#define ARCHE_COMPUTER(name, which, formula, arguments, value) \
  case Op::which:                                              \
    return computeOnly<Op::which>;
    ARCHE_MATHS_FUNCTIONS(ARCHE_COMPUTER)
#undef ARCHE_COMPUTER
    default:
      return computeOther;
  }
}

}  // namespace arche::codegen::services
