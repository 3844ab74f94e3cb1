// The interpreter's loop. It holds the instructions that are common and quick. The rest, and every failure, are in
// rare_instructions.cpp, so that the loop's own variables stay in registers.
#include "engine/vm/interpreter.h"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/base/limits.h"
#include "engine/vm/arithmetic.h"
#include "engine/vm/long_integers.h"
#include "engine/vm/slots.h"

// For a lambda on a hot path: GCC stops inlining in large functions, and `[[gnu::always_inline]]` cannot mark one.
#define ARCHE_INLINE __attribute__((always_inline))

namespace arche::vm {
namespace {

// The slot before a frame says where its caller goes on, and how far below the caller's frame is.
constexpr Slot kNoCaller = -1;
constexpr Slot wayBack(Index next, Index distance) { return static_cast<Slot>(next) << 32U | distance; }
constexpr Index nextOf(Slot way) { return static_cast<Index>(way >> 32U); }
constexpr Index distanceOf(Slot way) { return static_cast<Index>(way); }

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

[[gnu::noinline]] void growStack(Stack& stack, std::size_t slots) { stack.resize(std::max(slots, 2 * stack.size())); }

void reserveStack(Stack& stack, std::size_t slots) {
  if (stack.size() < slots) [[unlikely]]
    growStack(stack, slots);
}

}  // namespace

void Interpreter::prepareFrame(Stack& stack, Index frameSize) {
  reserveStack(stack, kFirstFrame + frameSize + 1);
  stack[0] = kNoCaller;
}

Outcome Interpreter::resume(Host& host, Stack& stack, const Continuation& rest, const Slot* saved,
                            std::int64_t& fuel) const {
  reserveStack(stack, rest.slots + program_.largestFrame);
  copySlots(stack.data(), saved, rest.slots);
  return execute(host, stack, rest.next, rest.frameStart, fuel);
}

// One switch, however long: splitting it would put a call into every instruction.
// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size)
Outcome Interpreter::execute(Host& host, Stack& stack, Index start, Index frameStart, std::int64_t& fuelLeft) const {
  // Where each space starts, in the order of Space. No instruction writes to a constant.
  std::array<Slot*, 4> bases{stack.data() + frameStart, host.partData, const_cast<Slot*>(program_.constants.data()),
                             host.payload};
  Slot*& frame = bases[static_cast<std::size_t>(Space::Frame)];
  Slot*& message = bases[static_cast<std::size_t>(Space::Message)];

  // The present instruction and its operands.
  const DecodedInstruction* const code = code_.data();
  const DecodedInstruction* i = code + start;
  const auto a = [&]() ARCHE_INLINE -> Slot& { return bases[static_cast<std::size_t>(i->aSpace)][i->a]; };
  const auto b = [&]() ARCHE_INLINE -> Slot& { return bases[static_cast<std::size_t>(i->bSpace)][i->b]; };
  const auto c = [&]() ARCHE_INLINE -> Slot& { return bases[static_cast<std::size_t>(i->cSpace)][i->c]; };
  const auto here = [&]() ARCHE_INLINE { return static_cast<Index>(i - code); };
  const auto frameOffset = [&]() ARCHE_INLINE { return static_cast<Index>(frame - stack.data()); };
  const auto continuation = [&](Index next, Index liveSlots)
                                ARCHE_INLINE { return Continuation{next, frameOffset(), frameOffset() + liveSlots}; };

  // The fuel is counted in a local, which can stay in a register, and is handed back on the way out.
  std::int64_t fuel = fuelLeft;
  const auto leave = [&](const Outcome& outcome) ARCHE_INLINE {
    fuelLeft = fuel;
    return outcome;
  };
  const auto runAway = [&]() ARCHE_INLINE {
    host.failAsRunaway(program_.codePlaces[here()]);
    return leave({Outcome::Kind::Failed});
  };

  // `last` is the latest float result, for the fused instructions. It is cleared after every C++ call: a value that
  // lived across a call could not stay in a register.
  // Each case goes on to its own next instruction, or leaves the switch for `executeRare`.
  for (double last = 0;;) {
    switch (i->handler) {
#define ARCHE_NEXT(instruction) \
  i = (instruction);            \
  continue
#define ARCHE_FLOAT_CASE(handler, value) \
  case handler:                          \
    last = (value);                      \
    a() = floatSlot(last);               \
    ARCHE_NEXT(i + 1);
#define ARCHE_PRODUCT_CASE(handler, factor, sign) \
  case handler:                                   \
    last = (factor) * asFloat(c());               \
    a() = floatSlot(last);                        \
    ++i;                                          \
    last = asFloat(c()) sign last;                \
    a() = floatSlot(last);                        \
    ARCHE_NEXT(i + 1);
#define ARCHE_PURE_CASE(name)                                   \
  case handlerOf(Op::name):                                     \
    if (compute(Op::name, a(), b(), c()) != Fault::None) break; \
    ARCHE_NEXT(i + 1);
      // clang-format off
      ARCHE_FLOAT_CASE(handlerOf(Op::AddFloat), asFloat(b()) + asFloat(c()))
      ARCHE_FLOAT_CASE(handlerOf(Op::SubtractFloat), asFloat(b()) - asFloat(c()))
      ARCHE_FLOAT_CASE(handlerOf(Op::MultiplyFloat), asFloat(b()) * asFloat(c()))
      ARCHE_FLOAT_CASE(kAddToLast, last + asFloat(c()))
      ARCHE_FLOAT_CASE(kSubtractFromLast, last - asFloat(c()))
      ARCHE_FLOAT_CASE(kSubtractLast, asFloat(c()) - last)
      ARCHE_FLOAT_CASE(kMultiplyLast, last * asFloat(c()))
      ARCHE_PRODUCT_CASE(kAddProduct, asFloat(b()), +) ARCHE_PRODUCT_CASE(kSubtractProduct, asFloat(b()), -)
      ARCHE_PRODUCT_CASE(kAddProductOfLast, last, +) ARCHE_PRODUCT_CASE(kSubtractProductOfLast, last, -)
      ARCHE_PURE_CASE(AddInt) ARCHE_PURE_CASE(SubtractInt) ARCHE_PURE_CASE(MultiplyInt) ARCHE_PURE_CASE(DivideInt)
      ARCHE_PURE_CASE(RemainderInt) ARCHE_PURE_CASE(BitAnd) ARCHE_PURE_CASE(BitOr) ARCHE_PURE_CASE(BitXor)
      ARCHE_PURE_CASE(ShiftLeft) ARCHE_PURE_CASE(ShiftRight) ARCHE_PURE_CASE(ShiftRightUnsigned)
      ARCHE_PURE_CASE(AbsInt) ARCHE_PURE_CASE(MinInt) ARCHE_PURE_CASE(MaxInt) ARCHE_PURE_CASE(FromEnd)
      ARCHE_PURE_CASE(WrapSigned) ARCHE_PURE_CASE(WrapUnsigned) ARCHE_PURE_CASE(IntToFloat) ARCHE_PURE_CASE(NarrowFloat)
      ARCHE_PURE_CASE(EqualInt) ARCHE_PURE_CASE(UnequalInt) ARCHE_PURE_CASE(LessInt) ARCHE_PURE_CASE(AtMostInt)
      ARCHE_PURE_CASE(DivideFloat) ARCHE_PURE_CASE(NegateFloat) ARCHE_PURE_CASE(AbsFloat) ARCHE_PURE_CASE(Sqrt)
      ARCHE_PURE_CASE(MinFloat) ARCHE_PURE_CASE(MaxFloat) ARCHE_PURE_CASE(EqualFloat) ARCHE_PURE_CASE(UnequalFloat)
      ARCHE_PURE_CASE(LessFloat) ARCHE_PURE_CASE(AtMostFloat)
      ARCHE_PURE_CASE(AddChecked) ARCHE_PURE_CASE(SubtractChecked) ARCHE_PURE_CASE(MultiplyChecked)
      ARCHE_PURE_CASE(ShiftLeftChecked) ARCHE_PURE_CASE(ShiftRightAny) ARCHE_PURE_CASE(AbsChecked)
      ARCHE_PURE_CASE(FloorDivideInt) ARCHE_PURE_CASE(ModuloInt)

      case handlerOf(Op::Move):
        a() = b();
        ARCHE_NEXT(i + 1);
      // clang-format on
      case handlerOf(Op::Copy):
        copySlots(&a(), &b(), i->n);
        last = 0;
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::CheckIndex):
        if (static_cast<std::uint64_t>(b()) >= i->n) break;
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::LoadAt):
        copySlots(&a(), &b() + c(), i->n);
        last = 0;
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::StoreAt):
        copySlots(&a() + c(), &b(), i->n);
        last = 0;
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::Long):
        if (python::computeLong(std::bit_cast<python::LongInstruction>(i->n), &a(), &b(), &c()) != Fault::None) break;
        last = 0;
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::Now):
        a() = host.now();
        last = 0;
        ARCHE_NEXT(i + 1);

      case handlerOf(Op::Jump):
        ARCHE_NEXT(code + i->n);
      case handlerOf(Op::JumpIf):
        ARCHE_NEXT(b() != 0 ? code + i->n : i + 1);
      case handlerOf(Op::JumpUnless):
        ARCHE_NEXT(b() == 0 ? code + i->n : i + 1);
      case handlerOf(Op::JumpUnlessMessage):
        last = 0;
        ARCHE_NEXT(host.message() == i->plainC() ? i + 1 : code + i->n);
      case handlerOf(Op::CountUp):
        compute(Op::AddInt, a(), a(), 1);
        if (a() >= b()) {
          ARCHE_NEXT(i + 1);
        }
        [[fallthrough]];
      case handlerOf(Op::Loop):
        if (--fuel < 0) return runAway();
        ARCHE_NEXT(code + i->n);
      case handlerOf(Op::Call): {
        if (--fuel < 0) return runAway();
        const Function& callee = program_.functions[i->n];
        const Index calleeStart = frameOffset() + i->a;
        if (calleeStart + callee.frameSize > limits::kStackSlots) break;
        reserveStack(stack, calleeStart + callee.frameSize + 1);
        frame = stack.data() + calleeStart;
        frame[-1] = wayBack(here() + 1, i->a);
        last = 0;
        ARCHE_NEXT(code + callee.entry);
      }
      case handlerOf(Op::Return): {
        const Slot way = frame[-1];
        if (way == kNoCaller) return leave({Outcome::Kind::Returned});
        frame -= distanceOf(way);
        ARCHE_NEXT(code + nextOf(way));
      }
      case handlerOf(Op::Script): {
        fuelLeft = fuel;
        Outcome outcome = host.runScript(here(), frame, fuelLeft);
        fuel = fuelLeft;
        message = host.payload;
        last = 0;
        if (outcome.kind == Outcome::Kind::Returned) {
          ARCHE_NEXT(i + 1);
        }
        // While its JavaScript has more to do, the body comes back to this instruction.
        const bool comesBack = a() != 0;
        if (outcome.kind != Outcome::Kind::Failed && (comesBack || !onlyReturnsFollow(code, i + 1, frame))) {
          outcome.rest = continuation(comesBack ? here() : here() + 1, i->a + 1);
        }
        return leave(outcome);
      }

      case handlerOf(Op::Wait):
        if (b() < 0) break;
        return leave({.kind = Outcome::Kind::Waits, .rest = continuation(here() + 1, i->n), .delay = b()});
      case handlerOf(Op::Goto): {
        const Continuation rest =
            onlyReturnsFollow(code, i + 1, frame) ? Continuation{} : continuation(here() + 1, i->n);
        return leave({.kind = Outcome::Kind::Goes, .rest = rest, .state = i->plainC()});
      }
      case handlerOf(Op::Send):
        fuel -= limits::kEffectFuel;
        host.send(i->n, static_cast<Index>(c()), i->a, &b());
        message = host.payload;
        last = 0;
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::Reply):
      case handlerOf(Op::Log):
      case handlerOf(Op::Format):
        fuel -= limits::kEffectFuel;
        break;
      default:
        break;
#undef ARCHE_PURE_CASE
#undef ARCHE_PRODUCT_CASE
#undef ARCHE_FLOAT_CASE
#undef ARCHE_NEXT
    }
    if (!executeRare(host, here(), frame)) return leave({Outcome::Kind::Failed});
    message = host.payload;
    last = 0;
    ++i;
  }
}

}  // namespace arche::vm
