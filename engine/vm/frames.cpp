// A body's stack, and the passing of control between the interpreter's loop and compiled code.
#include <algorithm>
#include <utility>

#include "engine/base/limits.h"
#include "engine/vm/codegen/back_end.h"
#include "engine/vm/codegen/body_compiler.h"
#include "engine/vm/interpreter.h"

namespace arche::vm {

void HotSpot::prepare(Compilation compilation) {
  const Index visits = compilation == Compilation::AtOnce ? 0 : codegen::backEndTraits().visitsUntilHot;
  visitsLeft_.store(compilation == Compilation::Never ? kNone : visits, std::memory_order_relaxed);
}

void Registers::use(Stack& slots) {
  stack = &slots;
  stackEnd = slots.data() + std::min<std::size_t>(slots.size(), limits::kStackSlots);
}

[[gnu::noinline]] void Registers::growStack(std::size_t slots) {
  stack->resize(std::max(slots, 2 * stack->size()));
  use(*stack);
}

[[gnu::noinline]] Slot Registers::holdException() {
  thrown = std::current_exception();
  return Exit(Exit::Reason::Throws).bits;
}

Interpreter::Interpreter(const Program& program, Probing probing)
    : program_(program),
      code_(decode(program, probing)),
      spots_(code_.size()),
      compiler_(std::make_unique<codegen::BodyCompiler>(program, code_, spots_)) {
  entries_.reserve(program.functions.size());
  for (const Function& function : program.functions) entries_.push_back(function.entry);
  if (probing == Probing::On) return;
  for (HotSpot& spot : spots_) spot.prepare(program.compilation);
}

Interpreter::~Interpreter() = default;

void Interpreter::attach(Host& host, Stack& stack, Index frameSize) const {
  Registers& registers = host.registers;
  registers.use(stack);
  registers.reserve(kFirstFrame + frameSize + 1);
  stack[0] = kNoCaller;
  registers.interpreter = this;
  // No instruction writes to a constant.
  registers.start(Space::Constant) = const_cast<Slot*>(program_.constants.data());
}

Exit Interpreter::enterUncompiled(Host& host, Index position) const {
  const Routine routine = spots_[position].visit() ? compiler_->compile(position) : nullptr;
  return routine != nullptr ? run(host, routine) : interpret(host, position);
}

Outcome Interpreter::follow(Host& host, Exit exit) const {
  Registers& registers = host.registers;
  Slot*& frame = registers.start(Space::Frame);
  for (;;) {
    const Index position = exit.number();
    switch (exit.reason()) {
      case Exit::Reason::Stops:
        return static_cast<Outcome>(exit.number());
      case Exit::Reason::Waits:
        return waitAt(registers, position);
      case Exit::Reason::Returns: {
        const Slot way = frame[-1];
        if (way == kNoCaller) return Outcome::Returned;
        frame -= distanceOf(way);
        exit = enter(host, nextOf(way));
        break;
      }
      case Exit::Reason::Arrives:
        exit = enter(host, position);
        break;
      case Exit::Reason::NeedsRoom: {
        // Near the limit, only the interpreter can tell which call is one too many.
        const Index start = registers.frameOffset();
        const auto end = static_cast<std::size_t>(start + registers.roomWanted);
        if (end <= limits::kStackSlots) registers.reserve(end);
        frame = registers.stack->data() + start;
        exit = end <= limits::kStackSlots ? enter(host, position) : interpret(host, position);
        break;
      }
      case Exit::Reason::RunsAway:
        host.failAsRunaway(program_.codePlaces[position]);
        return Outcome::Failed;
      case Exit::Reason::Throws:
        std::rethrow_exception(std::exchange(registers.thrown, nullptr));
      default:
        exit = interpret(host, position);
    }
  }
}

}  // namespace arche::vm
