// Answers why something happened: the few steps before it that it most directly follows from, in words.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/base/json_writer.h"
#include "engine/drive/core/judge.h"
#include "engine/replay/cursor.h"

namespace arche {

// About a record of the trace, or else about values as they were at one point.
struct Question {
  struct Value {
    std::string name;
    std::string text;
    Index part = kNone;
  };

  RunPoint at;  // just after the record
  bool isOfRecord = false;
  std::vector<Value> values;
};

// About the first thing that went wrong. Nothing for a pass, or for a run that did not start.
std::optional<Question> questionOf(const CaseResult& result);

struct Explanation {
  struct Value {
    std::string text;    // `name = value`
    Index step = kNone;  // that last changed it
  };
  struct Line {
    Time time = 0;
    std::string text;  // it names other steps as `#3`, counting from 1
    std::string place;
    std::vector<EventNumber> records;
  };

  std::vector<Value> values;
  std::vector<Line> steps;  // in order of time

  [[nodiscard]] std::string text() const;
  void write(JsonWriter& json) const;
};

// Replays twice from `start`, and sees nothing that came before that.
Explanation explain(const Cursor& start, std::span<const Input> inputs, const Question& question);

}  // namespace arche
