// The bytecode interpreter. A body runs on a shared stack; when it waits, its frames are copied to the heap. Frames
// link to each other by distance and code position, so they run on unchanged wherever they are copied back to.
#include <algorithm>
#include <array>

#include "engine/program/arithmetic.h"
#include "engine/program/drive.h"
#include "engine/program/encoding.h"
#include "engine/program/limits.h"
#include "engine/program/random.h"
#include "engine/program/text.h"
#include "engine/run/run.h"
#include "engine/run/script/call.h"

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
bool onlyReturnsFollow(const Instruction* code, const Instruction* next, const Slot* frame) {
  while (next->op == Op::Return) {
    const Slot way = frame[-1];
    if (way == kNoCaller) return true;
    next = code + nextOf(way);
    frame -= distanceOf(way);
  }
  return false;
}

void reserveStack(std::vector<Slot>& stack, std::size_t slots) {
  if (stack.size() < slots) stack.resize(std::max(slots, 2 * stack.size()));
}

}  // namespace

Run::Outcome Run::call(const Caller& caller, Index function) {
  scratch_.entered = function;
  return callWith(caller, function, limits::kBodyFuel);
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

Run::Outcome Run::fail(Index part, const Instruction* at, std::string_view text) {
  report(TraceKind::Error, part, program_->codePlaces[static_cast<Index>(at - program_->code.data())], text);
  return {Outcome::Kind::Failed};
}

Run::Outcome Run::failRunaway(Index part, Index place) {
  report(TraceKind::Error, part, place, "this loop never waits, so time cannot pass; put a `wait` in it, or end it");
  if (!isRehearsing_ && ++runaways_ >= limits::kRunaways) {
    endRun(part, program_->componentOf(part).place,
           concat("the run ends after ", limits::kRunaways, " loops that never wait, the last in ",
                  program_->parts[part].path));
  }
  return {Outcome::Kind::Failed};
}

// One switch, however long: splitting it would put a call into every instruction.
// NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size)
Run::Outcome Run::execute(const Caller& caller, Index start, Index frameStart, std::int64_t budget) {
  const Program& program = *program_;
  const Instruction* const code = program.code.data();
  const Index part = caller.activity.part;
  const bool hasMessage = caller.job != kNone && queue_[caller.job].isMessage();
  const Index payload = hasMessage ? queue_[caller.job].detail : 0;

  // In the order of Space. No instruction writes to a constant.
  std::array<Slot*, 4> bases{scratch_.stack.data() + frameStart, dataOf(caller.activity, 0),
                             const_cast<Slot*>(program.constants.data()), heap_.at(payload)};
  Slot*& frame = bases[static_cast<std::size_t>(Space::Frame)];
  Slot*& message = bases[static_cast<std::size_t>(Space::Message)];
  const auto at = [&bases](Operand place) -> Slot& { return bases[place & 3U][offsetOf(place)]; };
  const auto frameOffset = [&] { return static_cast<Index>(frame - scratch_.stack.data()); };

  std::int64_t fuel = budget;
  const auto leave = [&](const Outcome& outcome) {
    const std::int64_t burnt = budget - fuel;
    scratch_.fuelLeft = fuel;
    instantSteps_ -= burnt / limits::kFuelPerStep;
    work_ += burnt / limits::kEffectFuel;
    return outcome;
  };

  for (const Instruction* next = code + start;;) {
    const Instruction& i = *next++;
    switch (i.op) {
#define ARCHE_PURE_CASE(name)                                                                   \
  case Op::name:                                                                                \
    if (const Fault fault = compute(Op::name, at(i.a), at(i.b), at(i.c)); fault != Fault::None) \
      return leave(fail(part, &i, describeFault(fault, at(i.b), at(i.c))));                     \
    break;
      ARCHE_PURE_OPS(ARCHE_PURE_CASE)
#undef ARCHE_PURE_CASE

      case Op::Move:
        at(i.a) = at(i.b);
        break;
      case Op::Copy:
        copySlots(&at(i.a), &at(i.b), i.n);
        break;
      case Op::Clear:
        std::fill_n(&at(i.a), i.n, 0);
        break;
      case Op::CheckIndex:
        if (static_cast<std::uint64_t>(at(i.b)) < i.n) break;
        return leave(fail(part, &i, concat("the index ", at(i.b), " is out of range; it must be from 0 to ", i.n - 1)));
      case Op::LoadAt:
        copySlots(&at(i.a), &at(i.b) + at(i.c), i.n);
        break;
      case Op::StoreAt:
        copySlots(&at(i.a) + at(i.c), &at(i.b), i.n);
        break;

      case Op::Jump:
        next = code + i.n;
        break;
      case Op::JumpIf:
        if (at(i.b) != 0) next = code + i.n;
        break;
      case Op::JumpUnless:
        if (at(i.b) == 0) next = code + i.n;
        break;
      case Op::JumpUnlessMessage:
        if (!hasMessage || queue_[caller.job].message != i.c) next = code + i.n;
        break;
      case Op::CountUp:
        if (++at(i.a) >= at(i.b)) break;
        [[fallthrough]];
      case Op::Loop:
        if (--fuel < 0) return leave(failRunaway(part, program.codePlaces[&i - code]));
        next = code + i.n;
        break;
      case Op::Call: {
        if (--fuel < 0) return leave(failRunaway(part, program.codePlaces[&i - code]));
        const Function& callee = program.functions[i.n];
        const Index calleeStart = frameOffset() + offsetOf(i.a);
        if (calleeStart + callee.frameSize > limits::kStackSlots) {
          return leave(fail(part, &i, concat("the recursion in ", callee.name, " is too deep; give it a way to end")));
        }
        reserveStack(scratch_.stack, calleeStart + callee.frameSize + 1);
        frame = scratch_.stack.data() + calleeStart;
        frame[-1] = wayBack(static_cast<Index>(next - code), offsetOf(i.a));
        next = code + callee.entry;
        break;
      }
      case Op::Return: {
        const Slot way = frame[-1];
        if (way == kNoCaller) return leave({Outcome::Kind::Returned, kNone, frame[0]});
        next = code + nextOf(way);
        frame -= distanceOf(way);
        break;
      }
      case Op::Script: {
        Outcome outcome = ScriptCall::run(*this, caller, i, frame, fuel);
        fuel = scratch_.fuelLeft;
        message = heap_.at(payload);
        if (outcome.kind == Outcome::Kind::Returned) break;
        // While its task lives, the body comes back to this instruction.
        const bool lives = at(i.a) != 0;
        if (outcome.kind != Outcome::Kind::Failed && (lives || !onlyReturnsFollow(code, next, frame))) {
          outcome.body = suspend(part, static_cast<Index>((lives ? &i : next) - code), frameOffset(), offsetOf(i.a) + 1);
        }
        return leave(outcome);
      }
      case Op::Fail:
        return leave(fail(part, &i, program.strings[i.n]));

      case Op::Wait:
        if (at(i.b) < 0) return leave(fail(part, &i, concat("cannot wait a negative time: ", durationText(at(i.b)))));
        {
          const Time delay = at(i.b);
          return leave(
              {Outcome::Kind::Waits, suspend(part, static_cast<Index>(next - code), frameOffset(), i.n), delay});
        }
      case Op::Goto:
        if (onlyReturnsFollow(code, next, frame)) return leave({Outcome::Kind::Goes, kNone, i.c});
        return leave({Outcome::Kind::Goes, suspend(part, static_cast<Index>(next - code), frameOffset(), i.n), i.c});
      case Op::Send: {
        fuel -= limits::kEffectFuel;
        const PortDefinition& port = caller.activity.component->ports[i.n];
        send(program.parts[part].firstPort + port.firstPort + static_cast<Index>(at(i.c)), port.sends[i.a], &at(i.b));
        message = heap_.at(payload);
        break;
      }
      case Op::Reply:
        fuel -= limits::kEffectFuel;
        if (std::string problem; !reply(caller, i.n, &at(i.b), problem)) return leave(fail(part, &i, problem));
        message = heap_.at(payload);
        break;
      case Op::Log:
        fuel -= limits::kEffectFuel;
        if (tracing_)
          sink_->write({now_, TraceKind::Log, part, kNone, kNone, i.n, 0, {&at(i.b), program.formats[i.n].size}, {}});
        break;
      case Op::Note:
        noteOnce(part, i.n);
        break;

      case Op::Format: {
        fuel -= limits::kEffectFuel;
        std::string text;
        values().appendFormatted(text, program.formats[i.n], &at(i.b));
        at(i.a) = intern(part, text);
        break;
      }
      case Op::CompareStrings:
        at(i.a) = threeWay(values().string(at(i.b)).compare(values().string(at(i.c))), 0);
        break;
      case Op::StringLength:
        at(i.a) = static_cast<Slot>(countCharacters(values().string(at(i.b))));
        break;
      case Op::Now:
        at(i.a) = now_;
        break;
      case Op::PortIndex:
        if (!hasMessage) return leave(fail(part, &i, "`index` has no value here: no message triggered this body"));
        at(i.a) = program.ports[caller.activity.port].element;
        break;
      case Op::Uniform:
        at(i.a) = floatSlot(random::uniform(at(i.b)));
        break;
      case Op::Gauss:
        at(i.a) = floatSlot(random::gauss(at(i.b)));
        break;
      case Op::Output:
        at(i.a) = floatSlot(Drive::load(&at(i.b)).outputAt(now_));
        break;
      case Op::ReadNetwork:
        readNetwork();
        break;
      case Op::TouchNetwork:
        touchNetwork();
        break;
    }
  }
}

}  // namespace arche
