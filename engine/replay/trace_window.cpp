#include "engine/replay/trace_window.h"

#include <algorithm>
#include <set>
#include <utility>

namespace arche {
namespace {

constexpr std::size_t kChunkEvents = 4096;
constexpr std::size_t kChunkBytes = 1U << 20U;

}  // namespace

void TraceWindow::append(const TraceEvent& event, const Run& run) {
  if (chunks_.empty() || chunks_.back().records.size() >= kChunkEvents || chunks_.back().payloadBytes() > kChunkBytes) {
    openChunk();
  }
  Chunk& chunk = chunks_.back();
  chunk.records.push_back({event.time, event.until, event.part, event.from, event.to, event.subject,
                           sizeOf(chunk.values), sizeOf(chunk.text), sizeOf(chunk.strings), event.kind});
  // A loop, since payloads are mostly a slot or two and a call to copy them would cost more.
  for (const Slot value : event.values) chunk.values.push_back(value);
  if (!event.text.empty()) chunk.text += event.text;
  if (run.hasMadeStrings()) keepStrings(chunk, event.values, run.values());
  ++end_;
}

void TraceWindow::keepStrings(Chunk& chunk, std::span<const Slot> values, const ValuePrinter& printer) {
  std::set<Slot> numbers;
  for (const Slot value : values) {
    if (MadeString::mayBeIn(value)) numbers.insert(value);
  }
  for (const Slot number : numbers) {
    const MadeString* string = printer.findMade(number);
    if (string != nullptr) chunk.stringBytes += sizeof(MadeString) + chunk.strings.emplace_back(*string).text.size();
  }
}

void TraceWindow::openChunk() {
  std::size_t bytes = 0;
  for (const Chunk& chunk : chunks_) bytes += chunk.payloadBytes();
  Chunk reused;
  while (chunks_.size() > 1) {
    const bool hasEnough = end_ - chunks_[1].first >= budget_.events;
    if (!hasEnough && bytes <= budget_.bytes) break;
    fullOfBytes_ = !hasEnough;
    bytes -= chunks_.front().payloadBytes();
    reused = std::move(chunks_.front());
    chunks_.pop_front();
  }
  reused.first = end_;
  reused.records.clear();
  reused.values.clear();
  reused.text.clear();
  reused.strings.clear();
  reused.stringBytes = 0;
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
  chunk.values.resize(chunk.records[kept].values);
  chunk.text.resize(chunk.records[kept].text);
  chunk.strings.resize(chunk.records[kept].strings);
  chunk.records.resize(kept);
}

const TraceWindow::Chunk& TraceWindow::chunkOf(EventNumber number) const {
  return *(std::ranges::upper_bound(chunks_, number, {}, &Chunk::first) - 1);
}

std::span<const MadeString> TraceWindow::stringsOf(EventNumber number) const {
  const Chunk& chunk = chunkOf(number);
  const auto place = static_cast<std::size_t>(number - chunk.first);
  const Index end = place + 1 == chunk.records.size() ? sizeOf(chunk.strings) : chunk.records[place + 1].strings;
  return std::span(chunk.strings).first(end).subspan(chunk.records[place].strings);
}

TraceEvent TraceWindow::at(EventNumber number) const {
  const Chunk& chunk = chunkOf(number);
  const auto place = static_cast<std::size_t>(number - chunk.first);
  const Record& record = chunk.records[place];
  const bool isLast = place + 1 == chunk.records.size();
  const Index valuesEnd = isLast ? sizeOf(chunk.values) : chunk.records[place + 1].values;
  const Index textEnd = isLast ? sizeOf(chunk.text) : chunk.records[place + 1].text;
  return {record.time,
          record.kind,
          record.part,
          record.from,
          record.to,
          record.subject,
          record.until,
          std::span(chunk.values).subspan(record.values, valuesEnd - record.values),
          std::string_view(chunk.text).substr(record.text, textEnd - record.text)};
}

}  // namespace arche
