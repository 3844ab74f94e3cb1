// Reads JSON that comes from outside, with faults worded for the person who wrote it. json_writer.h writes JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace arche {

using Json = nlohmann::json;

// Throws a Refusal with the line and column of a fault. Refuses repeated keys and very deep nesting.
Json parseJson(std::string_view text);

// A short description for a message: `7`, `"text"`, `an array`.
std::string describeJson(const Json& json);

}  // namespace arche
