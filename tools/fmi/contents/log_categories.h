// What an exported FMU can log. The names are the standard's.
#pragma once

#include <array>
#include <cstdint>

namespace arche {

enum class LogCategory : std::uint8_t { Events, Warning, Error };

struct LogCategoryText {
  const char* name;
  const char* description;
};

// In the order of LogCategory.
constexpr std::array<LogCategoryText, 3> kLogCategories{{
    {"logEvents", "The lines of the model's trace"},
    {"logStatusWarning", "The run's notes, missed deadlines, and errors that it goes on after"},
    {"logStatusError", "Why a call failed"},
}};

constexpr const char* nameOf(LogCategory category) { return kLogCategories[static_cast<std::size_t>(category)].name; }

}  // namespace arche
