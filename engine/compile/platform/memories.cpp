// How much of a memory the vars and the stacks of its parts take. Nothing changes that during a run.
#include <algorithm>
#include <bit>

#include "engine/base/text.h"
#include "engine/compile/platform/deployment.h"
#include "engine/compile/vocabulary.h"
#include "engine/program/fault.h"
#include "engine/program/string_slots.h"

namespace arche {
namespace {

// A string counts as its first value.
std::int64_t bytesOfVars(const Program& program, Index part) {
  std::int64_t bytes = 0;
  for (const Variable& variable : program.componentOf(part).variables) {
    if (variable.kind != VariableKind::Var) continue;
    bytes += packedSize(program, variable.type);
    forEachString(program, variable.type, program.parts[part].data + variable.offset,
                  [&](Index slot) { bytes += std::ssize(program.strings[static_cast<Index>(program.data[slot])]); });
  }
  return bytes;
}

void addMemory(Deployment& deployment, const Names& names, const Deployed& member,
               const std::vector<std::int64_t>& stacksOfParts) {
  const Program& program = deployment.program;
  BlockReader block(deployment.assembly, member, member.decl->properties, "a memory", vocabulary().memory);
  const Expr& size = block.require("size", "64KiB");
  Memory memory{member.name, block.integerIn(size, 0, kLargestExactInteger, "a size")};
  std::set<Index> parts;
  for (const auto& [part, span] : block.parts(names, block.require("parts", "[door]"))) {
    const auto [first, end] = withInnerParts(program, part);
    for (Index inner = first; inner < end; ++inner) parts.insert(inner);
  }
  std::int64_t stacks = 0;
  for (const Index part : parts) {
    memory.used += bytesOfVars(program, part);
    stacks += stacksOfParts[part];
  }
  memory.used += stacks;
  if (memory.used > memory.size) {
    throw SourceError(size.span, concat(member.name, " holds ", memory.size, " bytes, but its parts need ", memory.used,
                                        ": ", memory.used - stacks, " for vars and ", stacks,
                                        " for stacks; make it larger, or them smaller"));
  }
  deployment.platform.memories.push_back(std::move(memory));
}

}  // namespace

void addMemories(Deployment& deployment, const Names& names) {
  const Program& program = deployment.program;
  std::vector<std::int64_t> stacks(program.parts.size());
  for (Index i = 0; i < program.threads.size(); ++i) stacks[program.threads[i].part] += deployment.stacks[i];
  deployment.forEach(PlatformDecl::Kind::Memory,
                     [&](const Deployed& member) { addMemory(deployment, names, member, stacks); });
}

}  // namespace arche
