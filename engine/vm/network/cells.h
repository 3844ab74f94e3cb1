// The cells into which a condition cuts the line of its argument.
#pragma once

#include "engine/numerics/crossing.h"
#include "engine/program/program.h"

namespace arche {

struct Cell {
  double number = 0;
  bool isAtZero = false;

  bool operator==(const Cell&) const = default;
};

// A condition among an island's values.
class HeldCondition {
 public:
  HeldCondition(const Program& program, const Condition& condition, const double* values)
      : program_(program), condition_(condition), own_(values + condition.at), argument_(values[condition.argument]) {}

  [[nodiscard]] Cell cell() const { return {own_[Condition::kCell], own_[Condition::kIsAtZero] != 0}; }
  [[nodiscard]] bool slides() const { return own_[Condition::kSlides] != 0; }
  // What must stay within `limits`: the argument, or while it slides the share between two cells.
  [[nodiscard]] double curve() const { return slides() ? own_[Condition::kCell] : argument_; }
  [[nodiscard]] Band limits() const;
  // How far outside them the curve is; negative inside.
  [[nodiscard]] double excess() const;
  [[nodiscard]] double nearestLimit() const;

  // Whether the curve is out of its cell by more than `slack`. With no slack, a limit belongs to one side alone.
  [[nodiscard]] bool hasLeft(double slack) const;
  // The cell that the curve is in.
  [[nodiscard]] Cell rightCell() const;

 private:
  [[nodiscard]] std::span<const double> axis() const {
    return program_.tables[condition_.axis / 2].axis(condition_.axis % 2);
  }

  const Program& program_;
  const Condition& condition_;
  const double* own_;
  double argument_;
};

void hold(const Condition& condition, const Cell& cell, double* values);
// Keeps the argument at `edge`, which is on a limit of its cell or very near one.
void startSliding(const Condition& condition, double edge, double* values);

}  // namespace arche
