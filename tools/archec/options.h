// What the command line asked for, as plain data, so that only command_line.cpp needs the flag parser and its large
// header. A flag that was left out is empty, which leaves the choice to the model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/compile/model.h"
#include "engine/compile/plant/plant_choice.h"
#include "engine/drive/experiments/case_runner.h"
#include "engine/drive/experiments/sweep_axis.h"
#include "engine/fmi/description.h"

namespace arche {

struct SeriesOptions {
  std::string csv;
  std::string vcd;
  std::vector<std::string> watch;
  std::optional<Time> every;
};

// Starts the FMUs of a run that ends at this time. Gives null for a Program with none.
using LaunchFmus = std::function<std::unique_ptr<Cosimulation>(const Program&, Time end)>;

constexpr Time kAnswerTimeout = 10 * kSecond;

struct PlantOptions {
  std::string command;
  std::optional<Time> timeout;  // of the wall clock, for each answer of a plant or an FMU
  bool isBuiltIn = false;       // --mujoco
  bool wantsPoses = false;      // for a page
};

struct FilterOptions {
  std::vector<std::string> only;
  std::optional<Time> from;
  std::optional<Time> to;

  [[nodiscard]] bool isAsked() const { return !only.empty() || from || to; }
};

struct TestOptions {
  bool isAsked = false;
  std::string caseId;
  std::string junit;
  std::optional<SeedRange> seeds;
  std::optional<Index> jobs;
  std::string shrink;
  bool why = false;
  bool coverage = false;
  std::string lcov;

  [[nodiscard]] bool countsCoverage() const { return coverage || !lcov.empty(); }
  // These make sense of a model with no test plan too.
  [[nodiscard]] bool investigates() const { return why || !shrink.empty() || countsCoverage(); }
};

struct SimOptions {
  std::string file;
  Selection selection;
  std::optional<Time> length;
  std::optional<std::uint64_t> seed;
  bool json = false;
  bool quiet = false;
  bool serves = false;
  std::optional<Index> port;
  std::string html;
  std::string perfetto;
  std::vector<std::string> sends;
  std::vector<std::string> pushes;
  std::vector<std::string> faults;
  std::string inputsFile;
  std::string savedInputs;  // what that holds; it is read once, since it may be a pipe
  std::string world;        // under --mujoco, once the model is loaded: see tools/host/world.h
  LaunchFmus launchFmus;    // likewise; empty unless the model has an FMU that is simulated
  SeriesOptions series;
  PlantOptions plant;
  TestOptions test;
  FilterOptions filter;
  std::vector<std::string> sweeps;

  [[nodiscard]] PlantIs plantIs() const {
    return plant.isBuiltIn ? PlantIs::BuiltIn : (plant.command.empty() ? PlantIs::Absent : PlantIs::Present);
  }
  [[nodiscard]] bool runsTests() const {
    return test.isAsked || !test.junit.empty() || test.investigates() ||
           (sweeps.empty() ? test.seeds.has_value() : !test.caseId.empty());
  }
  // The page runs the model itself, and nothing is run here.
  [[nodiscard]] bool onlyWritesLivePage() const {
    return !html.empty() && !json && !recordsRun() && !runsTests() && test.caseId.empty() && sweeps.empty() &&
           !runsOutsideCode();
  }
  // A page cannot, so it replays such a run.
  [[nodiscard]] bool runsOutsideCode() const { return !plant.command.empty() || launchFmus; }
  // With an empty path for each that is not asked for.
  [[nodiscard]] std::vector<std::pair<std::string_view, std::string>> outputsByFlag() const {
    return {{"--html", html},        {"--csv", series.csv},     {"--vcd", series.vcd}, {"--perfetto", perfetto},
            {"--junit", test.junit}, {"--shrink", test.shrink}, {"--lcov", test.lcov}};
  }
  [[nodiscard]] bool recordsSeries() const { return !series.csv.empty() || !series.vcd.empty(); }
  // Whether it writes any file as the run goes, and whether one of those takes standard output.
  [[nodiscard]] bool recordsRun() const { return recordsSeries() || !perfetto.empty(); }
  [[nodiscard]] bool recordsToOutput() const { return series.csv == "-" || series.vcd == "-" || perfetto == "-"; }
};

struct FormatOptions {
  std::vector<std::string> paths;  // files, folders or `-`
  bool onlyChecks = false;
};

struct PlaygroundOptions {
  std::string file;  // empty for none
  std::string out = "play.html";
  bool hasMujoco = false;
};

struct GenOptions {
  enum class Target : bool { Mujoco, Fmu };

  Target target = Target::Mujoco;
  std::string file;
  std::string system;
  std::string folder = "out";
  std::optional<FmiVersion> fmi;
  std::vector<std::string> watch;
};

}  // namespace arche
