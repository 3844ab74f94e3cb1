// A plant that speaks the protocol of docs/plants.md: one JSON object a line, each way. The lines pass through an
// interface, because the engine starts no process, and so that tests can feed it bytes.
#pragma once

#include <memory>
#include <string_view>

#include "engine/drive/core/plant.h"

namespace arche {

// The way to a plant and back. Its destructor ends the plant.
class LineChannel {
 public:
  LineChannel() = default;
  LineChannel(const LineChannel&) = delete;
  LineChannel& operator=(const LineChannel&) = delete;
  virtual ~LineChannel() = default;

  // Sends a line and gives the answer, which lasts until the next call. Throws a PlantFailure.
  virtual std::string_view ask(std::string_view line) = 0;
  // Sends the last line, which has no answer, and waits for the plant to stop. Only the first call does anything.
  virtual void close(std::string_view line) noexcept = 0;
  // What the plant has written since its last answer, without waiting for more. It lasts until the next call.
  virtual std::string_view unasked() { return {}; }
};

// The failure of a plant that wrote `text` when no request was waiting for it.
PlantFailure unaskedLine(std::string_view text);

// `bindings` is the JSON of the model's `plant` block for the start request, or empty.
std::unique_ptr<Plant> linePlant(const Program& program, std::unique_ptr<LineChannel> channel, std::string bindings);

}  // namespace arche
