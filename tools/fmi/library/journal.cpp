#include "tools/fmi/library/journal.h"

#include <utility>

#include "engine/base/text.h"
#include "engine/program/number_runs.h"

namespace arche {

void Journal::add(Slot number) {
  constexpr std::size_t kBlockBytes = 1U << 16U;
  if (tail_.size() >= kBlockBytes) {
    blocks_.push_back(std::make_shared<const std::string>(std::exchange(tail_, {})));
    isLost_ = isLost_ || blocks_.size() * kBlockBytes > kMostBytes;
    if (isLost_) blocks_.clear();
  }
  writeNumber(tail_, number);
}

void Journal::add(std::string_view text) {
  add(std::ssize(text));
  tail_ += text;
}

std::string Journal::bytes() const {
  if (isLost_) {
    throw Refusal(concat("the changes of its inputs have passed ", kMostBytes >> 20U,
                         " MB, so this state can be set but not serialised"));
  }
  std::string all;
  for (const auto& block : blocks_) all += *block;
  return all + tail_;
}

Refusal JournalReader::damaged() { return Refusal("these bytes are no state of this FMU, or a damaged one"); }

Slot JournalReader::number() {
  if (const std::optional<Slot> read = readNumber(bytes_)) return *read;
  throw damaged();
}

Slot JournalReader::numberUpTo(Slot most) {
  const Slot read = number();
  if (read < 0 || read > most) throw damaged();
  return read;
}

std::string_view JournalReader::text() {
  const auto length = static_cast<std::size_t>(number());
  if (length > bytes_.size()) throw damaged();
  const std::string_view read = bytes_.substr(0, length);
  bytes_.remove_prefix(length);
  return read;
}

}  // namespace arche
