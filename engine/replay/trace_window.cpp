// Recording is on the path of every event that the page plays, so it only appends to a chunk's flat arrays. Strings
// that the run made are copied too, since the run may free them while their events are still here.
#include "engine/replay/trace_window.h"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/vm/slots.h"

namespace arche {
namespace {

constexpr std::size_t kChunkEvents = 4096;
constexpr std::size_t kChunkBytes = 1U << 20U;

}  // namespace

void TraceWindow::append(const TraceEvent& event, const Run& run) {
  if (chunks_.empty() || chunks_.back().records.size() >= kChunkEvents || chunks_.back().payloadBytes > kChunkBytes) {
    openChunk();
  }
  Chunk& chunk = chunks_.back();
  TraceEvent& kept =
      chunk.records.emplace_back(Record{event, sizeOf(chunk.strings), static_cast<Index>(chunk.payloadBytes)}).event;
  const auto keepAll = [&](auto&... borrowed) { (keep(chunk, borrowed, run), ...); };
  std::visit([&](auto& record) { std::apply(keepAll, record.borrowed()); }, kept.what);
  ++end_;
}

void TraceWindow::keep(Chunk& chunk, std::span<const Slot>& values, const Run& run) {
  if (values.empty()) return;
  auto* copy = static_cast<Slot*>(chunk.arena->allocate(values.size_bytes(), alignof(Slot)));
  copySlots(copy, values.data(), sizeOf(values));
  values = {copy, values.size()};
  chunk.payloadBytes += values.size_bytes();
  if (run.hasMadeStrings()) keepStrings(chunk, values, run.values());
}

void TraceWindow::keep(Chunk& chunk, std::string_view& text, const Run& /*run*/) {
  if (text.empty()) return;
  auto* copy = static_cast<char*>(chunk.arena->allocate(text.size(), 1));
  text = {copy, text.copy(copy, text.size())};
  chunk.payloadBytes += text.size();
}

void TraceWindow::keepStrings(Chunk& chunk, std::span<const Slot> values, const ValuePrinter& printer) {
  std::set<Slot> numbers;
  for (const Slot value : values) {
    if (MadeString::mayBeIn(value)) numbers.insert(value);
  }
  for (const Slot number : numbers) {
    const MadeString* string = printer.findMade(number);
    if (string != nullptr) chunk.payloadBytes += sizeof(MadeString) + chunk.strings.emplace_back(*string).text.size();
  }
}

void TraceWindow::openChunk() {
  std::size_t bytes = 0;
  for (const Chunk& chunk : chunks_) bytes += chunk.payloadBytes;
  Chunk reused;
  while (chunks_.size() > 1) {
    const bool hasEnough = end_ - chunks_[1].first >= budget_.events;
    if (!hasEnough && bytes <= budget_.bytes) break;
    fullOfBytes_ = !hasEnough;
    bytes -= chunks_.front().payloadBytes;
    reused = std::move(chunks_.front());
    chunks_.pop_front();
  }
  reused.first = end_;
  reused.records.clear();
  reused.arena->release();
  reused.strings.clear();
  reused.payloadBytes = 0;
  chunks_.push_back(std::move(reused));
}

void TraceWindow::restartAt(EventNumber number) {
  chunks_.clear();
  end_ = number;
  fullOfBytes_ = false;
}

void TraceWindow::dropFrom(EventNumber number) {
  if (number >= end_) return;
  while (!chunks_.empty() && chunks_.back().first >= number) chunks_.pop_back();
  end_ = number;
  if (chunks_.empty()) return;
  Chunk& chunk = chunks_.back();
  const auto kept = static_cast<std::size_t>(number - chunk.first);
  if (kept == chunk.records.size()) return;
  chunk.payloadBytes = chunk.records[kept].bytesBefore;
  chunk.strings.resize(chunk.records[kept].firstString);
  chunk.records.resize(kept);
}

const TraceWindow::Chunk& TraceWindow::chunkOf(EventNumber number) const {
  return *(std::ranges::upper_bound(chunks_, number, {}, &Chunk::first) - 1);
}

std::span<const MadeString> TraceWindow::stringsOf(EventNumber number) const {
  const Chunk& chunk = chunkOf(number);
  const auto place = static_cast<std::size_t>(number - chunk.first);
  const Index end = place + 1 == chunk.records.size() ? sizeOf(chunk.strings) : chunk.records[place + 1].firstString;
  return std::span(chunk.strings).first(end).subspan(chunk.records[place].firstString);
}

const TraceEvent& TraceWindow::at(EventNumber number) const {
  const Chunk& chunk = chunkOf(number);
  return chunk.records[static_cast<std::size_t>(number - chunk.first)].event;
}

}  // namespace arche
