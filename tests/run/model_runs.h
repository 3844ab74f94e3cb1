// Every run that an example or a test model describes: with the flags of each of its `//$ sim` and `//$ run` lines, and
// under each of its test cases.
#pragma once

#include <functional>

#include "engine/drive/core/driver.h"
#include "tests/support/model.h"

namespace arche::test {

using RunVisitor = std::function<void(const Program&, const RunSpec&)>;

// From the project's root.
Lines runnableModels();
void forEachRunOf(const std::string& file, const RunVisitor& visit);

}  // namespace arche::test
