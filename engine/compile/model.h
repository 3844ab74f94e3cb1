// The compiler's front door, in two steps. A `Model` is a model's files, read and checked once, with each component
// compiled; it never changes. `instantiate` then builds one system of it into a Program. That is a pure function, so
// cases, seeds and an editor can share one Model, on any threads.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/check/checked_model.h"
#include "engine/check/loader.h"
#include "engine/program/program.h"

namespace arche {

// On, as under `archec run`, bodies take time, and CPUs, buses, memories and faults are simulated.
enum class PlatformIs : bool { Off, On };

// Only the native `archec run` can load an FMU.
enum class FmusAre : bool { Listed, Simulated };

// What to run, and from where. Empty names leave the choice to the model.
struct Selection {
  std::string system;
  std::string keyframe;
  std::vector<std::string> settings;  // `part.name=VALUE`
  PlatformIs platform = PlatformIs::Off;
  Compilation compilation = Compilation::WhenHot;
  FmusAre fmus = FmusAre::Listed;
};

struct Unit;
struct ModelContents;
class Instance;

enum class NetworkReport : bool { Skipped, Written };

class Model {
 public:
  // Reads the file and its imports, and compiles every component. Faults become diagnostics.
  Model(const std::string& path, const FileReader& read);

  [[nodiscard]] const CheckedModel& checked() const;
  [[nodiscard]] bool hasErrors() const;
  [[nodiscard]] std::vector<Diagnostic> diagnostics() const;
  [[nodiscard]] const Sources& sources() const;
  // The code and tables of every component, whichever system uses it.
  [[nodiscard]] const Program& components() const;
  // The compiler's tables for those components.
  [[nodiscard]] const Unit& unit() const;

 private:
  friend Instance instantiate(const Model& model, const Selection& selection, NetworkReport report);
  friend Instance checkSystems(const Model& model);

  std::shared_ptr<const ModelContents> contents_;
};

// One system of a model. It owns a copy of the compiler's tables, so nothing done to it reaches the Model, and it may
// outlive the Model.
class Instance {
 public:
  Instance(Instance&& other) noexcept;
  Instance& operator=(Instance&& other) noexcept;
  ~Instance();

  [[nodiscard]] bool hasErrors() const;
  // The model's, and those of this system, in the order of the text.
  [[nodiscard]] std::vector<Diagnostic> diagnostics() const;
  // The model's files, and then the text of each setting, which a diagnostic may point into.
  [[nodiscard]] const Sources& sources() const;
  // Fit to run only when there are no errors.
  [[nodiscard]] const Program& program() const;
  // Moves the Program out. Gives nothing when there are errors.
  [[nodiscard]] std::optional<Program> takeProgram();
  // An account of the system's equations, if `instantiate` was asked for one.
  [[nodiscard]] std::string networkReport() const;

  // For compiling more code against this system, such as a test plan's. The code goes into `program()`, and its
  // faults into `diagnostics()`.
  [[nodiscard]] Unit& unit() { return *unit_; }
  [[nodiscard]] const Unit& unit() const { return *unit_; }

 private:
  friend Instance instantiate(const Model& model, const Selection& selection, NetworkReport report);
  friend Instance checkSystems(const Model& model);
  explicit Instance(std::shared_ptr<const ModelContents> model);

  std::shared_ptr<const ModelContents> model_;  // keeps alive the trees that the unit points into
  std::unique_ptr<Unit> unit_;
};

Instance instantiate(const Model& model, const Selection& selection = {},
                     NetworkReport report = NetworkReport::Skipped);

// With the platform on, unless that has errors. `selection` is left saying which.
Instance instantiateOnPlatformIfSound(const Model& model, Selection& selection);

// Builds every system, each in place of the last. The result has the diagnostics of them all, and its Program's
// `unsimulated` lists what any of them leaves out. It is not for running.
Instance checkSystems(const Model& model);

}  // namespace arche
