// One turn of a TypeScript task: from its start or its resumption until it waits or ends. The prelude shares its
// JavaScript with the bodies, which could subvert it, so nothing that it asks for is trusted.
#pragma once

#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "engine/run/run.h"
#include "engine/script/protocol.h"

namespace arche {

class Run::ScriptCall final : public ScriptServices {
 public:
  // Carries out an Op::Script, and leaves the fuel in the run's scratch. A task that ends is cleared from the frame.
  static Outcome run(Run& run, const Caller& caller, const Instruction& instruction, Slot* frame, std::int64_t fuel);

  ScriptCall(const ScriptCall&) = delete;
  ScriptCall& operator=(const ScriptCall&) = delete;
  ~ScriptCall() override { run_.scratch_.script = outer_; }

  std::optional<ScriptValue> answer(const ScriptRequest& request) override;
  ScriptVerdict poll() override;

 private:
  // Why the task cannot go on. From then on it is given no answers, so nothing that it does can show.
  enum class Doom : std::uint8_t { None, Error, Runaway, OutOfMemory, AlreadyReported };
  // Thrown at a request that the prelude would never make.
  struct BadRequest {};

  ScriptCall(Run& run, const Caller& caller, const Instruction& instruction, Slot* frame, std::int64_t fuel);

  // call.cpp: the turn.
  Outcome takeTurn();
  [[nodiscard]] ScriptAction startAction() const;
  void doom(Doom why, std::string text = "");
  Outcome reportDoom();
  Outcome failForMemory();
  [[nodiscard]] Index placeOf(const std::string& trace) const;
  void release(Slot task, bool isInHost);

  // requests.cpp
  ScriptValue serve(ScriptAsk ask, const ScriptRequest& request);
  void noteStray(Index part, Index place);
  ScriptValue serveCall(ScriptAsk ask, const ScriptRequest& request);
  void endTurn(ScriptAsk ask, const ScriptRequest& request);
  ScriptValue accessVariable(const ScriptRequest& request, bool writes);
  double output(const ScriptRequest& request);
  double offerMessage();
  ScriptValue transmit(const ScriptRequest& request, bool replies);
  double runBytecode(const Signature& callee, Index body);
  [[nodiscard]] const Signature& signatureOf(double function) const;

  // values.cpp
  [[nodiscard]] const Type& scalarAt(Index type, Index slot) const;
  [[nodiscard]] ScriptValue toScript(const Type& type, Slot slot) const;
  Slot fromScript(const Type& type, const ScriptValue& value);
  // What was pushed, as values of these types side by side.
  std::vector<Slot> takePushed(std::span<const Index> types);
  void offer(std::span<const Index> types, const Slot* slots);
  static Index below(double number, std::size_t limit);
  static double numberIn(const ScriptValue& value);
  static const std::string& textIn(const ScriptValue& value);

  Run& run_;
  const Program& program_;
  const Caller& caller_;
  const Instruction& instruction_;
  Slot* frame_;
  std::int64_t fuel_;
  ScriptCall* outer_;
  Index depth_;
  ScriptHost* host_ = nullptr;
  Slot task_ = 0;

  std::vector<ScriptValue> pushed_;
  std::vector<ScriptValue> offered_;
  std::size_t taken_ = 0;

  std::optional<Outcome> outcome_;
  bool isOver_ = false;
  bool isInterrupted_ = false;
  Doom doom_ = Doom::None;
  std::string problem_;
  std::string trace_;
  std::exception_ptr ending_;  // it may not pass through the host's frames
};

}  // namespace arche
