// Compiles the waits for something other than time, for the action language and Python alike: `recv`, `call`, `select`,
// `wait until` and locks. Each begins a wait, awaits it, and takes what it came to.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/compile/code/actions.h"

namespace arche {

class Waiting {
 public:
  Waiting(Unit& unit, Emitter& emitter, Expressions& expressions, Actions& actions, ComponentInfo& component,
          Index function)
      : unit_(unit),
        emitter_(emitter),
        expressions_(expressions),
        actions_(actions),
        component_(component),
        function_(function) {}

  // One message at one port, or at any of an array.
  struct Arm {
    Index port = kNone;
    Value element;
    Index message = kNone;
  };
  Arm arm(const Expr& port, const Name& message);
  // Those that a `call` on the port may wait for: the named one, or with no name all that it receives.
  std::vector<Index> replies(const Actions::Outlet& outlet, const Name& name);
  // For no timeout, pass null.
  Value patience(const Expr* timeout);

  // What a wait came to.
  struct Taken {
    Value choice;  // the number of the arm, or the reply's among the messages; -1 after a timeout
    Operand payload = 0;
  };
  Taken receive(std::span<const Arm> arms, const Value& patience, const Span& span);
  Taken request(const Actions::Outlet& outlet, const Actions::Payload& payload, std::span<const Index> replies,
                const Value& patience, const Span& span);
  Value is(const Taken& taken, Slot choice, const Span& span);
  [[nodiscard]] Value messageOf(const Taken& taken, Index message) const;

  // `condition` emits the code of a bool. Gives whether that holds in the end.
  Value until(const Span& written, const std::function<Value()>& condition, const Value& patience, const Span& span);

  // Locks are held like a stack. A jump out of their blocks frees those past `count`, and leaves the stack as it is.
  void lock(const Expr& written);
  [[nodiscard]] std::size_t heldCount() const { return held_.size(); }
  void freeLocksPast(std::size_t count, const Span& span);
  void forgetLocksPast(std::size_t count) { held_.resize(count); }

 private:
  void requireReceived(Index port, Index message, const Span& span) const;
  Value listen(Awaitable awaited, const Value& element, const Value& wait, const Span& span);
  void await(const Value& wait, const Value& patience, const Span& span);
  Taken take(const Value& wait, Index payloadSlots, const Span& span);

  Unit& unit_;
  Emitter& emitter_;
  Expressions& expressions_;
  Actions& actions_;
  ComponentInfo& component_;
  Index function_;
  std::vector<Index> held_;
};

}  // namespace arche
