// The implicit Radau IIA method of three stages: order 5, L-stable, and with the cubic through its stages as its
// interpolant. It solves for the states and the other unknowns together, so it also serves where an ideal switch ties
// states to each other.
#pragma once

#include <array>
#include <vector>

#include "engine/numerics/integrator.h"
#include "engine/numerics/newton.h"

namespace arche {

class Radau final : public Integrator {
 public:
  StepError attempt(const Dynamics& dynamics, const double* start, double* end, double nanoseconds,
                    const ErrorScale& scale) override;
  bool interpolate(const Dynamics& dynamics, const double* start, double nanoseconds, double* values) override;

  // For a very short step on which `attempt` has failed: backward Euler, with all the safeguards of Newton's method.
  StepError attemptSafely(const Dynamics& dynamics, const double* start, double* end, double nanoseconds,
                          const ErrorScale& scale, Newton& newton);

  // The next step goes on from the end of the last attempt, which can then no longer be interpolated.
  void goOn();
  // The equations or the values have changed.
  void restart();
  // Whether the last attempt failed because equations contradict each other.
  [[nodiscard]] bool metContradiction() const { return metContradiction_; }

  // The last attempt's error in each unknown, at this share of the step.
  static constexpr double kShareOfEstimate = 0.4;
  [[nodiscard]] std::span<const double> errors() const { return realSolution_; }
  // Some state is so stiff that its rate is far more wrong than it is itself.
  [[nodiscard]] bool magnifiesErrors() const { return isMagnified_; }

  [[nodiscard]] std::int64_t factorings() const { return factorings_; }
  [[nodiscard]] std::int64_t effort() const { return 2 * factors_.effort(); }
  [[nodiscard]] std::size_t bytes() const;

 private:
  // A number for each stage, or the factors of the first three powers.
  using Triple = std::array<double, 3>;

  struct Attempt {
    const Dynamics& dynamics;
    const double* start;
    double* values;
    const ErrorScale& scale;
  };

  void prepareFor(const Dynamics& dynamics);
  void predict(const Dynamics& dynamics);
  bool evaluateStages(const Attempt& attempt, bool updatesMatrix);
  bool updateMatrix(const Attempt& attempt);
  double correct(const Attempt& attempt);
  bool converge(const Attempt& attempt);
  bool isLostInRounding(const Attempt& attempt);
  void measureRounding(const Attempt& attempt);
  [[nodiscard]] bool meetsRowsSetAside(const Attempt& attempt) const;
  StepError estimateError(const Attempt& attempt);
  void fitCubics();

  double nanoseconds_ = 0;
  std::vector<Triple> stages_;  // what each unknown has moved by
  std::vector<Triple> cubics_;
  std::vector<Triple> lastCubics_;
  double lastNanoseconds_ = 0;  // 0 when there is no last step to predict from
  double slowness_ = 1;         // of Newton's iterations: what is left after one, as a multiple of its size
  bool metContradiction_ = false;
  bool isMagnified_ = false;

  std::vector<double> jacobian_;
  double matrixNanoseconds_ = 0;
  bool isJacobianStale_ = true;
  std::vector<Index> diagonal_;  // where each state's own entry is in its row
  SparseLu<RealAndComplex> factors_;
  std::int64_t factorings_ = 0;

  std::vector<Triple> residuals_;
  std::vector<double> newJacobian_;
  std::vector<double> weights_;
  std::vector<RealAndComplex> entries_;
  std::vector<RealAndComplex> side_;
  std::vector<RealAndComplex> solution_;
  std::vector<double> realSide_;
  std::vector<double> realSolution_;
  std::vector<double> inverseAllowed_;
  std::vector<double> noise_;  // empty until an attempt needs it
};

}  // namespace arche
