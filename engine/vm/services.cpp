// They stand here, and not with the code generator, because they run all the time and are built for speed.
#include "engine/vm/codegen/services.h"

#include "engine/base/limits.h"
#include "engine/vm/arithmetic.h"
#include "engine/vm/interpreter.h"
#include "engine/vm/slots.h"

namespace arche::codegen::services {
namespace {

vm::Registers& registersIn(void* context) { return *static_cast<vm::Registers*>(context); }

// Only in a `catch`.
Slot holdException(vm::Registers& registers) {
  registers.thrown = std::current_exception();
  return vm::Exit(vm::Exit::Reason::Throws).bits;
}

}  // namespace

Slot perform(void* registers, void* frame, Slot position) {
  vm::Registers& body = registersIn(registers);
  body.start(Space::Frame) = static_cast<Slot*>(frame);
  try {
    const std::optional<vm::Outcome> outcome = body.interpreter->perform(*body.host, static_cast<Index>(position));
    return outcome ? vm::Exit(vm::Exit::Reason::Stops, static_cast<Index>(*outcome)).bits : 0;
  } catch (...) {
    return holdException(body);
  }
}

Slot send(void* registers, void* values, Slot outlet) {
  vm::Registers& body = registersIn(registers);
  body.fuel -= limits::kEffectFuel;
  try {
    body.host->send(static_cast<Index>(outlet), static_cast<const Slot*>(values));
    return 0;
  } catch (...) {
    return holdException(body);
  }
}

Slot wait(void* registers, void* frame, Slot way) {
  vm::Registers& body = registersIn(registers);
  body.start(Space::Frame) = static_cast<Slot*>(frame);
  body.stopBefore(vm::nextOf(way), vm::distanceOf(way));
  return vm::Exit(vm::Exit::Reason::Stops, static_cast<Index>(vm::Outcome::Waits)).bits;
}

Slot now(void* registers, void*, Slot) { return registersIn(registers).host->now(); }
Slot message(void* registers, void*, Slot) { return registersIn(registers).host->message(); }

Slot copy(void* to, void* from, Slot count) {
  copySlots(static_cast<Slot*>(to), static_cast<const Slot*>(from), static_cast<Index>(count));
  return 0;
}

Slot compute(Slot b, Slot c, Slot op) {
  Slot result = 0;
  computeAny(static_cast<Op>(op), result, b, c);
  return result;
}

}  // namespace arche::codegen::services
