// The interpreter's loop. It holds the instructions that are common and quick. The rest, and every failure, are in
// rare_instructions.cpp, so that the loop's own variables stay in registers.
#include "engine/vm/interpreter.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/base/limits.h"
#include "engine/vm/arithmetic.h"
#include "engine/vm/lists.h"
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

Interpreter::Interpreter(const Program& program, Probing probing) : program_(program), code_(decode(program, probing)) {
  entries_.reserve(program.functions.size());
  for (const Function& function : program.functions) entries_.push_back(code_.data() + function.entry);
}

void Interpreter::attach(Host& host, Stack& stack, Index frameSize) const {
  reserveStack(stack, kFirstFrame + frameSize + 1);
  stack[0] = kNoCaller;
  host.registers.stack = &stack;
  // No instruction writes to a constant.
  host.registers.start(Space::Constant) = const_cast<Slot*>(program_.constants.data());
}

Outcome Interpreter::resume(Host& host, const Continuation& rest, const Slot* saved) const {
  Stack& stack = *host.registers.stack;
  reserveStack(stack, rest.slots + program_.largestFrame);
  copySlots(stack.data(), saved, rest.slots);
  host.registers.start(Space::Frame) = stack.data() + rest.frameStart;
  return execute(host, &code_[rest.next]);
}

// One switch, however long: splitting it would put a call into every instruction.
// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size)
Outcome Interpreter::execute(Host& host, const DecodedInstruction* i) const {
  Registers& registers = host.registers;
  Slot*& frame = registers.start(Space::Frame);
  std::int64_t& fuel = registers.fuel;

  // The operands of the present instruction, and where it stands.
  const auto a = [&]() ARCHE_INLINE -> Slot& { return registers.start(i->aSpace)[i->a]; };
  const auto b = [&]() ARCHE_INLINE -> Slot& { return registers.start(i->bSpace)[i->b]; };
  const auto c = [&]() ARCHE_INLINE -> Slot& { return registers.start(i->cSpace)[i->c]; };
  const DecodedInstruction* const code = code_.data();
  const auto here = [&]() ARCHE_INLINE { return static_cast<Index>(i - code); };
  const auto frameOffset = [&]() ARCHE_INLINE { return static_cast<Index>(frame - registers.stack->data()); };
  const auto continuation = [&](Index next, Index liveSlots)
                                ARCHE_INLINE { return Continuation{next, frameOffset(), frameOffset() + liveSlots}; };
  const auto runAway = [&]() ARCHE_INLINE {
    host.failAsRunaway(program_.codePlaces[here()]);
    return Outcome::Failed;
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
#define ARCHE_LIST_CASE(name, placeInRing) \
  case handlerOf(Op::name): {              \
    const Index place = (placeInRing);     \
    if (place == kNone) break;             \
    a() = place;                           \
    ARCHE_NEXT(i + 1);                     \
  }
#define ARCHE_BRANCH_CASE(handler, name) \
  case handler:                          \
    compute(Op::name, a(), b(), c());    \
    ARCHE_NEXT(a() != 0 ? i + 2 : code + i[1].n);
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
      ARCHE_BRANCH_CASE(kJumpUnlessEqual, EqualInt) ARCHE_BRANCH_CASE(kJumpUnlessUnequal, UnequalInt)
      ARCHE_BRANCH_CASE(kJumpUnlessLess, LessInt) ARCHE_BRANCH_CASE(kJumpUnlessAtMost, AtMostInt)
      ARCHE_LIST_CASE(ListPlace, placeInList(&b(), c(), i->n)) ARCHE_LIST_CASE(ListGrow, growList(&b(), i->n))
      ARCHE_LIST_CASE(ListShrink, shrinkList(&b(), i->plainC() != 0, i->n))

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
      case handlerOf(Op::Round):
        compute(Op::Round, a(), b(), 0);
        last = 0;
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::FloatToInt):
        if (compute(Op::FloatToInt, a(), b(), 0) != Fault::None) break;
        last = 0;
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::Observe):
        if (!std::isfinite(asFloat(b()))) break;
        host.observe(i->n, asFloat(b()));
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
        reserveStack(*registers.stack, calleeStart + callee.frameSize + 1);
        frame = registers.stack->data() + calleeStart;
        frame[-1] = wayBack(here() + 1, i->a);
        last = 0;
        ARCHE_NEXT(code + callee.entry);
      }
      case handlerOf(Op::Return): {
        const Slot way = frame[-1];
        if (way == kNoCaller) return Outcome::Returned;
        frame -= distanceOf(way);
        ARCHE_NEXT(code + nextOf(way));
      }
      case handlerOf(Op::Script): {
        const Outcome outcome = host.runScript(here());
        last = 0;
        if (outcome == Outcome::Returned) {
          ARCHE_NEXT(i + 1);
        }
        // While its JavaScript has more to do, the body comes back to this instruction.
        const bool comesBack = a() != 0;
        const bool isLast = !comesBack && onlyReturnsFollow(code, i + 1, frame);
        registers.rest = isLast ? Continuation{} : continuation(comesBack ? here() : here() + 1, i->a + 1);
        return outcome;
      }

      case handlerOf(Op::Wait):
        if (b() < 0) break;
        registers.rest = continuation(here() + 1, i->n);
        registers.delay = b();
        return Outcome::Waits;
      case handlerOf(Op::Await): {
        if (c() < 0) break;
        const std::optional<Time> delay = host.await(b(), c());
        last = 0;
        if (!delay) {
          ARCHE_NEXT(i + 1);
        }
        registers.rest = continuation(here() + 1, i->n);
        registers.delay = *delay;
        registers.awaited = b();
        return Outcome::Waits;
      }
      case handlerOf(Op::Consume):
        if (b() < 0) break;
        [[fallthrough]];
      case handlerOf(Op::Wcet):
        registers.delay = i->handler == handlerOf(Op::Wcet) ? host.wcet(i->plainC()) : host.consume(b());
        last = 0;
        if (registers.delay == 0) {
          ARCHE_NEXT(i + 1);
        }
        registers.rest = continuation(here() + 1, i->n);
        return Outcome::Spends;
      case handlerOf(Op::Goto):
        registers.rest = onlyReturnsFollow(code, i + 1, frame) ? Continuation{} : continuation(here() + 1, i->n);
        registers.state = i->plainC();
        return Outcome::Goes;
      case handlerOf(Op::Send):
        fuel -= limits::kEffectFuel;
        host.send(i->n + static_cast<Index>(c()), &b());
        last = 0;
        ARCHE_NEXT(i + 1);
      case handlerOf(Op::Request):
      case handlerOf(Op::Reply):
      case handlerOf(Op::Log):
      case handlerOf(Op::Format):
        fuel -= limits::kEffectFuel;
        break;
      // No instruction has this one. With it the switch spans every byte, so the compiler checks no range.
      case std::numeric_limits<Handler>::max():
        return Outcome::Failed;
      default:
        break;
#undef ARCHE_BRANCH_CASE
#undef ARCHE_LIST_CASE
#undef ARCHE_PURE_CASE
#undef ARCHE_PRODUCT_CASE
#undef ARCHE_FLOAT_CASE
#undef ARCHE_NEXT
    }
    if (!executeRare(host, here())) return Outcome::Failed;
    last = 0;
    ++i;
  }
}

}  // namespace arche::vm
