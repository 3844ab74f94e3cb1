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
  ~FmuProcess();

  // They may be used only between an answer and the next request.
  [[nodiscard]] FmuChannel::Header& header() const { return channel_.header(); }
  [[nodiscard]] Slot* values() const { return channel_.values(); }

  void request(FmuChannel::Request request);
  // `timeout` is of the wall clock.
  Answer await(Time timeout);

 private:
  FmuProcess(const std::string& channelPath, const std::string& name, std::span<const Slot> values,
             std::string_view texts);
  bool spin();
  [[nodiscard]] Answer failure(std::string_view what) const;

  FmuChannel channel_;
  ChildProcess process_;
  std::chrono::microseconds spin_{};  // for the request under way
  Index pause_ = 0;                   // how many requests go without spinning after a miss
  Index pauseLeft_ = 0;
};

}  // namespace arche
