// An unbroken stretch of the trace, as compact records. It forgets its oldest as it grows, a chunk at a time, and
// reuses their memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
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
  // Its `values` and `text` last until the window next changes.
  [[nodiscard]] TraceEvent at(EventNumber number) const;
  // Copies of the made strings among the event's values, which the run may have freed since. They last as long.
  [[nodiscard]] std::span<const MadeString> stringsOf(EventNumber number) const;

 private:
  struct Record {
    Time time;
    Time until;
    Index part;
    Index from;
    Index to;
    Index subject;
    // Where its values, text and strings start in the chunk. The next record says where they end.
    Index values;
    Index text;
    Index strings;
    TraceKind kind;
  };

  struct Chunk {
    EventNumber first = 0;
    std::vector<Record> records;
    std::vector<Slot> values;
    std::string text;
    std::vector<MadeString> strings;
    std::size_t stringBytes = 0;

    [[nodiscard]] std::size_t payloadBytes() const { return values.size() * sizeof(Slot) + text.size() + stringBytes; }
  };

  [[nodiscard]] const Chunk& chunkOf(EventNumber number) const;
  void append(const TraceEvent& event, const Run& run);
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
