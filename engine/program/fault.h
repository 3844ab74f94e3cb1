// A fault, or the end of one, with its names resolved. A block, a flag, a test plan and the page all make theirs here,
// so each is refused in the same words.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/program/names.h"

namespace arche {

// The parts from `first` up to `end`: one part with all that is inside it.
struct PartRange {
  Index first = 0;
  Index end = 0;

  bool operator==(const PartRange&) const = default;
};

// What a cut severs: a bus; or every link of `port`; or, with `farPort`, only those from the one to the other.
struct Cut {
  Index bus = kNone;
  Index port = kNone;
  Index farPort = kNone;

  auto operator<=>(const Cut&) const = default;
};

struct FaultInput {
  FaultKind kind = FaultKind::Heal;
  std::vector<std::string> targets;  // as they were written
  std::string value;                 // what a stuck field holds, as JSON; empty for its last value

  std::vector<PartRange> parts;  // in order, and apart from each other
  Cut cut;                       // also of a `heal` that names what it heals
  // Of a stuck field.
  Index port = kNone;
  Probe field;
  Slot held = 0;
};

// These throw a Refusal that names what is wrong.
FaultKind faultKindNamed(std::string_view name);
FaultInput faultInput(const Program& program, const Names& names, FaultKind kind, std::vector<std::string> targets,
                      const nlohmann::json* value = nullptr);
// What a block does, or each of the things that it draws from.
std::vector<FaultInput> choicesOf(const Program& program, const Names& names, const PlannedFault& planned);

// The part of that path; or each part of the array, if it names one.
std::vector<Index> partsNamed(const Names& names, std::string_view path);
PartRange withInnerParts(const Program& program, Index part);
bool isAmong(std::span<const PartRange> parts, Index part);

}  // namespace arche
