// What a body of a part sees of a run, in any language. By itself this host lets a body read, compute and make strings,
// and nothing more. Bodies (bodies.h) adds the effects; Rehearsal (rehearsal.h) leaves them out.
#pragma once

#include <string_view>

#include "engine/run/executable.h"
#include "engine/run/storage.h"

namespace arche {

class ScriptTurn;

class BodyHost : public vm::Host {
 public:
  [[nodiscard]] const std::string& string(Slot number) const final { return storage_.values().string(number); }
  [[nodiscard]] Index message() const final;
  [[nodiscard]] Index portElement() const final;
  std::optional<std::string> reply(Index message, const Slot* values) override;
  Slot makeString(Index format, const Slot* values) final;
  vm::Outcome runScript(Index position, Slot* frame, std::int64_t& fuel) override;

 protected:
  BodyHost(const Executable& executable, RunState& state, Tracer& tracer, Storage& storage, vm::Stack& stack)
      : interpreter_(executable.interpreter),
        program_(executable.program),
        state_(state),
        tracer_(tracer),
        storage_(storage),
        stack_(stack) {}
  ~BodyHost() = default;

  // Says whose body is about to run, and on which data. `function` is kNone when the body goes on after a wait.
  void bind(PartState& part, TaskKind task, Slot* data, Index function) {
    part_ = &part;
    task_ = task;
    entered_ = function;
    partData = data;
    findPayload();
  }
  // The heap moves when it grows.
  void findPayload() { payload = state_.heap.at(part_->job.payload); }
  // The message of the body's job, or null. It lasts until an event is next created.
  [[nodiscard]] const event::Arrival* trigger() const;

  // Goes on with a suspended body, and releases its block.
  vm::Outcome resumeOn(vm::Stack& stack, Index body, std::int64_t& fuel);
  // What the bound function returned, unless it failed.
  [[nodiscard]] std::optional<Slot> resultOf(const vm::Outcome& outcome) const {
    return outcome.kind == vm::Outcome::Kind::Returned ? std::optional(stack_[vm::kFirstFrame]) : std::nullopt;
  }

  // Counts burnt fuel as work, so that a run can pause between costly bodies.
  virtual void charge(std::int64_t fuel);

  // The effects that only TypeScript has.
  virtual void logText(std::string_view /*text*/) {}
  virtual void wake(Slot /*activation*/) {}
  virtual void noteStrayCallback(Index /*part*/, Index /*place*/) {}
  virtual void countScriptTurn() {}
  virtual void countMemoryShortage() {}

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] RunState& state() const { return state_; }
  [[nodiscard]] Tracer& tracer() const { return tracer_; }
  [[nodiscard]] const vm::Interpreter& interpreter() const { return interpreter_; }
  [[nodiscard]] vm::Stack& stack() const { return stack_; }
  [[nodiscard]] const PartState& part() const { return *part_; }
  [[nodiscard]] bool isInScript() const { return script_ != nullptr; }

 private:
  // TypeScript asks for the same things as bytecode does, through another door.
  friend class ScriptTurn;

  void collectStringsIfDue();

  const vm::Interpreter& interpreter_;
  const Program& program_;
  RunState& state_;
  Tracer& tracer_;
  Storage& storage_;
  vm::Stack& stack_;

  PartState* part_ = nullptr;
  TaskKind task_ = TaskKind::Job;
  Index entered_ = kNone;
  ScriptTurn* script_ = nullptr;  // the innermost under way
};

}  // namespace arche
