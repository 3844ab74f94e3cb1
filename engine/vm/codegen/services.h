// The C++ that compiled code calls. Those of a body are Routines whose context is its Registers.
#pragma once

#include "engine/program/bytecode.h"

namespace arche::codegen::services {

// Gives 0 for the body to go on, or else an Exit.
Slot perform(void* registers, void* frame, Slot position);

Slot now(void* registers, void*, Slot);
Slot message(void* registers, void*, Slot);
Slot copy(void* to, void* from, Slot count);

// Gives `b OP c`, where that cannot fail.
using Computer = Slot (*)(Slot b, Slot c, Slot op);
Computer computerOf(Op op);

}  // namespace arche::codegen::services
