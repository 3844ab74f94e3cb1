// Whole numbers as few bytes. Parts of one component are laid out alike, so a large model's tables mostly rise by steps
// that repeat. A list is made of runs: either steps from the number before, or a count of steps that are each the same
// as the one some distance before it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace arche {

// One number, of either sign, in LEB128.
void writeNumber(std::string& bytes, std::int64_t number);
void writeNumberRuns(std::string& bytes, std::span<const std::int64_t> numbers);

// These move `bytes` past what they read. They give nothing if it is not there.
std::optional<std::int64_t> readNumber(std::string_view& bytes);
std::optional<std::vector<std::int64_t>> readNumberRuns(std::string_view& bytes, std::size_t count);

// Whether the bytes start with runs of exactly `count` numbers. It takes no memory.
bool startsWithRuns(std::string_view bytes, std::uint64_t count);

}  // namespace arche
