// The compiler's front door: from a model's files to a Program.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/program/program.h"
#include "engine/syntax/diagnostics.h"

namespace arche {

struct SourceFile {
  // The same for every path that leads to this file, so that it is read once.
  std::string identity;
  std::string bytes;
};

// Throws a Refusal that says why a file cannot be read.
using FileReader = std::function<SourceFile(const std::string& path)>;

// What to run, and from where. Empty names leave the choice to the model.
struct Selection {
  std::string system;
  std::string keyframe;
  std::vector<std::string> settings;  // `part.name=VALUE`
};

struct Unit;

class Model {
 public:
  // Reads the file and its imports, and compiles every component. Faults become diagnostics.
  Model(const std::string& path, const FileReader& read);
  Model(Model&& other) noexcept;
  Model& operator=(Model&& other) noexcept;
  ~Model();

  // Builds one system. Gives nothing when there is any error, here or earlier.
  std::optional<Program> build(const Selection& selection);
  // Builds every system, for its diagnostics.
  void checkSystems();

  [[nodiscard]] bool hasErrors() const;
  [[nodiscard]] std::vector<Diagnostic> diagnostics() const;
  [[nodiscard]] const Sources& sources() const;
  // The code and tables of every component, whichever system uses it.
  [[nodiscard]] const Program& components() const;
  // For the parts of the engine that compile more of the model's text, such as test plans.
  Unit& unit() { return *unit_; }

 private:
  std::unique_ptr<Unit> unit_;
  bool componentsCompiled_ = false;
};

}  // namespace arche
