// The instructions that are too rare or too slow to gain from a place in the interpreter's loop, and every way to fail.
// Compiled code comes here for them too.
#include <algorithm>
#include <cmath>

#include "engine/base/encoding.h"
#include "engine/base/limits.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "engine/program/values.h"
#include "engine/vm/actuator.h"
#include "engine/vm/arithmetic.h"
#include "engine/vm/interpreter.h"
#include "engine/vm/long_integers.h"

namespace arche::vm {

// NOLINTNEXTLINE(readability-function-cognitive-complexity): a table, with a few lines for each instruction
[[gnu::noinline]] std::optional<Outcome> Interpreter::perform(Host& host, Index position) const {
  Registers& registers = host.registers;
  const Instruction& i = program_.code[position];
  const auto at = [&](Operand place) -> Slot& { return registers.start(spaceOf(place))[offsetOf(place)]; };
  const auto fail = [&](std::string_view text) {
    host.fail(program_.codePlaces[position], text);
    return Outcome::Failed;
  };
  const auto suspend = [&](Outcome why, Time delay) {
    registers.stopBefore(position + 1, i.n);
    registers.delay = delay;
    return why;
  };

  if (code_[position].handler == kProbed) host.probe(position, asFloat(at(i.b)), asFloat(at(i.c)));
  if (hasEffect(i.op, effects::kBurnsFuel) && i.op != Op::Call) registers.fuel -= limits::kEffectFuel;
  switch (i.op) {
    // The loop sends these here only when they fail.
    case Op::CheckIndex:
      return fail(concat("the index ", at(i.b), " is out of range; it must be from 0 to ", i.n - 1));
    case Op::ListPlace:
      return fail(concat("the index ", at(i.c), " is out of range; the list holds ", counted(at(i.b), "element")));
    case Op::ListGrow:
      return fail(concat("the list is full, with ", counted(i.n, "element"),
                         "; test its len first, or declare it with more room"));
    case Op::ListShrink:
      return fail("the list is empty, so there is nothing to pop; test its len first");
    case Op::Call:
      return fail(concat("the recursion in ", program_.functions[i.n].name, " is too deep; give it a way to end"));
    case Op::Wait:
      return fail(concat("cannot wait a negative time: ", durationText(at(i.b))));
    case Op::Fail:
      return fail(program_.strings[i.n]);

    case Op::FailWith: {
      std::string text;
      ValuePrinter(program_, host.madeStrings()).appendFormatted(text, program_.formats[i.n], &at(i.b));
      return fail(text);
    }
    case Op::Await:
      if (at(i.c) < 0) return fail(concat("cannot wait a negative time: ", durationText(at(i.c))));
      if (const std::optional<Time> delay = host.await(at(i.b), at(i.c))) {
        registers.awaited = at(i.b);
        return suspend(Outcome::Waits, *delay);
      }
      break;
    case Op::Consume:
      if (at(i.b) < 0) return fail(concat("cannot consume a negative time: ", durationText(at(i.b))));
      if (const Time time = host.consume(at(i.b)); time != 0) return suspend(Outcome::Spends, time);
      break;
    case Op::Wcet:
      if (const Time time = host.wcet(i.c); time != 0) return suspend(Outcome::Spends, time);
      break;
    case Op::Observe:
      if (!std::isfinite(asFloat(at(i.b)))) return fail(concat("a statistic cannot take ", asFloat(at(i.b))));
      host.observe(i.n, asFloat(at(i.b)));
      break;
    case Op::Request:
      host.request(code_[position].n + static_cast<Index>(at(i.c)), &at(i.b));
      break;
    case Op::Listen:
      at(i.a) = host.listen(i.n, at(i.b), at(i.c));
      break;
    case Op::Retest: {
      const std::optional<bool> isOver = host.retest(at(i.b), at(i.c) != 0);
      at(i.a) = isOver.value_or(false) ? 1 : 0;
      if (!isOver) return Outcome::Failed;
      break;
    }
    case Op::Take:
      if (const std::optional<std::string> problem = host.take(at(i.b), {&at(i.a), i.n})) return fail(*problem);
      break;
    case Op::Unlock:
      host.unlock(i.n);
      break;
    case Op::Draw: {
      const auto distribution = static_cast<random::Distribution>(i.n);
      const std::optional<Slot> drawn = random::draw(distribution, at(i.b), at(i.c), at(shifted(i.c, 1)));
      if (!drawn) return fail(random::requirementOf(distribution));
      at(i.a) = *drawn;
      break;
    }
    case Op::Forget:
      host.forget(i.n);
      break;
    case Op::Figure:
      at(i.a) = host.figure(i.n, static_cast<Figure>(i.c));
      break;
    case Op::Clear:
      std::fill_n(&at(i.a), i.n, 0);
      break;
    case Op::Reply:
      if (const std::optional<std::string> problem = host.reply(i.n, &at(i.b)))
        return fail(concat(i.c != 0 ? "Error: " : "", *problem));
      break;
    case Op::Log:
      host.log(i.n, &at(i.b));
      break;
    case Op::Note:
      host.noteUnsimulated(i.n);
      break;
    case Op::Format:
      at(i.a) = host.makeString(i.n, &at(i.b));
      break;
    case Op::CompareStrings:
      at(i.a) = threeWay(host.string(at(i.b)).compare(host.string(at(i.c))), 0);
      break;
    case Op::StringLength:
      at(i.a) = static_cast<Slot>(countCharacters(host.string(at(i.b))));
      break;
    case Op::PortIndex:
      if (host.portElement() == kNone) return fail("`index` has no value here: no message triggered this body");
      at(i.a) = host.portElement();
      break;
    case Op::Uniform:
      at(i.a) = floatSlot(random::uniform(at(i.b)));
      break;
    case Op::Gauss:
      at(i.a) = floatSlot(random::gauss(at(i.b)));
      break;
    case Op::Output:
      at(i.a) = floatSlot(Drive::load(&at(i.b)).outputAt(host.now()));
      break;
    case Op::ReadNetwork:
      host.readNetwork();
      break;
    case Op::TouchNetwork:
      host.touchNetwork();
      break;
    case Op::AssignStates:
      host.assignStates({&at(i.b) + at(i.c), i.n});
      break;
    case Op::LookUp:
      at(i.a) = floatSlot(lookUp(program_.tables[i.n], asFloat(at(i.b)), asFloat(at(i.c))));
      break;
    default:
      if (const Fault fault = compute(i, &at(i.a), &at(i.b), &at(i.c)); fault != Fault::None) {
        return fail(describeFault(fault, at(i.b), at(i.c)));
      }
  }
  return std::nullopt;
}

}  // namespace arche::vm
