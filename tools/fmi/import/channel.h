// The memory that archec shares with the process of one FMU. They take turns in it: a request, then its answer. Pipes
// would cost several times what a small FMU's step does.
#pragma once

#include <semaphore.h>

#include <array>
#include <chrono>
#include <span>
#include <string>
#include <string_view>

#include "engine/base/basics.h"

namespace arche {

class FmuChannel {
 public:
  enum class Request : std::uint8_t {
    Start,       // loads it, and sets the parameters and the start values that differ from its own
    Initialize,  // sets the inputs and gets the outputs, any number of times
    Ready,       // leaves initialization mode
    Step,
    Stop,
  };
  enum class Outcome : std::uint8_t { Done, AsksToEnd, Failed };

  struct Header {
    sem_t requested;
    sem_t answered;
    Request request;
    Outcome outcome;
    std::chrono::microseconds spin;  // how long each side waits busily before it sleeps
    double time;
    double step;
    double tolerance;
    std::size_t valueCount;
    std::array<char, 2000> message;  // what the FMU has logged, and why it failed
  };

  // Makes the file, which the other side then opens. `texts` are the string parameters, each ended by a zero byte. Both
  // throw a std::system_error.
  FmuChannel(const std::string& path, std::span<const Slot> values, std::string_view texts);
  explicit FmuChannel(const std::string& path);
  FmuChannel(const FmuChannel&) = delete;
  FmuChannel& operator=(const FmuChannel&) = delete;
  ~FmuChannel();

  [[nodiscard]] Header& header() const { return *static_cast<Header*>(memory_); }
  // As in the part's data: outputs, inputs and parameters.
  [[nodiscard]] Slot* values() const { return reinterpret_cast<Slot*>(&header() + 1); }
  [[nodiscard]] char* texts() const { return reinterpret_cast<char*>(values() + header().valueCount); }
  [[nodiscard]] std::string_view message() const;
  void setMessage(std::string_view text) const;

  // Each says whether the semaphore was taken in time. Waking from sleep takes far longer than a small FMU's step.
  static bool spinFor(sem_t& semaphore, std::chrono::microseconds patience);
  static bool sleepFor(sem_t& semaphore, std::chrono::milliseconds patience);

 private:
  void map(int file);

  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace arche
