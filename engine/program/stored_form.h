// The binary form in which a page carries its Program. It is no promised format: one build writes it and reads it.
#pragma once

#include <string>
#include <string_view>

#include "engine/program/program.h"

namespace arche {

std::string writeProgram(const Program& program);
// Throws a Refusal when the bytes are not what `writeProgram` wrote, or the Program in them does not pass the verifier.
Program readProgram(std::string_view bytes);

// The same as text, which is safe inside a script element.
std::string writeProgramText(const Program& program);
Program readProgramText(std::string_view text);

// Likewise for a test case, less its Program, its actions' inputs and what `PlanExpression::resolve` fills in.
struct TestCase;
std::string writeCaseText(const TestCase& testCase);
void readCaseText(std::string_view text, TestCase& testCase);

// The stored form ends with a checksum of all that is before it.
constexpr std::size_t kChecksumBytes = 8;
std::string checksumOf(std::string_view bytes);

}  // namespace arche
