// One instance of an FMU, in a process of its own. It may crash or hang, so every wait for it has a deadline, and also
// watches for Ctrl-C and for its death. The process, and all that it has started, ends with this object.
#pragma once

#include "tools/fmi/import/channel.h"
#include "tools/fmi/import/unpacked_fmu.h"

namespace arche {

class FmuProcess {
 public:
  struct Answer {
    FmuChannel::Outcome outcome = FmuChannel::Outcome::Done;
    std::string message;
  };

  // `values` and `texts` are as for the channel. Throws a std::system_error.
  FmuProcess(const UnpackedFmu& fmu, const std::string& name, std::span<const Slot> values, std::string_view texts);
  FmuProcess(const FmuProcess&) = delete;
  FmuProcess& operator=(const FmuProcess&) = delete;
  ~FmuProcess() = default;

  // They may be used only between an answer and the next request.
  [[nodiscard]] FmuChannel::Header& header() const { return channel_.header(); }
  [[nodiscard]] Slot* values() const { return channel_.values(); }

  // Waiting busily pays only while it takes no core from anyone.
  void request(FmuChannel::Request request, bool maySpin);
  // `timeout` is of the wall clock.
  Answer await(Time timeout);

 private:
  FmuProcess(const std::string& channelPath, const std::string& name, std::span<const Slot> values, std::string_view texts);
  bool spin();
  [[nodiscard]] Answer failure(std::string_view what) const;

  FmuChannel channel_;
  ChildProcess process_;
  bool spins_ = false;
  Index misses_ = 0;         // spins in a row that got no answer
  Index requestsToSpin_ = 0;  // before it is tried again
};

}  // namespace arche
