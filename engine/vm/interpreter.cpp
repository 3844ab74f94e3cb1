// The interpreter's loop. It holds the instructions that are common and quick. The rest, and every failure, are in
// rare_instructions.cpp, so that the loop's own variables stay in registers.
#include "engine/vm/interpreter.h"

#include <bit>

#include "engine/base/limits.h"
#include "engine/vm/arithmetic.h"
#include "engine/vm/lists.h"
#include "engine/vm/long_integers.h"
#include "engine/vm/slots.h"

// For a lambda on a hot path: GCC stops inlining in large functions, and `[[gnu::always_inline]]` cannot mark one.
#define ARCHE_INLINE __attribute__((always_inline))

namespace arche::vm {
namespace {

// A body whose last act is a `goto` need not be kept, so states may pass control round by `goto` for ever.
bool onlyReturnsFollow(const DecodedInstruction* code, const DecodedInstruction* next, const Slot* frame) {
  while (next->handler == handlerOf(Op::Return)) {
    const Slot way = frame[-1];
    if (way == kNoCaller) return true;
    next = code + nextOf(way);
    frame -= distanceOf(way);
  }
  return false;
}

}  // namespace

// One switch, however long: splitting it would put a call into every instruction.
// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size)
Exit Interpreter::interpret(Host& host, Index position) const {
  Registers& registers = host.registers;
  Slot*& frame = registers.start(Space::Frame);
  std::int64_t& fuel = registers.fuel;
  const DecodedInstruction* const code = code_.data();
  const DecodedInstruction* i = code + position;

  // The operands of the present instruction, and where it stands.
  const auto a = [&]() ARCHE_INLINE -> Slot& { return registers.start(i->aSpace)[i->a]; };
  const auto b = [&]() ARCHE_INLINE -> Slot& { return registers.start(i->bSpace)[i->b]; };
  const auto c = [&]() ARCHE_INLINE -> Slot& { return registers.start(i->cSpace)[i->c]; };
  const auto here = [&]() ARCHE_INLINE { return static_cast<Index>(i - code); };
  const auto stop = [](Outcome outcome) { return Exit(Exit::Reason::Stops, static_cast<Index>(outcome)); };

  // Each case goes on to its own next instruction, or leaves the switch for `perform`.
  for (;;) {
    switch (i->handler) {
#define ARCHE_NEXT(instruction) \
  i = (instruction);            \
  continue
// Compiled code takes over only where a loop turns, or a function is entered or come back to.
#define ARCHE_ARRIVE(at)                                                      \
  position = (at);                                                            \
  if (spots_[position].visit()) return Exit(Exit::Reason::Arrives, position); \
  ARCHE_NEXT(code + position)
#define ARCHE_LIST_CASE(name, placeInRing) \
  case handlerOf(Op::name): {              \
    const Index place = (placeInRing);     \
    if (place == kNone) break;             \
    a() = place;                           \
    ARCHE_NEXT(i + 1);                     \
  }
#define ARCHE_PURE_CASE(name)                                   \
  case handlerOf(Op::name):                                     \
    if (compute(Op::name, a(), b(), c()) != Fault::None) break; \
    ARCHE_NEXT(i + 1);
      // clang-format off
      ARCHE_PURE_CASE(AddInt) ARCHE_PURE_CASE(SubtractInt) ARCHE_PURE_CASE(MultiplyInt) ARCHE_PURE_CASE(DivideInt)
      ARCHE_PURE_CASE(RemainderInt) ARCHE_PURE_CASE(BitAnd) ARCHE_PURE_CASE(BitOr) ARCHE_PURE_CASE(BitXor)
      ARCHE_PURE_CASE(ShiftLeft) ARCHE_PURE_CASE(ShiftRight) ARCHE_PURE_CASE(ShiftRightUnsigned)
      ARCHE_PURE_CASE(AbsInt) ARCHE_PURE_CASE(MinInt) ARCHE_PURE_CASE(MaxInt) ARCHE_PURE_CASE(FromEnd)
      ARCHE_PURE_CASE(WrapSigned) ARCHE_PURE_CASE(WrapUnsigned) ARCHE_PURE_CASE(IntToFloat) ARCHE_PURE_CASE(NarrowFloat)
      ARCHE_PURE_CASE(EqualInt) ARCHE_PURE_CASE(UnequalInt) ARCHE_PURE_CASE(LessInt) ARCHE_PURE_CASE(AtMostInt)
      ARCHE_PURE_CASE(AddFloat) ARCHE_PURE_CASE(SubtractFloat) ARCHE_PURE_CASE(MultiplyFloat)
      ARCHE_PURE_CASE(DivideFloat) ARCHE_PURE_CASE(NegateFloat) ARCHE_PURE_CASE(AbsFloat) ARCHE_PURE_CASE(Sqrt)
      ARCHE_PURE_CASE(MinFloat) ARCHE_PURE_CASE(MaxFloat) ARCHE_PURE_CASE(EqualFloat) ARCHE_PURE_CASE(UnequalFloat)
      ARCHE_PURE_CASE(LessFloat) ARCHE_PURE_CASE(AtMostFloat) ARCHE_PURE_CASE(Round) ARCHE_PURE_CASE(FloatToInt)
      ARCHE_PURE_CASE(AddChecked) ARCHE_PURE_CASE(SubtractChecked) ARCHE_PURE_CASE(MultiplyChecked)
      ARCHE_PURE_CASE(ShiftLeftChecked) ARCHE_PURE_CASE(ShiftRightAny) ARCHE_PURE_CASE(AbsChecked)
      ARCHE_PURE_CASE(FloorDivideInt) ARCHE_PURE_CASE(ModuloInt) ARCHE_PURE_CASE(DivideQuietly)
      ARCHE_LIST_CASE(ListPlace, placeInList(&b(), c(), i->n)) ARCHE_LIST_CASE(ListGrow, growList(&b(), i->n))
      ARCHE_LIST_CASE(ListShrink, shrinkList(&b(), i->plainC() != 0, i->n))

      case handlerOf(Op::Move):
        a() = b();
        ARCHE_NEXT(i + 1);
      // clang-format on
      case handlerOf(Op::Copy):
        copySlots(&a(), &b(), i->n);
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::CheckIndex):
        if (static_cast<std::uint64_t>(b()) >= i->n) break;
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::LoadAt):
        copySlots(&a(), &b() + c(), i->n);
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::StoreAt):
        copySlots(&a() + c(), &b(), i->n);
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::Long):
        if (python::computeLong(std::bit_cast<python::LongInstruction>(i->n), &a(), &b(), &c()) != Fault::None) break;
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::Now):
        a() = host.now();
        ARCHE_NEXT(i + 1);

      case handlerOf(Op::Jump):
        ARCHE_NEXT(code + i->n);
      case handlerOf(Op::JumpIf):
        ARCHE_NEXT(b() != 0 ? code + i->n : i + 1);
      case handlerOf(Op::JumpUnless):
        ARCHE_NEXT(b() == 0 ? code + i->n : i + 1);
      case handlerOf(Op::JumpUnlessMessage):
        ARCHE_NEXT(host.message() == i->plainC() ? i + 1 : code + i->n);
      case handlerOf(Op::CountUp):
        compute(Op::AddInt, a(), a(), 1);
        if (a() >= b()) {
          ARCHE_NEXT(i + 1);
        }
        [[fallthrough]];
      case handlerOf(Op::Loop):
        if (--fuel < 0) return Exit(Exit::Reason::RunsAway, here());
        ARCHE_ARRIVE(i->n);
      case handlerOf(Op::Call): {
        if (--fuel < 0) return Exit(Exit::Reason::RunsAway, here());
        const Function& callee = program_.functions[i->n];
        const Index calleeStart = registers.frameOffset() + i->a;
        if (calleeStart + callee.frameSize > limits::kStackSlots) break;
        registers.reserve(calleeStart + callee.frameSize + 1);
        frame = registers.stack->data() + calleeStart;
        frame[-1] = wayBack(here() + 1, i->a);
        ARCHE_ARRIVE(callee.entry);
      }
      case handlerOf(Op::Return): {
        const Slot way = frame[-1];
        if (way == kNoCaller) return Exit(Exit::Reason::Returns);
        frame -= distanceOf(way);
        ARCHE_ARRIVE(nextOf(way));
      }
      case handlerOf(Op::Script): {
        const Outcome outcome = host.runScript(here());
        if (outcome == Outcome::Returned) {
          ARCHE_NEXT(i + 1);
        }
        // While its JavaScript has more to do, the body comes back to this instruction.
        const bool comesBack = a() != 0;
        registers.stopBefore(comesBack ? here() : here() + 1, i->a + 1);
        if (!comesBack && onlyReturnsFollow(code, i + 1, frame)) registers.rest = {};
        return stop(outcome);
      }

      case handlerOf(Op::Wait):
        if (b() < 0) break;
        registers.delay = b();
        return Exit(Exit::Reason::Waits, here());
      case handlerOf(Op::Goto):
        registers.stopBefore(here() + 1, i->n);
        if (onlyReturnsFollow(code, i + 1, frame)) registers.rest = {};
        registers.state = i->plainC();
        return stop(Outcome::Goes);
      case handlerOf(Op::Send):
        fuel -= limits::kEffectFuel;
        host.send(i->n + static_cast<Index>(c()), &b());
        ARCHE_NEXT(i + 1);
      default:
        break;
#undef ARCHE_LIST_CASE
#undef ARCHE_PURE_CASE
#undef ARCHE_ARRIVE
#undef ARCHE_NEXT
    }
    if (const std::optional<Outcome> outcome = perform(host, here())) return stop(*outcome);
    ++i;
  }
}

}  // namespace arche::vm
