// The instructions that are too rare or too slow to gain from a place in the VM's loop, and every way to fail.
#include <algorithm>
#include <array>

#include "engine/base/encoding.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/run/run.h"
#include "engine/vm/actuator.h"
#include "engine/vm/arithmetic.h"
#include "engine/vm/long_integers.h"

namespace arche {

// False when the instruction has failed, and an `error` is written.
[[gnu::noinline]] bool Run::executeRare(const Caller& caller, Index position, Slot* frame) {
  const Program& program = *program_;
  const Instruction& i = program.code[position];
  const Index part = caller.activity.part;
  const std::array<Slot*, 4> bases{frame, dataOf(caller.activity, 0), const_cast<Slot*>(program.constants.data()),
                                   heap_.at(caller.activity.payload)};
  const auto at = [&bases](Operand place) -> Slot& {
    return bases[static_cast<std::size_t>(spaceOf(place))][offsetOf(place)];
  };
  const auto fail = [&](std::string_view text) {
    report(TraceKind::Error, part, program.codePlaces[position], text);
    return false;
  };

  switch (i.op) {
    case Op::CheckIndex:
      return fail(concat("the index ", at(i.b), " is out of range; it must be from 0 to ", i.n - 1));
    case Op::Call:
      return fail(concat("the recursion in ", program.functions[i.n].name, " is too deep; give it a way to end"));
    case Op::Wait:
      return fail(concat("cannot wait a negative time: ", durationText(at(i.b))));
    case Op::Fail:
      return fail(program.strings[i.n]);

    case Op::Clear:
      std::fill_n(&at(i.a), i.n, 0);
      break;
    case Op::Reply:
      if (std::string problem; !reply(caller, i.n, &at(i.b), problem)) return fail(problem);
      break;
    case Op::Log:
      if (!traces()) break;
      sink_->write({now_, TraceKind::Log, part, kNone, kNone, i.n, 0, {&at(i.b), program.formats[i.n].size}, {}});
      break;
    case Op::Note:
      noteOnce(part, i.n);
      break;
    case Op::Format: {
      collectStringsIfDue();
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
    case Op::PortIndex:
      if (!hasMessage(caller)) return fail("`index` has no value here: no message triggered this body");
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
    default:
      if (const Fault fault = compute(i, &at(i.a), &at(i.b), &at(i.c)); fault != Fault::None) {
        return fail(describeFault(fault, at(i.b), at(i.c)));
      }
  }
  return true;
}

}  // namespace arche
