// All that an importer has done to an instance. A run is decided by that alone, so the journal is what a serialised
// state holds, and replaying it gives the state back, on any machine.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/basics.h"

namespace arche {

// A copy shares all but the last few bytes, so getting a state costs no more late in a run.
class Journal {
 public:
  static constexpr std::size_t kMostBytes = 256U << 20U;

  void add(Slot number);
  void add(std::string_view text);
  // Throws a Refusal once it has been too long to keep.
  [[nodiscard]] std::string bytes() const;

 private:
  std::vector<std::shared_ptr<const std::string>> blocks_;
  std::string tail_;
  bool isLost_ = false;
};

// Each function throws a Refusal when its value is not there.
class JournalReader {
 public:
  explicit JournalReader(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] bool isAtEnd() const { return bytes_.empty(); }
  Slot number();
  // From 0 to `most`.
  Slot numberUpTo(Slot most);
  std::string_view text();

  static Refusal damaged();

 private:
  std::string_view bytes_;
};

}  // namespace arche
