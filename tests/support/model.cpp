#include "tests/support/model.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/program/verifier.h"
#include "engine/run/trace_printing.h"
#include "tools/host/files.h"

namespace arche::test {

Model compileFiles(Files files) {
  const auto read = [files = std::move(files)](const std::string& path) {
    const auto found = files.find(std::filesystem::path(path).lexically_normal().string());
    if (found == files.end()) throw Refusal("there is no such file");
    return SourceFile{found->first, found->second};
  };
  return {"main.arche", read};
}

Lines diagnosticsOf(std::string source) {
  const Instance built = checkSystems(compileFiles({{"main.arche", std::move(source)}}));
  Lines lines;
  for (const Diagnostic& diagnostic : built.diagnostics()) {
    const std::string text = renderDiagnostic(built.sources(), diagnostic);
    const std::size_t start = text.find(':') + 1;
    lines.emplace_back(trimmed(text.substr(start, text.find('\n') - start)));
  }
  return lines;
}

Program compile(const Model& model, const Selection& selection) {
  Instance built = instantiate(model, selection);
  if (std::optional<Program> program = built.takeProgram()) {
    if (const std::optional<std::string> fault = verify(*program)) throw std::runtime_error(*fault);
    return std::move(*program);
  }
  std::string text = "the model is refused:\n";
  for (const Diagnostic& diagnostic : built.diagnostics()) text += renderDiagnostic(built.sources(), diagnostic);
  throw std::runtime_error(text);
}

Program compile(std::string source, const Selection& selection) {
  return compile(compileFiles({{"main.arche", std::move(source)}}), selection);
}

Program compileFile(const std::string& path, const Selection& selection) {
  return compile(Model(projectPath(path), readSourceFile), selection);
}

std::string projectPath(const std::string& path) { return concat(ARCHE_SOURCE_DIR, '/', path); }

Lines modelsUnder(const std::string& folder) {
  Lines paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(projectPath(folder))) {
    const bool needsFmuBuilt = std::filesystem::exists(entry.path().parent_path() / "build.mos");
    if (entry.path().extension() == ".arche" && !needsFmuBuilt)
      paths.push_back(entry.path().lexically_relative(ARCHE_SOURCE_DIR));
  }
  std::ranges::sort(paths);
  return paths;
}

std::string testNameOf(const std::string& path) {
  constexpr std::string_view kModels = "tests/models/";
  std::string name = path.starts_with(kModels) ? path.substr(kModels.size()) : "root/" + path;
  name = std::filesystem::path(name).replace_extension();
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

class Simulation::Recorder : public TraceSink {
 public:
  explicit Recorder(Simulation& owner) : owner_(owner) {}

  void write(const TraceEvent& event) override {
    const Program& program = owner_.program();
    const ValuePrinter values = owner_.run_.values();
    owner_.kinds_.push_back(event.kind());
    appendEventText(owner_.trace_.emplace_back(timeText(event.time) + ' '), program, values, event);
    appendEventJson(owner_.jsonEvents_.emplace_back(), program, values, event);
    if (const auto* log = event.as<trace::Log>()) owner_.logs_.push_back(logText(program, values, *log));
  }

 private:
  Simulation& owner_;
};

Simulation::Simulation(Program program)
    : program_(std::make_shared<const Program>(std::move(program))), run_(*program_, program_->seed) {}

Simulation::Simulation(Program program, std::uint64_t seed)
    : program_(std::make_shared<const Program>(std::move(program))), run_(*program_, seed) {}

Progress Simulation::advance(Time until, std::int64_t work) {
  Recorder recorder(*this);
  return run_.advance(until, &recorder, work);
}

Simulation& Simulation::runTo(std::string_view until) {
  advance(parseDuration(until));
  return *this;
}

Simulation& Simulation::apply(const Input& input) {
  if (advance(run_.now()) == Progress::Ended) return *this;
  Recorder recorder(*this);
  run_.apply(input, &recorder);
  advance(run_.now());
  return *this;
}

Simulation& Simulation::inject(std::string_view port, std::string_view message, std::string_view payload) {
  const Names names(program());
  return apply({run_.now(), injectInput(program(), names, port, message, parseJson(payload))});
}

Lines Simulation::trace(TraceKind kind) const {
  Lines lines;
  for (std::size_t i = 0; i < trace_.size(); ++i) {
    if (kinds_[i] == kind) lines.push_back(trace_[i]);
  }
  return lines;
}

std::string Simulation::value(std::string_view name) {
  std::string text;
  run_.appendJson(text, Names(program()).probe(name));
  return text;
}

double Simulation::number(std::string_view name) { return parseJson(value(name)).get<double>(); }

std::map<std::string, std::string> Simulation::finalValues() {
  std::map<std::string, std::string> values;
  for (Index part = 0; part < program().parts.size(); ++part) {
    for (const NamedProbe& named : finalProbes(program(), part)) run_.appendJson(values[named.name], named.probe);
  }
  return values;
}

}  // namespace arche::test
