// What chance did to a run's links and fault blocks, as a list. A run that is given one draws none of these itself, so
// leaving one out changes no other. That is what lets a failing run be shrunk.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// What a link does with one message.
struct LinkOutcome {
  int copies = 1;                // 0 when it is lost
  std::array<Time, 2> jitter{};  // of each copy
};

struct Mishap {
  enum class Kind : std::uint8_t { Loss, Duplicate, Jitter, FaultBlock };

  Kind kind = Kind::Loss;
  Index row = kNone;       // the link, or the fault block
  std::int64_t count = 0;  // which of the link's messages it befalls, from 1
  Index choice = 0;        // the copy that is delayed, or which of its targets the block draws
  Time time = 0;           // a link's is only for the reader
  Time jitter = 0;

  [[nodiscard]] auto key() const { return std::tuple(kind == Kind::FaultBlock, row, count); }
};

// What a file of inputs takes the place of. Each includes those before it.
enum class Replaces : std::uint8_t {
  Nothing,
  Chance,
  Faults,   // that a test case gives
  Actions,  // all the `do` lines of a test case
};

struct ScriptedChance {
  Replaces replaces = Replaces::Chance;
  std::vector<Mishap> mishaps;  // in order of key

  void add(const Mishap& mishap) {
    mishaps.insert(std::ranges::upper_bound(mishaps, mishap.key(), {}, &Mishap::key), mishap);
  }

  [[nodiscard]] LinkOutcome crossing(Index link, std::int64_t count) const {
    LinkOutcome crossing;
    for (const Mishap& mishap : std::ranges::equal_range(mishaps, std::tuple(false, link, count), {}, &Mishap::key)) {
      if (mishap.kind == Mishap::Kind::Loss) return {0};
      if (mishap.kind == Mishap::Kind::Duplicate) crossing.copies = 2;
      if (mishap.kind == Mishap::Kind::Jitter) crossing.jitter[mishap.choice] = mishap.jitter;
    }
    return crossing;
  }
};

}  // namespace arche
