// Numbering and freeing the strings that a run makes.
#include "engine/run/strings.h"

#include <algorithm>

#include "engine/base/limits.h"

namespace arche {
namespace {

std::size_t bytesOf(const MadeString& string) {
  constexpr std::size_t kBytesOfBookkeeping = 64;
  return string.text.size() + kBytesOfBookkeeping;
}

}  // namespace

Slot Strings::intern(const StringNumbers& fixed, std::string_view text) {
  std::string key(text);
  if (const auto found = fixed.find(key); found != fixed.end()) return found->second;
  const auto [entry, isNew] = numbers_.try_emplace(std::move(key), nextNumber_);
  if (isNew) bytes_ += bytesOf(made_.emplace_back(MadeString{nextNumber_++, entry->first}));
  return entry->second;
}

void Strings::collect(std::span<const std::span<const Slot>> roots, std::size_t cost) {
  std::vector<bool> isHeld(made_.size());
  for (const std::span<const Slot> slots : roots) {
    for (const Slot slot : slots) {
      if (!MadeString::mayBeIn(slot)) continue;
      const auto found = std::ranges::lower_bound(made_, slot, {}, &MadeString::number);
      if (found != made_.end() && found->number == slot) isHeld[static_cast<std::size_t>(found - made_.begin())] = true;
    }
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < made_.size(); ++i) {
    if (isHeld[i]) {
      std::swap(made_[kept++], made_[i]);
    } else {
      bytes_ -= bytesOf(made_[i]);
      numbers_.erase(made_[i].text);
    }
  }
  made_.resize(kept);
  bytesAfterCollection_ = bytes_;
  // The wait grows with what a collection costs, so each string bears a fixed share of it.
  nextCollection_ = bytes_ + std::clamp(bytes_ + cost, kLeastGarbage, limits::kStringBytes / 4);
}

}  // namespace arche
