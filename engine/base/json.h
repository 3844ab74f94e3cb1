// Reading JSON that comes from outside. Writing is by hand (text.h), because numbers must print as JavaScript's do.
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
