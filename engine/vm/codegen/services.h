// The C++ that compiled code calls. Those of a body are Routines whose context is its Registers.
#pragma once

#include "engine/base/basics.h"

namespace arche::codegen::services {

// These give 0 for the body to go on, or else an Exit.
Slot perform(void* registers, void* frame, Slot position);
Slot send(void* registers, void* values, Slot outlet);
// Its delay is in the Registers. `way` has the next position and the live slots, packed as by `vm::wayBack`.
Slot wait(void* registers, void* frame, Slot way);

Slot now(void* registers, void*, Slot);
Slot message(void* registers, void*, Slot);
Slot copy(void* to, void* from, Slot count);

// `b OP c`, where that cannot fail.
Slot compute(Slot b, Slot c, Slot op);

}  // namespace arche::codegen::services
