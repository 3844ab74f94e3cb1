// What a page or the npm package's `load` gets from the compiler: a Program, with the test cases that can run beside
// it.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "engine/compile/whole_model.h"
#include "engine/replay/page_setup.h"

namespace arche {

struct PageContents {
  std::shared_ptr<const Program> program;
  PageSetup setup;  // with the run that the model asks for
};

// `program`, `uses`, `cases` and `mujoco` are what `buildWholeModel` gave for this selection. `length` is in place of
// the model's.
PageContents pageContents(const Model& model, const Selection& selection, Program program, ParamUses uses,
                          std::span<const CheckedCase> cases, std::shared_ptr<const MujocoWiring> mujoco,
                          std::optional<Time> length);
PageContents pageContents(const Model& model, const Selection& selection, BuiltSystem built,
                          std::optional<Time> length = {});

// Makes this the page's run. Its cases get the inputs too, and its plant stays.
void setRun(PageContents& page, RunSpec spec, std::vector<std::string> plots);

}  // namespace arche
