// Builds one function's bytecode, and keeps track of where the values of its expressions are.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/compile/unit.h"
#include "engine/vm/arithmetic.h"

namespace arche {

// A number in the frame that an instruction has checked. The verifier forgets that at a loop, so it may need checking
// anew.
struct CheckedIndex {
  Operand at = 0;
  Index end = 0;  // it is below this
  Index loopsBefore = 0;
};

struct Value {
  Index type = kNone;  // kNone: a call that gives nothing
  bool isConstant = false;
  std::vector<Slot> slots;  // a constant's
  Operand at = 0;
  std::optional<CheckedIndex> offset;  // slots to add to `at`, known only at run time
  // Why it cannot be stored to; empty when it can.
  std::string_view readOnly = "this is a computed value";
  bool feedsNetwork = false;
  bool isState = false;        // a quantity that a store sets anew
  bool isWhole = false;        // a float from `round`, `floor` or `ceil`, which may serve as an index
  bool isNatural = false;      // an int64 that is known not to be negative
  Index producer = kNone;      // the instruction that alone wrote this temporary
  const Expr* slip = nullptr;  // see slips.h

  static Value constant(Index type, std::vector<Slot> slots) { return {type, true, std::move(slots)}; }
  static Value scalar(Index type, Slot slot) { return {type, true, {slot}}; }
  static Value real(double number) { return scalar(kFloat64, floatSlot(number)); }
  static Value located(Index type, Operand at) { return {.type = type, .at = at}; }
};

class Emitter {
 public:
  // With `onlyConstants`, an expression that would need any code is an error.
  Emitter(Unit& unit, Index reservedSlots, bool onlyConstants = false)
      : unit_(unit), top_(reservedSlots), frameSize_(reservedSlots), onlyConstants_(onlyConstants) {}

  // Frame slots are handed out like a stack.
  Operand reserve(Index slots, const Span& span);
  Value temporary(Index type, const Span& span) { return Value::located(type, reserve(unit_.type(type).size, span)); }
  [[nodiscard]] Index top() const { return top_; }
  void releaseTo(Index top) { top_ = top; }
  // How many of a list's first slots are cleared to make it a new, empty one.
  [[nodiscard]] Index slotsToEmpty(const Value& list) const;

  Index emit(const Instruction& instruction, const Span& span);
  [[nodiscard]] Index here() const { return sizeOf(code_); }
  // Makes a forward jump land here.
  void land(Index jump) { code_[jump].n = here(); }
  Instruction& instructionAt(Index position) { return code_[position]; }
  // Gives the place for the loop's turn to jump back to.
  Index beginLoop() {
    ++loops_;
    return here();
  }
  [[nodiscard]] CheckedIndex checked(Operand at, Index end) const { return {at, end, loops_}; }
  // Where it is, for an instruction that comes next.
  Operand use(const CheckedIndex& index, const Span& span);
  // An int64 that is below `length`, or a run-time error.
  Value checkIndex(const Value& index, Index length, const Span& span);
  // Forgets the code from `position` on.
  void rewind(Index position);

  // Applies a pure instruction, at once when its operands are constant.
  Value apply(Op op, Index resultType, const Value& left, const Value& right, const Span& span);
  Value apply(Op op, Index resultType, const Value& value, const Span& span) {
    return apply(op, resultType, value, Value::scalar(kInt64, 0), span);
  }
  // For a fault in folding two constants. In a body it belongs to the run, since the code may never be reached.
  void refuseIfConstant(Fault fault, const Value& left, const Value& right, const Span& span) const;
  // Any other instruction that writes its result to its `a`.
  Value produce(Instruction instruction, Index resultType, const Span& span);

  // Where the value can be read from, loading it first if need be.
  Operand read(const Value& value, const Span& span);
  // The two have one type.
  void store(const Value& place, const Value& value, const Span& span);
  // A copy that later code cannot change.
  Value pinned(const Value& value, const Span& span);

  // These give the jump, for `land`.
  Index jumpIf(const Value& condition, const Span& span) {
    return emit({.op = Op::JumpIf, .b = read(condition, span)}, span);
  }
  Index jumpUnless(const Value& condition, const Span& span) {
    return emit({.op = Op::JumpUnless, .b = read(condition, span)}, span);
  }
  void landAll(const std::vector<Index>& jumps);
  // A place of its own that starts with the value, and may be stored to.
  Value variable(Value first, const Span& span);

  // A run-time error unless the condition holds, with the values between the pieces of its text.
  void failUnless(const Value& condition, std::vector<std::string> pieces, const std::vector<Value>& values,
                  const Span& span);
  // `format` has its pieces and its types.
  void fail(Format format, const std::vector<Value>& values, const Span& span);

  // Appends the code to the Program, as the body of `function`.
  void finish(Index function, const Span& span);

 private:
  Unit& unit_;
  std::vector<Instruction> code_;
  std::vector<Span> spans_;
  Index top_;
  Index frameSize_;
  bool onlyConstants_;
  Index loops_ = 0;
};

// The field or the element of `whole` that starts `offset` slots into it.
Value partOf(const Unit& unit, const Value& whole, Index type, Index offset);

// Adds a function with no code yet to the Program.
Index declareFunction(Unit& unit, std::string name, Index result = kNone, std::vector<Field> parameters = {});

}  // namespace arche
