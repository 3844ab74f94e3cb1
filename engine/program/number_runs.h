// A list of whole numbers as short JSON. Parts of one component are laid out alike, so a large model's tables mostly
// rise by steps that repeat. Each item is a step from the number before, or `[count, distance]`: the next `count` steps
// are each the same as the one `distance` before it.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <vector>

namespace arche {

class JsonWriter;

void writeNumberRuns(JsonWriter& json, std::span<const std::int64_t> numbers);
// No fewer than the list holds, and found without making them. For any other array, no fewer than its items.
std::uint64_t mostNumbersIn(const nlohmann::json& json);
// Nothing, unless it is such a list of exactly `count` numbers.
std::optional<std::vector<std::int64_t>> readNumberRuns(const nlohmann::json& json, std::size_t count);

}  // namespace arche
