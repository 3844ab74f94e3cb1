// What reaches a run from outside. With the Program and the seed, its inputs decide a run completely.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/program/names.h"
#include "engine/program/values.h"

namespace arche {

struct Input {
  enum class Kind : std::uint8_t {
    Inject,   // a message from "you" to `port`
    Emit,     // a message from `port`, as if its part had sent it
    Reading,  // a plant's message from the sensor's `port`
    Assign,   // `value` into the var at `probe`
    Push,     // `amount` onto the source at `probe`
  };

  Kind kind = Kind::Inject;
  Time time = 0;
  Index port = kNone;
  Index message = kNone;
  Literal value;
  std::string name;  // of `probe`
  Probe probe;
  double amount = 0;
  Time duration = kNever;  // of a pulse
};

// These check everything, so a run never meets a bad input. They throw a Refusal that names what is wrong.

// An Inject, Emit or Reading at `part.port`.
Input messageInput(const Program& program, const Names& names, Input::Kind kind, Time time, std::string_view port,
                   std::string_view message, const nlohmann::json& payload);
// A step when `duration` is kNever.
Input pushInput(const Program& program, const Names& names, Time time, std::string_view name, double amount,
                Time duration);

// Saved inputs: `{ "format": 1, "inputs": [...] }` or the bare list, in any encoding that a model may have.
// The result is in order of time.
std::vector<Input> readInputs(const Program& program, const Names& names, std::string_view bytes);
// One entry of that list, for an Inject or a Push.
void appendInputJson(std::string& out, const Program& program, const Input& input);

void sortByTime(std::vector<Input>& inputs);

}  // namespace arche
