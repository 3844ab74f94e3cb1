// What the compilers of bodies and of equations know about the built-in functions.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/random.h"
#include "engine/program/bytecode.h"
#include "engine/program/network.h"
#include "engine/syntax/body_tree.h"

namespace arche {

const std::vector<std::string>& builtInNames();
// False of those that give way to any function or type of their name, in every language.
bool isBuiltIn(std::string_view name);
std::optional<random::Distribution> findDistribution(std::string_view name);

// A row of engine/program/maths_functions.h.
struct MathsFunction {
  std::string_view name;
  Op op;
  std::size_t arguments = 1;
  Formula formula = Formula::Sum;

  // The others take integers and durations too, and keep their type.
  [[nodiscard]] bool isOnlyOfFloats() const { return op != Op::AbsFloat && op != Op::MinFloat && op != Op::MaxFloat; }
};

std::span<const MathsFunction> mathsFunctions();
// Null when there is none of that name.
const MathsFunction* findMaths(std::string_view name);

// Throws unless the call has from `fewest` to `most` arguments.
void requireArguments(const Expr& call, std::size_t fewest, std::size_t most);

// `min`, `max` and `clamp` work through their arguments from the left, keeping the larger or the smaller of each two.
bool isExtreme(const Expr& call);
void requireExtremeArguments(const Expr& call);
bool keepsLarger(const Expr& call, std::size_t argument);

}  // namespace arche
