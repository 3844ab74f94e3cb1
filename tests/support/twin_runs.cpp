// Some stretches have no sink, since only then are a machine's reactions compiled.
#include "tests/support/twin_runs.h"

#include <random>

#include "engine/base/text.h"
#include "engine/run/executable.h"
#include "engine/vm/codegen/body_compiler.h"

namespace arche::test {

Program withCompilation(Program program, Compilation compilation) {
  program.compilation = compilation;
  return program;
}

std::optional<std::string> findDifferenceWhenCompiled(const Program& program, const RunSpec& spec,
                                                      std::int64_t mostEffort) {
  const Program reference = withCompilation(program, Compilation::Never);
  const Program eager = withCompilation(program, Compilation::AtOnce);
  const InputSources sources{spec.inputs};
  Driver interpreted(reference, spec);
  Driver compiled(eager, spec);
  const auto differs = [&](const char* what) { return concat(what, " differs by ", timeText(interpreted.run.now())); };
  std::mt19937_64 random(program.code.size());
  for (Progress progress = Progress::Paused; progress == Progress::Paused && compiled.effort() < mostEffort;) {
    const Pacing pacing{1 + static_cast<std::int64_t>(random() % (interpreted.effort() + 3))};
    const bool isTraced = random() % 2 == 0;
    StretchOfTrace expected(interpreted.run);
    StretchOfTrace actual(compiled.run);
    progress = interpreted.drive(sources, spec.end, isTraced ? &expected : nullptr, pacing);
    if (compiled.drive(sources, spec.end, isTraced ? &actual : nullptr, pacing) != progress) return differs("progress");
    if (actual.json != expected.json) return differs("the trace");
    if (compiled.effort() != interpreted.effort()) return differs("the work");
    if (compiled.run.hash() != interpreted.run.hash()) return differs("the state");
  }
  if (interpreted.run.executable()->interpreter.compiler().tally().compiled > 0)
    return "the reference was compiled too";
  return std::nullopt;
}

}  // namespace arche::test
