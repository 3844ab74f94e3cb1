// What a body of a part sees of a run, in any language. By itself this host lets a body read, compute and make strings,
// and nothing more. Bodies (bodies.h) adds the effects; Rehearsal (rehearsal.h) leaves them out.
#pragma once

#include <string_view>

#include "engine/base/limits.h"
#include "engine/run/executable.h"
#include "engine/run/storage.h"

namespace arche {

class ScriptTurn;
class Waits;

class BodyHost : public vm::Host {
 public:
  [[nodiscard]] const std::string& string(Slot number) const final { return storage_.values().string(number); }
  [[nodiscard]] std::span<const MadeString> madeStrings() const final { return state_.strings.made(); }
  [[nodiscard]] Slot figure(Index statistic, Figure figure) const final {
    return state_.tallyOf(part_->index, statistic).read(figure, now());
  }
  [[nodiscard]] Index message() const final;
  [[nodiscard]] Index portElement() const final;
  std::optional<std::string> reply(Index message, const Slot* values) override;
  Slot makeString(Index format, const Slot* values) final;
  vm::Outcome runScript(Index position) override;

 protected:
  BodyHost(const Executable& executable, const vm::Interpreter& interpreter, RunState& state, Tracer& tracer,
           Storage& storage)
      : interpreter_(interpreter),
        program_(executable.program),
        sharedVariables_(executable.sharedVariables),
        state_(state),
        tracer_(tracer),
        storage_(storage) {}
  ~BodyHost() = default;

  void useStack(vm::Stack& stack) { interpreter_.attach(*this, stack, program_.largestFrame); }
  // Says whose body is about to run, and on which data, and gives it full fuel. `function` is kNone when the body goes
  // on after a wait.
  void bind(PartState& part, TaskKind task, Slot* data, Index function) {
    part_ = &part;
    task_ = task;
    entered_ = function;
    registers.start(Space::Part) = data;
    registers.fuel = limits::kBodyFuel;
    findPayload();
  }
  void setEntered(Index function) { entered_ = function; }
  // The heap moves when it grows.
  void findPayload() { registers.start(Space::Message) = state_.heap.at(part_->job.payload); }
  // The message of the body's job, or null. It lasts until an event is next created.
  [[nodiscard]] const event::Arrival* trigger() const;

  // Goes on with a suspended body, and releases its block.
  vm::Outcome resumeSuspended(Index body);
  // Releases one that will never go on, with any TypeScript that it is in. It may be kNone.
  void discard(Index body);
  // What the bound function returned, unless it failed.
  [[nodiscard]] std::optional<Slot> resultOf(vm::Outcome outcome) const {
    return outcome == vm::Outcome::Returned ? std::optional((*registers.stack)[vm::kFirstFrame]) : std::nullopt;
  }

  // Counts burnt fuel as work, so that a run can pause between costly bodies.
  virtual void charge(std::int64_t fuel);

  // The effects that only TypeScript has.
  virtual void logText(std::string_view /*text*/) {}
  virtual void wake(Slot /*activation*/) {}
  virtual void noteStrayCallback(Index /*part*/, Index /*place*/) {}
  virtual void countScriptTurn() {}
  virtual void countMemoryShortage() {}
  // Null in a host that has no effects.
  virtual Waits* waits() { return nullptr; }
  // The condition that TypeScript is only to test, or 0.
  [[nodiscard]] virtual Slot rehearsedWait() const { return 0; }

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] RunState& state() const { return state_; }
  [[nodiscard]] Tracer& tracer() const { return tracer_; }
  [[nodiscard]] const vm::Interpreter& interpreter() const { return interpreter_; }
  [[nodiscard]] const PartState& part() const { return *part_; }
  PartState& part() { return *part_; }
  [[nodiscard]] TaskKind task() const { return task_; }
  [[nodiscard]] Waiter waiter() const;
  [[nodiscard]] bool isInScript() const { return script_ != nullptr; }
  [[nodiscard]] bool isInGuard() const { return entered_ != kNone && program_.functions[entered_].answersAtOnce; }
  // JavaScript cannot pause in a call that it does not await. A wcet in there is owed, and spent when it next can be.
  [[nodiscard]] bool isUnawaited() const { return isUnawaited_; }
  void owe(Time time) { owed_ = later(owed_, time); }

 private:
  // TypeScript asks for the same things as bytecode does, through another door.
  friend class ScriptTurn;

  void collectStringsIfDue();

  const vm::Interpreter& interpreter_;
  const Program& program_;
  const std::vector<std::vector<Index>>& sharedVariables_;
  RunState& state_;
  Tracer& tracer_;
  Storage& storage_;

  PartState* part_ = nullptr;
  TaskKind task_ = TaskKind::Job;
  Index entered_ = kNone;
  ScriptTurn* script_ = nullptr;  // the innermost under way
  bool isUnawaited_ = false;
  Time owed_ = 0;
};

}  // namespace arche
