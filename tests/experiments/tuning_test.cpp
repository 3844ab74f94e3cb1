// A page changes a param without the compiler. For every param that it offers, in every example and test model, that
// must give the very Program and first values that `--set` does.
#include "engine/program/tuning.h"

#include <gtest/gtest.h>

#include "engine/base/text.h"
#include "engine/compile/whole_model.h"
#include "engine/program/stored_form.h"
#include "tests/support/command.h"
#include "tests/support/model.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

// Empty for a type that this does not vary.
std::string anotherValue(const Type& type, Slot value) {
  if (type.kind == TypeKind::Bool) return value == 0 ? "true" : "false";
  if (type.kind == TypeKind::Enum) return type.values[static_cast<std::size_t>(value + 1) % type.values.size()];
  if (type.kind == TypeKind::Duration) return value == 7 ? "9ns" : "7ns";
  if (type.kind == TypeKind::Float) return "0.3";
  return type.isInteger() ? concat(value == 7 ? 9 : 7) : "";
}

struct Counts {
  int tuned = 0;
  int handedOn = 0;
  int fixed = 0;
};

void expectTuningToMatch(const Model& model, Counts& counts) {
  const Selection selection{.platform = PlatformIs::On};
  const BuiltSystem built = buildWholeModel(model, selection);
  if (built.instance.hasErrors()) return;
  const Program& program = built.instance.program();
  int left = 3;
  for (Index part = 0; part < program.parts.size(); ++part) {
    for (const Variable& param : program.componentOf(part).variables) {
      const std::string value =
          anotherValue(program.types[param.type], program.data[program.parts[part].data + param.offset]);
      if (param.kind != VariableKind::Param || value.empty()) continue;
      const bool cannotChange = isFixed(program, built.paramUses, part, param);
      counts.fixed += cannotChange ? 1 : 0;
      if (cannotChange || --left < 0) continue;
      const std::string setting = concat(joinPath(program.parts[part].path, param.name), '=', value);
      DataChanges changes;
      tune(program, built.paramUses, {setting}, changes);
      Program tuned = program;
      tuned.data = startingData(program, changes);
      const BuiltSystem compiled = buildWholeModel(model, {.settings = {setting}, .platform = PlatformIs::On});
      EXPECT_TRUE(writeProgram(tuned) == writeProgram(compiled.instance.program())) << setting;
      ++(changes.size() > 1 ? counts.handedOn : counts.tuned);
    }
  }
}

TEST(Tuning, GivesWhatTheCompilerWould) {
  Counts counts;
  for (const char* folder : {"examples", "tests/models/language", "tests/models/platform", "tests/models/devices"}) {
    for (const std::string& path : modelsUnder(folder)) {
      SCOPED_TRACE(path);
      expectTuningToMatch(Model(projectPath(path), readSourceFile), counts);
    }
  }
  EXPECT_GT(counts.tuned, 20);
  EXPECT_GT(counts.handedOn, 1);
  EXPECT_GT(counts.fixed, 20);
}

}  // namespace
}  // namespace arche::test
