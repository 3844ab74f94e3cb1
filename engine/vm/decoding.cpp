// Takes operands apart, and finds the outlet of each send.
#include "engine/vm/decoding.h"

#include "engine/program/entry_points.h"
#include "engine/vm/float_shapes.h"

namespace arche::vm {
namespace {

void findOutlets(const Program& program, std::vector<DecodedInstruction>& code) {
  const std::vector<Index> owners = ownersOf(program, entryPointsOf(program));
  for (Index function = 0; function < owners.size(); ++function) {
    if (owners[function] == kNone) continue;
    for (Index at = program.functions[function].entry; at < program.functions[function].end; ++at) {
      const Instruction& i = program.code[at];
      if (isSend(i.op)) code[at].n = program.components[owners[function]].ports[i.n].outletOf(i.a, 0);
    }
  }
}

}  // namespace

std::vector<DecodedInstruction> decode(const Program& program, Probing probing) {
  std::vector<DecodedInstruction> result;
  result.reserve(program.code.size());
  for (const Instruction& i : program.code) {
    const bool isProbed = probing == Probing::On && shapeOf(i.op) != FloatShape::Smooth;
    result.push_back({isProbed ? kProbed : handlerOf(i.op), spaceOf(i.a), spaceOf(i.b), spaceOf(i.c), i.n,
                      offsetOf(i.a), offsetOf(i.b), offsetOf(i.c)});
  }
  findOutlets(program, result);
  return result;
}

}  // namespace arche::vm
