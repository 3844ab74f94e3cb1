// The form in which a page carries its Program. It is no stored format: one build writes it and reads it.
#pragma once

#include <string>
#include <string_view>

#include "engine/program/program.h"

namespace arche {

// Holds no `<`, so it is safe inside a script element.
std::string writeProgram(const Program& program);
// Throws a Refusal when the text is not what `writeProgram` wrote, or the Program in it does not pass the verifier.
Program readProgram(std::string_view json);

// Likewise for a test case, less its Program, its actions' inputs and what `PlanExpression::resolve` fills in.
struct TestCase;
std::string writeCase(const TestCase& testCase);
void readCase(std::string_view json, TestCase& testCase);

// The stored form ends with this checksum of all that is before it, up to and including the last comma.
std::int64_t checksumOf(std::string_view text);

}  // namespace arche
