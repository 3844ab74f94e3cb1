// An actuator's response to one number: a first-order lag, solved exactly, then a gain and a limit.
#pragma once

#include <cstring>

#include "engine/base/maths.h"
#include "engine/program/drive_slots.h"
#include "engine/program/types.h"

namespace arche {

struct Drive {
  static constexpr Index kSlots = kDriveSlots;

  double command = 0;
  double start = 0;  // the filter's value when the command came
  Time since = 0;
  Time lag = 0;
  double gain = 1;
  Range limit;
  Slot isPreset = 0;  // 1 when a keyframe or a setting gave the first command, which a plant must then not choose

  static Drive load(const Slot* slots) {
    Drive drive;
    std::memcpy(static_cast<void*>(&drive), slots, sizeof drive);
    return drive;
  }
  void store(Slot* slots) const { std::memcpy(slots, this, sizeof *this); }

  // It wraps, since a damaged Program may hold anything in `since`.
  [[nodiscard]] double nanosecondsTo(Time time) const {
    return static_cast<double>(static_cast<Time>(static_cast<std::uint64_t>(time) - static_cast<std::uint64_t>(since)));
  }
  [[nodiscard]] double filterAfter(double nanoseconds) const {
    if (lag == 0 || start == command) return command;
    return start - (command - start) * maths::expm1(-nanoseconds / static_cast<double>(lag));
  }
  [[nodiscard]] double outputAfter(double nanoseconds) const { return limit.clamp(gain * filterAfter(nanoseconds)); }
  [[nodiscard]] double outputAt(Time time) const { return outputAfter(nanosecondsTo(time)); }
  [[nodiscard]] double target() const { return limit.clamp(gain * command); }

  void follow(double newCommand, Time time) {
    start = filterAfter(nanosecondsTo(time));
    command = newCommand;
    since = time;
  }
};

static_assert(sizeof(Drive) == Drive::kSlots * sizeof(Slot));

}  // namespace arche
