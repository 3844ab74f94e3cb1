// The messages for faults in arithmetic. They stand apart from arithmetic.h, which is inlined into the VM's loop.
#include "engine/vm/arithmetic.h"

#include "engine/base/text.h"

namespace arche {

[[gnu::noinline]] Fault computeAny(Op op, Slot& a, Slot b, Slot c) { return compute(op, a, b, c); }

std::string describeFault(Fault fault, Slot b, Slot c) {
  switch (fault) {
    case Fault::DivisionByZero:
      return "division by zero";
    case Fault::BadShift:
      return concat("a shift by ", c, " is outside 0 to 63");
    case Fault::NegativeShift:
      return concat("a shift by ", c, " is negative; shift the other way");
    case Fault::Outgrown:
      return "this integer outgrows 64 bits, its sign included; use a float, or mask it, as in `a * b & 0xFFFFFFFF`";
    case Fault::NotFinite:
      return concat(asFloat(b), " cannot be stored in an integer");
    case Fault::NotReal:
      return "math domain error: this has no real result";
    case Fault::TooLarge:
      return "math range error: the result is too large for a float";
    case Fault::None:
      break;
  }
  return "";
}

}  // namespace arche
