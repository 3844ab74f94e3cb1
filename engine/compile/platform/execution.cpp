// CPUs, and which of them each part spends its time on.
#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/platform/deployment.h"
#include "engine/compile/vocabulary.h"

namespace arche {
namespace {

void addCpu(Deployment& deployment, const Names& names, const Deployed& member, Index& allCores) {
  // It has its row even if it is wrong, so that a thread which names it is no further error.
  const Index row = sizeOf(deployment.platform.cpus);
  deployment.cpusByName.emplace(member.name, row);
  Cpu& cpu = deployment.platform.cpus.emplace_back(Cpu{member.name});
  BlockReader block(deployment.assembly, member, member.decl->properties, "a cpu", vocabulary().cpu);
  if (const Expr* cores = block.find("cores")) {
    cpu.cores = static_cast<Index>(block.integerIn(*cores, 1, limits::kCores, "the number of cores"));
    allCores += cpu.cores;
    if (allCores > limits::kAllCores - limits::kParts) {
      deployment.unit.diagnostics.fatal(
          cores->span, concat("with this, the CPUs have more than ", limits::kAllCores - limits::kParts,
                              " cores; that is the limit"));
    }
  }
  if (const Expr* policy = block.find("policy"))
    cpu.policy = static_cast<Policy>(BlockReader::choice(*policy, vocabulary().policies, "policy"));
  if (const Expr* time = block.find("switch")) cpu.switchTime = block.constants().duration(*time, "a switch");
  if (const Expr* slice = block.find("slice")) {
    cpu.slice = block.constants().positiveDuration(*slice, "a slice");
    if (cpu.policy == Policy::Cooperative)
      throw SourceError(slice->span, "a cooperative CPU never preempts, so it has no slices; remove one of the two");
  }
  const Expr* parts = block.find("parts");
  if (parts == nullptr) return;
  for (const auto& [part, span] : block.parts(names, *parts)) {
    const Index other = std::exchange(deployment.cpuOfPart[part], row);
    if (other == kNone || other == row) continue;
    throw SourceError(span,
                      concat('`', deployment.program.parts[part].path, "` is on ", deployment.platform.cpus[other].name,
                             " already; list it once, and move single threads with their `cpu`"));
  }
}

std::vector<FunctionWcet> wcetsOf(Deployment& deployment, Index part) {
  Constants constants = deployment.assembly.constantsIn(part);
  std::vector<FunctionWcet> wcets;
  for (const auto& [name, function] : deployment.assembly.infoOf(part).functions) {
    const Expr* value = findProperty(deployment.unit.functions[function].decl->properties, "wcet");
    if (value == nullptr) continue;
    const std::string owner = concat("fn ", joinPath(deployment.program.parts[part].path, name));
    wcets.push_back({function, readWcet(deployment.assembly, constants, *value, owner)});
  }
  std::ranges::sort(wcets, {}, &FunctionWcet::function);
  return wcets;
}

}  // namespace

void addCpus(Deployment& deployment, const Names& names) {
  const std::vector<Part>& parts = deployment.program.parts;
  deployment.cpuOfPart.assign(parts.size(), kNone);
  Index allCores = 0;
  deployment.forEach(PlatformDecl::Kind::Cpu,
                     [&](const Deployed& member) { addCpu(deployment, names, member, allCores); });
  for (Index part = 1; part < parts.size(); ++part) {
    if (deployment.cpuOfPart[part] == kNone) deployment.cpuOfPart[part] = deployment.cpuOfPart[parts[part].parent];
  }
}

ExecutionTime readWcet(Assembly& assembly, Constants& constants, const Expr& value, std::string_view owner) {
  const bool isRange = value.kind == ExprKind::Range;
  ExecutionTime time{constants.duration(isRange ? value.operands[0] : value, "a wcet"),
                     constants.duration(isRange ? value.operands[1] : value, "a wcet")};
  if (time.least > time.most) throw SourceError(value.span, "this range is backwards; write its low end first");
  if (time.least < time.most) time.stream = assembly.addOwnStream(concat("wcet ", owner));
  return time;
}

// Only a part that takes time gets a row, and a CPU of its own if it has none.
void placeParts(Deployment& deployment) {
  Program& program = deployment.program;
  std::vector<std::vector<Thread*>> threads(program.parts.size());
  for (Thread& thread : program.threads) threads[thread.part].push_back(&thread);
  for (Index part = 0; part < program.parts.size(); ++part) {
    const bool takesTime =
        deployment.assembly.infoOf(part).takesTime ||
        std::ranges::any_of(threads[part], [](const Thread* thread) { return thread->wcet.most > 0; });
    if (!takesTime) {
      for (Thread* thread : threads[part]) thread->cpu = thread->core = kNone;
      continue;
    }
    Index cpu = deployment.cpuOfPart[part];
    if (cpu == kNone) {
      cpu = sizeOf(program.platform.cpus);
      program.platform.cpus.push_back({program.parts[part].path, part});
    }
    for (Thread* thread : threads[part]) {
      if (thread->cpu == kNone) thread->cpu = cpu;
    }
    deployment.unit.diagnostics.attempt(
        [&] { program.platform.timedParts.push_back({part, cpu, wcetsOf(deployment, part)}); });
  }
}

}  // namespace arche
