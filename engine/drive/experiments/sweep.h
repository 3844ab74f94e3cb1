// Runs a model for each combination of some settings, under each of some seeds, and sums up each combination. Runs
// are numbered by point, then by case, then by seed. They may be made in any order and on any thread, and are taken in
// in that one, so the result does not depend on how many threads there were.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/json_writer.h"
#include "engine/compile/plant/plant_choice.h"
#include "engine/drive/experiments/case_runner.h"
#include "engine/drive/experiments/estimate.h"
#include "engine/drive/experiments/sweep_axis.h"

namespace arche {

struct SweepRequest {
  Selection selection;
  std::vector<SweepAxis> axes;     // the last changes fastest
  std::vector<std::string> watch;  // with none and no cases, the mean of each statistic
  SeedRange seeds;
  std::optional<Time> length;             // of a run that has none of its own
  std::vector<const CheckedCase*> cases;  // with none, it is the plain run
  PlantIs plant = PlantIs::Absent;
  Surroundings surroundings;
};

class Sweep {
 public:
  struct Watched {
    std::string name;
    bool isDuration = false;
  };
  struct Setback {
    std::uint64_t seed = 0;
    std::string reason;
  };
  // One case at one point, or the plain run there.
  struct Cell {
    std::uint64_t runs = 0;
    std::uint64_t passes = 0;
    Verdict verdict = Verdict::Pass;  // the worst
    std::vector<Setback> setbacks;    // the first few
    std::vector<Estimate> estimates;  // beside `watched`; a run that ends early gives none
  };
  struct Point {
    std::vector<std::string> texts;  // beside the axes
    std::vector<std::string> json;
    std::vector<Cell> cells;
  };
  struct Result {
    std::uint64_t number = 0;
    Verdict verdict = Verdict::Pass;
    std::string reason;
    std::vector<double> values;
  };

  // Builds every point, so that a Refusal for any of them comes before anything has run.
  Sweep(Model model, SweepRequest request);

  [[nodiscard]] std::uint64_t runCount() const { return points_.size() * runsInPoint(); }
  Result run(std::uint64_t number, const GoesOn& goesOn);
  void take(const Result& result);

  [[nodiscard]] const SweepRequest& request() const { return request_; }
  [[nodiscard]] bool hasCases() const { return request_.cases[0] != &plainRun(); }
  [[nodiscard]] const std::vector<Watched>& watched() const { return watched_; }
  [[nodiscard]] std::size_t pointCount() const { return points_.size(); }
  // Those whose runs have all been taken in.
  [[nodiscard]] std::span<const Point> finished() const { return std::span(points_).first(taken_ / runsInPoint()); }
  [[nodiscard]] Selection selectionAt(std::size_t point) const;
  void write(JsonWriter& json) const;

 private:
  struct Built;

  [[nodiscard]] std::uint64_t runsInPoint() const { return request_.cases.size() * request_.seeds.count(); }
  void listPoints();
  void check(std::size_t point);
  [[nodiscard]] std::shared_ptr<const Built> build(std::size_t point) const;
  void writeValues(JsonWriter& json, const Cell& cell) const;

  Model model_;
  SweepRequest request_;
  std::vector<Watched> watched_;
  std::vector<Point> points_;
  std::uint64_t taken_ = 0;

  // A point is built when its first run starts, and dropped when its last is taken in.
  struct Building {
    std::once_flag once;
    std::shared_ptr<const Built> built;
  };
  std::mutex mutex_;
  std::map<std::size_t, Building> building_;
};

}  // namespace arche
