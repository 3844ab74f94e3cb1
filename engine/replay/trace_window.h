// An unbroken stretch of the trace, as records and not as text. It forgets its oldest as it grows, a chunk at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

#include "engine/replay/cursor.h"

namespace arche {

struct WindowBudget {
  EventNumber events = 100'000;
  std::size_t bytes = 48U << 20U;  // matters only when payloads are large
};

class TraceWindow {
 public:
  explicit TraceWindow(WindowBudget budget) : budget_(budget) {}

  // An event that it has, or has had, is passed over. One beyond its end starts it afresh.
  void record(EventNumber number, const TraceEvent& event, const Run& run) {
    if (number > end_) restartAt(number);
    if (number == end_) append(event, run);
  }
  void restartAt(EventNumber number);
  void dropFrom(EventNumber number);

  [[nodiscard]] EventNumber first() const { return chunks_.empty() ? end_ : chunks_.front().first; }
  [[nodiscard]] EventNumber end() const { return end_; }
  // True when the budget of bytes, not of events, decided where it starts.
  [[nodiscard]] bool isFullOfBytes() const { return fullOfBytes_; }
  // It lasts until the window next changes.
  [[nodiscard]] const TraceEvent& at(EventNumber number) const;
  // Copies of the made strings among the event's values, which the run may have freed since. They last as long.
  [[nodiscard]] std::span<const MadeString> stringsOf(EventNumber number) const;

 private:
  struct Record {
    TraceEvent event;  // what it borrows is in its chunk's arena
    // How much the chunk had before it, for when the window is cut short there.
    Index firstString = 0;
    Index bytesBefore = 0;
  };

  struct Chunk {
    EventNumber first = 0;
    std::vector<Record> records;
    // What is put here never moves, so the records can point into it.
    std::unique_ptr<std::pmr::monotonic_buffer_resource> arena =
        std::make_unique<std::pmr::monotonic_buffer_resource>();
    std::vector<MadeString> strings;
    std::size_t payloadBytes = 0;
  };

  [[nodiscard]] const Chunk& chunkOf(EventNumber number) const;
  void append(const TraceEvent& event, const Run& run);
  // These make a record refer to the chunk's own copy of what it borrows.
  static void keep(Chunk& chunk, std::span<const Slot>& values, const Run& run);
  static void keep(Chunk& chunk, std::string_view& text, const Run& run);
  static void keepStrings(Chunk& chunk, std::span<const Slot> values, const ValuePrinter& printer);
  void openChunk();

  WindowBudget budget_;
  std::deque<Chunk> chunks_;
  EventNumber end_ = 0;
  bool fullOfBytes_ = false;
};

// Feeds a window.
class WindowSink : public NumberedSink {
 public:
  explicit WindowSink(TraceWindow& window) : window_(window) {}
  void write(const TraceEvent& event) override { window_.record(next++, event, *run); }

 private:
  TraceWindow& window_;
};

}  // namespace arche
