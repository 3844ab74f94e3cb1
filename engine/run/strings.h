// The strings of a run. Equal strings have one number, so comparing them is comparing integers. Those that no slot
// holds any more are freed by marking and sweeping.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/program/made_string.h"
#include "engine/program/program.h"

namespace arche {

using StringNumbers = std::unordered_map<std::string, Slot>;

class Strings {
 public:
  // `fixed` are the Program's own, which are never made or freed.
  Slot intern(const StringNumbers& fixed, std::string_view text);
  // Frees each string that is in none of `roots`. `cost` is about how many slots they have.
  void collect(std::span<const std::span<const Slot>> roots, std::size_t cost);

  [[nodiscard]] bool isCollectionDue() const { return bytes_ >= nextCollection_; }
  // In order of number.
  [[nodiscard]] std::span<const MadeString> made() const { return made_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::size_t bytesAfterCollection() const { return bytesAfterCollection_; }

 private:
  static constexpr std::size_t kLeastGarbage = 128U << 10U;

  std::vector<MadeString> made_;
  StringNumbers numbers_;
  Slot nextNumber_ = MadeString::kFirst;
  std::size_t bytes_ = 0;
  std::size_t bytesAfterCollection_ = 0;
  std::size_t nextCollection_ = kLeastGarbage;
};

}  // namespace arche
