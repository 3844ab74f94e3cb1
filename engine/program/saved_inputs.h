// The file of `--inputs`. Format 1 holds inputs that come on top of all that a run does by itself. Format 2, which
// `--shrink` writes, says what its entries take the place of, so an older reader refuses it and does not misread it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/program/input.h"
#include "engine/program/scripted_chance.h"

namespace arche {

struct SavedInputs {
  std::vector<Input> inputs;                     // in order of time
  std::shared_ptr<const ScriptedChance> chance;  // null leaves chance to the seed
  std::optional<std::uint64_t> seed;
};

// The whole file or the bare list, in any encoding that a model may have. Throws a Refusal that names what is wrong.
SavedInputs readSavedInputs(const Program& program, const Names& names, std::string_view bytes);
// The whole file, with one entry to a line so that it can be edited and compared.
std::string writeSavedInputs(const Program& program, const SavedInputs& saved);
// The bare list. It leaves out the readings of plants and FMUs.
std::string writeInputs(const Program& program, std::span<const Input> inputs);

// `{ "fault": "stuck", "targets": ["s.out.v"], "value": 0 }`, which is how one is saved.
FaultInput faultInput(const Program& program, const Names& names, const nlohmann::json& described);
// Likewise, `{ "kind": "force", "body": "pole", "force": [5, 0, 0] }`, or "drag" with `to` in place of `force`.
BodyInput bodyInput(const Program& program, const nlohmann::json& described);

}  // namespace arche
