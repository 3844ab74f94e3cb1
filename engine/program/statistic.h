// A `stat` of a component, and the figures that it gives.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "engine/program/types.h"

namespace arche {

struct Statistic {
  std::string name;
  Index sampler = kNone;  // for an average over time: the function that observes its present value
  bool isOfDurations = false;

  [[nodiscard]] bool isOverTime() const { return sampler != kNone; }
};

enum class Figure : std::uint8_t { Count, Mean, Deviation, Min, Max, P50, P90, P99 };
inline constexpr auto kFigureNames =
    std::to_array<std::string_view>({"count", "mean", "deviation", "min", "max", "p50", "p90", "p99"});

constexpr Index typeOfFigure(Figure figure) { return figure == Figure::Count ? kInt64 : kFloat64; }

}  // namespace arche
