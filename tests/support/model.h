// Compiles and runs models in process, from text.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/compile/model.h"
#include "engine/run/run.h"

namespace arche::test {

using Lines = std::vector<std::string>;
// Texts by path. The model is `main.arche`.
using Files = std::map<std::string, std::string>;

// A model that may be refused.
Model compileFiles(Files files);
// What `archec check` would say, each as `line:column: error: message`.
Lines diagnosticsOf(std::string source);

// These throw a std::runtime_error with the diagnostics when the model is refused.
Program compile(std::string source, const Selection& selection = {});
Program compile(const Model& model, const Selection& selection = {});
// `path` starts at the project's root.
Program compileFile(const std::string& path, const Selection& selection = {});

std::string projectPath(const std::string& path);
// The `.arche` files in a folder of the project and below it, sorted, from the project's root. One whose FMU must be
// built first is left out.
Lines modelsUnder(const std::string& folder);

// A name for the test of one of those, such as `machines_history`.
std::string testNameOf(const std::string& path);

// A run that keeps its trace. A copy is a snapshot.
class Simulation {
 public:
  explicit Simulation(Program program);
  Simulation(Program program, std::uint64_t seed);
  explicit Simulation(std::string source) : Simulation(compile(std::move(source))) {}

  Progress advance(Time until, std::int64_t work = Run::kUnlimitedWork);
  // `until` is a duration such as `1.5ms`.
  Simulation& runTo(std::string_view until);
  // These finish the present instant, take the input, and finish it again.
  Simulation& apply(const Input& input);
  Simulation& inject(std::string_view port, std::string_view message, std::string_view payload = "{}");

  // As `archec sim` prints them, less the padding: `1.000 ms lamp: Off → On`.
  [[nodiscard]] const Lines& trace() const { return trace_; }
  [[nodiscard]] const Lines& jsonEvents() const { return jsonEvents_; }
  [[nodiscard]] Lines trace(TraceKind kind) const;
  // What each `log` said, with no time or part.
  [[nodiscard]] const Lines& logs() const { return logs_; }

  // As JSON.
  std::string value(std::string_view name);
  double number(std::string_view name);
  std::map<std::string, std::string> finalValues();

  [[nodiscard]] const Program& program() const { return *program_; }
  Run& run() { return run_; }

 private:
  class Recorder;

  std::shared_ptr<const Program> program_;
  Run run_;
  std::vector<TraceKind> kinds_;
  Lines trace_;
  Lines jsonEvents_;
  Lines logs_;
};

}  // namespace arche::test
