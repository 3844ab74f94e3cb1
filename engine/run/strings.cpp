#include "engine/run/strings.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/run/run.h"

namespace arche {
namespace {

std::size_t bytesOf(const MadeString& string) {
  constexpr std::size_t kBytesOfBookkeeping = 64;
  return string.text.size() + kBytesOfBookkeeping;
}

}  // namespace

Slot Strings::intern(const Program& program, std::string_view text) {
  if (numbers_.empty()) {
    for (Index i = 0; i < program.strings.size(); ++i) numbers_.try_emplace(program.strings[i], i);
  }
  const auto [entry, isNew] = numbers_.try_emplace(std::string(text), nextNumber_);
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

Slot Run::intern(Index part, std::string_view text) {
  scratch_.mayHoldStrings = true;
  const Slot number = strings_.intern(*program_, text);
  // Garbage counts only when there has been no chance to collect it, which takes one very long turn of TypeScript.
  if (strings_.bytesAfterCollection() > limits::kStringBytes || strings_.bytes() > 2 * limits::kStringBytes) {
    endRun(part, activities_[part].component->place,
           concat("the strings in use have outgrown their limit of ", limits::kStringBytes >> 20U, " MB, in ",
                  program_->parts[part].path, "; keep numbers as numbers"));
  }
  return number;
}

[[gnu::noinline]] void Run::collectStrings() {
  // A script keeps slots of its own, and the stacks of the bodies that led to it.
  if (scratch_.script != nullptr) return;
  std::vector<std::span<const Slot>> roots{data_, {heap_.at(0), heap_.size()}, scratch_.stack};
  if (isRehearsing_) roots.emplace_back(scratch_.partData);
  for (const PlantCommand& command : plantCommands_) roots.emplace_back(command.payload);
  strings_.collect(roots, data_.size() + heap_.size());
}

}  // namespace arche
