// The bytecode interpreter. A body runs on a shared stack; when it waits, its frames are copied to the heap. Frames
// link to each other by distance and code position, so they run on unchanged wherever they are copied back to.
#include <algorithm>
#include <array>
#include <bit>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/run/run.h"
#include "engine/run/script/call.h"
#include "engine/vm/arithmetic.h"
#include "engine/vm/long_integers.h"

namespace arche {
namespace {

// The slot before a frame says where its caller goes on, and how far below the caller's frame is.
constexpr Slot kNoCaller = -1;
constexpr Slot wayBack(Index next, Index distance) { return static_cast<Slot>(next) << 32U | distance; }
constexpr Index nextOf(Slot way) { return static_cast<Index>(way >> 32U); }
constexpr Index distanceOf(Slot way) { return static_cast<Index>(way); }

// A suspended body in the heap: these slots, then its stack.
enum BodySlot : Index { kStackSize, kNextInstruction, kFrameStart, kBodyBelow, kBodyHeader };

// A body whose last act is a `goto` need not be kept, so states may pass control round by `goto` for ever.
bool onlyReturnsFollow(const Operation* code, const Operation* next, const Slot* frame) {
  while (next->code == codeOf(Op::Return)) {
    const Slot way = frame[-1];
    if (way == kNoCaller) return true;
    next = code + nextOf(way);
    frame -= distanceOf(way);
  }
  return false;
}

[[gnu::noinline]] void growStack(std::vector<Slot>& stack, std::size_t slots) {
  stack.resize(std::max(slots, 2 * stack.size()));
}

void reserveStack(std::vector<Slot>& stack, std::size_t slots) {
  if (stack.size() < slots) [[unlikely]]
    growStack(stack, slots);
}

}  // namespace

void Run::prepareStack() {
  reserveStack(scratch_.stack, kFirstFrame + program_->largestFrame + 1);
  scratch_.stack[0] = kNoCaller;
}

Run::Outcome Run::resume(const Caller& caller, Index body) {
  scratch_.entered = kNone;
  return resumeWith(caller, body, limits::kBodyFuel);
}

Run::Outcome Run::callWith(const Caller& caller, Index function, std::int64_t fuel) {
  const Function& callee = program_->functions[function];
  reserveStack(scratch_.stack, kFirstFrame + callee.frameSize + 1);
  scratch_.stack[0] = kNoCaller;
  return execute(caller, callee.entry, kFirstFrame, fuel);
}

Run::Outcome Run::resumeWith(const Caller& caller, Index body, std::int64_t fuel) {
  const Slot* saved = heap_.at(body);
  const auto size = static_cast<Index>(saved[kStackSize]);
  const auto next = static_cast<Index>(saved[kNextInstruction]);
  const auto frameStart = static_cast<Index>(saved[kFrameStart]);
  reserveStack(scratch_.stack, size + program_->largestFrame);
  copySlots(scratch_.stack.data(), saved + kBodyHeader, size);
  heap_.release(body, kBodyHeader + size);
  return execute(caller, next, frameStart, fuel);
}

void Run::discard(Index body) { heap_.release(body, kBodyHeader + static_cast<Index>(heap_.at(body)[kStackSize])); }

Index Run::suspend(Index part, Index next, Index frameStart, Index liveSlots) {
  const Index size = frameStart + liveSlots;
  const Index body = allocate(part, kBodyHeader + size);
  Slot* saved = heap_.at(body);
  saved[kStackSize] = size;
  saved[kNextInstruction] = next;
  saved[kFrameStart] = frameStart;
  copySlots(saved + kBodyHeader, scratch_.stack.data(), size);
  return body;
}

Slot& Run::bodyBelow(Index body) { return heap_.at(body)[kBodyBelow]; }

[[gnu::noinline]] Run::Outcome Run::failRunaway(Index part, Index place) {
  report(TraceKind::Error, part, place, "this loop never waits, so time cannot pass; put a `wait` in it, or end it");
  if (!isRehearsing_ && ++runaways_ >= limits::kRunaways) {
    endRun(part, program_->componentOf(part).place,
           concat("the run ends after ", limits::kRunaways, " loops that never wait, the last in ",
                  program_->parts[part].path));
  }
  return {Outcome::Kind::Failed};
}

// One switch, however long: splitting it would put a call into every instruction. What is rare, and every failure, is
// left to rare_instructions.cpp, so that the loop's own variables stay in registers.
// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size)
Run::Outcome Run::execute(const Caller& caller, Index start, Index frameStart, std::int64_t budget) {
  Activity& activity = caller.activity;
  // In the order of Space. No instruction writes to a constant.
  std::array<Slot*, 4> bases{scratch_.stack.data() + frameStart, dataOf(activity, 0),
                             const_cast<Slot*>(program_->constants.data()), heap_.at(activity.payload)};
  Slot*& frame = bases[static_cast<std::size_t>(Space::Frame)];
  Slot*& message = bases[static_cast<std::size_t>(Space::Message)];
  const Operation* i = operations_ + start;
  const auto a = [&]() ARCHE_INLINE -> Slot& { return bases[static_cast<std::size_t>(i->aSpace)][i->a]; };
  const auto b = [&]() ARCHE_INLINE -> Slot& { return bases[static_cast<std::size_t>(i->bSpace)][i->b]; };
  const auto c = [&]() ARCHE_INLINE -> Slot& { return bases[static_cast<std::size_t>(i->cSpace)][i->c]; };
  const auto here = [&]() ARCHE_INLINE { return static_cast<Index>(i - operations_); };
  const auto frameOffset = [&]() ARCHE_INLINE { return static_cast<Index>(frame - scratch_.stack.data()); };

  std::int64_t fuel = budget;
  const auto leave = [&](const Outcome& outcome) ARCHE_INLINE {
    const auto burnt = static_cast<std::uint64_t>(budget - fuel);
    scratch_.fuelLeft = fuel;
    instantSteps_ -= static_cast<std::int64_t>(burnt / limits::kFuelPerStep);
    work_ += static_cast<std::int64_t>(burnt / limits::kEffectFuel);
    return outcome;
  };

  // Each case goes on to its own next operation, or leaves the switch for `executeRare`.
  for (double last = 0;;) {
    switch (i->code) {
#define ARCHE_NEXT(operation) \
  i = (operation);            \
  continue
#define ARCHE_FLOAT_CASE(code, value) \
  case code:                          \
    last = (value);                   \
    a() = floatSlot(last);            \
    ARCHE_NEXT(i + 1);
#define ARCHE_PRODUCT_CASE(code, factor, sign) \
  case code:                                   \
    last = (factor) * asFloat(c());            \
    a() = floatSlot(last);                     \
    ++i;                                       \
    last = asFloat(c()) sign last;             \
    a() = floatSlot(last);                     \
    ARCHE_NEXT(i + 1);
#define ARCHE_PURE_CASE(name)                                   \
  case codeOf(Op::name):                                        \
    if (compute(Op::name, a(), b(), c()) != Fault::None) break; \
    ARCHE_NEXT(i + 1);
      // clang-format off
      ARCHE_FLOAT_CASE(codeOf(Op::AddFloat), asFloat(b()) + asFloat(c()))
      ARCHE_FLOAT_CASE(codeOf(Op::SubtractFloat), asFloat(b()) - asFloat(c()))
      ARCHE_FLOAT_CASE(codeOf(Op::MultiplyFloat), asFloat(b()) * asFloat(c()))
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

      case codeOf(Op::Move):
        a() = b();
        ARCHE_NEXT(i + 1);
      // clang-format on
      case codeOf(Op::Copy):
        copySlots(&a(), &b(), i->n);
        last = 0;
        ARCHE_NEXT(i + 1);
      case codeOf(Op::CheckIndex):
        if (static_cast<std::uint64_t>(b()) >= i->n) break;
        ARCHE_NEXT(i + 1);
      case codeOf(Op::LoadAt):
        copySlots(&a(), &b() + c(), i->n);
        last = 0;
        ARCHE_NEXT(i + 1);
      case codeOf(Op::StoreAt):
        copySlots(&a() + c(), &b(), i->n);
        last = 0;
        ARCHE_NEXT(i + 1);
      case codeOf(Op::Long):
        if (python::computeLong(std::bit_cast<python::LongInstruction>(i->n), &a(), &b(), &c()) != Fault::None) break;
        last = 0;
        ARCHE_NEXT(i + 1);
      case codeOf(Op::Now):
        a() = now_;
        ARCHE_NEXT(i + 1);

      case codeOf(Op::Jump):
        ARCHE_NEXT(operations_ + i->n);
      case codeOf(Op::JumpIf):
        ARCHE_NEXT(b() != 0 ? operations_ + i->n : i + 1);
      case codeOf(Op::JumpUnless):
        ARCHE_NEXT(b() == 0 ? operations_ + i->n : i + 1);
      case codeOf(Op::JumpUnlessMessage): {
        const bool isIt = hasMessage(caller) && queue_[caller.job].message == i->plainC();
        ARCHE_NEXT(isIt ? i + 1 : operations_ + i->n);
      }
      case codeOf(Op::CountUp):
        if (++a() >= b()) {
          ARCHE_NEXT(i + 1);
        }
        [[fallthrough]];
      case codeOf(Op::Loop):
        if (--fuel < 0) return leave(failRunaway(activity.part, program_->codePlaces[here()]));
        ARCHE_NEXT(operations_ + i->n);
      case codeOf(Op::Call): {
        if (--fuel < 0) return leave(failRunaway(activity.part, program_->codePlaces[here()]));
        const Function& callee = program_->functions[i->n];
        const Index calleeStart = frameOffset() + i->a;
        if (calleeStart + callee.frameSize > limits::kStackSlots) break;
        reserveStack(scratch_.stack, calleeStart + callee.frameSize + 1);
        frame = scratch_.stack.data() + calleeStart;
        frame[-1] = wayBack(here() + 1, i->a);
        last = 0;
        ARCHE_NEXT(operations_ + callee.entry);
      }
      case codeOf(Op::Return): {
        const Slot way = frame[-1];
        if (way == kNoCaller) return leave({Outcome::Kind::Returned, kNone, frame[0]});
        frame -= distanceOf(way);
        ARCHE_NEXT(operations_ + nextOf(way));
      }
      case codeOf(Op::Script): {
        collectStringsIfDue();
        Outcome outcome = ScriptCall::run(*this, caller, program_->code[here()], frame, fuel);
        fuel = scratch_.fuelLeft;
        message = heap_.at(activity.payload);
        last = 0;
        if (outcome.kind == Outcome::Kind::Returned) {
          ARCHE_NEXT(i + 1);
        }
        // While its task lives, the body comes back to this instruction.
        const bool lives = a() != 0;
        if (outcome.kind != Outcome::Kind::Failed && (lives || !onlyReturnsFollow(operations_, i + 1, frame))) {
          outcome.body = suspend(activity.part, lives ? here() : here() + 1, frameOffset(), i->a + 1);
        }
        return leave(outcome);
      }

      case codeOf(Op::Wait): {
        const Time delay = b();
        if (delay < 0) break;
        return leave({Outcome::Kind::Waits, suspend(activity.part, here() + 1, frameOffset(), i->n), delay});
      }
      case codeOf(Op::Goto): {
        const bool isLast = onlyReturnsFollow(operations_, i + 1, frame);
        const Index body = isLast ? kNone : suspend(activity.part, here() + 1, frameOffset(), i->n);
        return leave({Outcome::Kind::Goes, body, i->plainC()});
      }
      case codeOf(Op::Send): {
        fuel -= limits::kEffectFuel;
        const PortDefinition& port = activity.component->ports[i->n];
        send(activity.firstPort + port.firstPort + static_cast<Index>(c()), port.sends[i->a], &b());
        message = heap_.at(activity.payload);
        last = 0;
        ARCHE_NEXT(i + 1);
      }
      case codeOf(Op::Reply):
      case codeOf(Op::Log):
      case codeOf(Op::Format):
        fuel -= limits::kEffectFuel;
        break;
      default:
        break;
#undef ARCHE_PURE_CASE
#undef ARCHE_PRODUCT_CASE
#undef ARCHE_FLOAT_CASE
#undef ARCHE_NEXT
    }
    if (!executeRare(caller, here(), frame)) return leave({Outcome::Kind::Failed});
    message = heap_.at(activity.payload);
    // No call keeps a float register, so a value that lived across one would be kept in memory throughout.
    last = 0;
    ++i;
  }
}

}  // namespace arche
