// One turn of a TypeScript activation: from its start or its resumption until it waits or ends. Its requests are served
// by the same host as bytecode's. The prelude shares its JavaScript with the bodies, which could subvert it, so nothing
// that it asks for is trusted.
#pragma once

#include <array>
#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "engine/run/body_host.h"
#include "engine/script/protocol.h"

namespace arche {

class ScriptTurn final : public ScriptServices {
 public:
  // Carries out the Op::Script at `position`. An activation that ends is cleared from the frame.
  static vm::Outcome take(BodyHost& body, Index position);

  // Ends a suspended activation. None of its code runs.
  static void drop(BodyHost& body, Slot activation);

  ScriptTurn(const ScriptTurn&) = delete;
  ScriptTurn& operator=(const ScriptTurn&) = delete;
  ~ScriptTurn() override { body_.script_ = outer_; }

  [[nodiscard]] Slot activation() const { return activation_; }
  std::optional<ScriptValue> answer(const ScriptRequest& request) override;
  ScriptVerdict poll() override;

 private:
  // Why the activation cannot go on. From then on it is given no answers, so nothing that it does can show.
  enum class Failure : std::uint8_t { None, Error, Runaway, OutOfMemory, AlreadyReported };
  // Thrown at a request that the prelude would never make.
  struct BadRequest {};

  ScriptTurn(BodyHost& body, Index position);

  // turn.cpp: the turn.
  vm::Outcome run();
  [[nodiscard]] ScriptAction startAction() const;
  void fail(Failure why, std::string text = "");
  vm::Outcome reportFailure();
  vm::Outcome failForMemory();
  [[nodiscard]] Index placeOf(const std::string& trace) const;
  static void release(BodyHost& body, ScriptHost& host, Slot activation, bool isInHost);

  // requests.cpp
  ScriptValue serve(ScriptAsk ask, const ScriptRequest& request);
  ScriptValue serveCall(ScriptAsk ask, const ScriptRequest& request);
  ScriptValue serveTime(ScriptAsk ask, const ScriptRequest& request);
  void endTurn(ScriptAsk ask, const ScriptRequest& request);
  Slot& stream();
  ScriptValue accessVariable(const ScriptRequest& request, bool writes);
  double output(const ScriptRequest& request);
  double offerMessage();
  ScriptValue transmit(const ScriptRequest& request, ScriptAsk ask);
  void store(const ScriptRequest& request);
  ScriptValue draw(const ScriptRequest& request);
  ScriptValue serveStatistic(ScriptAsk ask, const ScriptRequest& request);
  double runBytecode(const Signature& callee, Index suspended);
  [[nodiscard]] const Signature& signatureOf(double function) const;

  // waits.cpp
  ScriptValue serveWait(ScriptAsk ask, const ScriptRequest& request);
  double listen(Waits& waits, const ScriptRequest& request);
  double endWait(Waits& waits, Slot number);
  void dropWaits();
  vm::Outcome testCondition();

  // numbers.cpp
  void shareNumbers();
  void takeNumbersBack();

  // values.cpp
  [[nodiscard]] const Type& scalarAt(Index type, Index slot) const;
  [[nodiscard]] ScriptValue toScript(const Type& type, Slot slot) const;
  Slot fromScript(const Type& type, const ScriptValue& value);
  // What was pushed, as values of these types side by side.
  std::vector<Slot> takePushed(std::span<const Index> types);
  void offer(std::span<const Index> types, const Slot* slots);
  void takePushed(const Type& type, Slot* slots);
  void offer(const Type& type, const Slot* slots);
  ScriptValue takeLastPushed();
  static Index below(double number, std::size_t limit);
  static double numberIn(const ScriptValue& value);
  static const std::string& textIn(const ScriptValue& value);

  BodyHost& body_;
  const Program& program_;
  PartState& part_;
  ScriptState& scripts_;
  Index position_;
  const Instruction& instruction_;
  Slot* frame_;
  std::int64_t& fuel_;
  ScriptTurn* outer_;
  Index depth_;
  ScriptHost* host_ = nullptr;
  Slot activation_ = 0;

  std::span<const Index> sharedVariables_;
  std::array<double, ScriptHost::kSharedNumbers> shared_;  // as they were put in
  bool isSharing_ = false;

  std::vector<ScriptValue> pushed_;
  std::vector<ScriptValue> offered_;
  std::size_t taken_ = 0;

  std::optional<vm::Outcome> outcome_;
  bool isOver_ = false;
  bool isInterrupted_ = false;
  Failure failure_ = Failure::None;
  std::string problem_;
  std::string trace_;
  std::exception_ptr ending_;  // it may not pass through the host's frames
};

}  // namespace arche
