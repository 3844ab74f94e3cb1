// A deployment's periodic threads. With the platform off only the period, the offset and the step are read, so that the
// other properties may hold anything.
#include "engine/base/text.h"
#include "engine/compile/platform/deployment.h"
#include "engine/compile/vocabulary.h"

namespace arche {
namespace {

void findStep(Assembly& assembly, Constants& constants, const Expr& step, Thread& thread) {
  // The path leads through parts, and its last step is a function of the part that it reaches.
  const std::vector<const Expr*> all = pathSteps(step);
  std::span<const Expr* const> steps = all;
  thread.part = followParts(assembly, 0, constants, steps);
  const ComponentInfo& info = assembly.infoOf(thread.part);
  if (steps.empty() || steps[0]->kind == ExprKind::Element)
    throw SourceError(step.span, "a step is a part's function, as in `client.tick`");
  const Name& name = steps[0]->name;
  const auto found = info.functions.find(name.text);
  if (found == info.functions.end() || steps.size() > 1) {
    const bool isLast = steps.size() == 1 && thread.part != 0;
    std::vector<std::string> names = isLast ? info.functionNames() : info.memberNames({Member::Kind::Part});
    throw SourceError(name.span, withCure(concat(info.decl->name.text, isLast ? " has no function `" : " has no part `",
                                                 name.text, '`'),
                                          suggestion(name.text, names)));
  }
  thread.function = found->second;
  if (thread.function == kNone) throw SourceError::alreadyReported();
  if (!assembly.unit.functions[thread.function].parameters.empty()) {
    throw SourceError(step.span,
                      concat("a thread has no arguments to give ", name.text, "; step a function that takes none"));
  }
}

void placeThread(const Deployment& deployment, BlockReader& block, Thread& thread) {
  const std::vector<Cpu>& all = deployment.platform.cpus;
  thread.cpu = deployment.cpuOfPart[thread.part];
  if (const Expr* cpu = block.find("cpu")) {
    const std::string name =
        pathSteps(*cpu).empty() ? std::string(deployment.unit.sources.text(cpu->span)) : block.path(*cpu);
    const auto found = deployment.cpusByName.find(name);
    if (found == deployment.cpusByName.end()) {
      const std::string cure =
          all.empty() ? concat("declare it, as in `cpu ", name, " { cores: 1 }`") : suggestion(name, namesOf(all));
      throw SourceError(cpu->span, withCure(concat("there is no cpu `", name, '`'), cure));
    }
    thread.cpu = found->second;
  }
  if (const Expr* core = block.find("core")) {
    const Index cores = thread.cpu == kNone ? 1 : all[thread.cpu].cores;
    thread.core = static_cast<Index>(
        block.integerIn(*core, 0, cores - 1, concat("its CPU has ", counted(cores, "core"), ", so this")));
  }
}

void addThread(Deployment& deployment, const Deployed& member) {
  Assembly& assembly = deployment.assembly;
  BlockReader block(assembly, member, member.decl->properties, "a thread", vocabulary().thread);
  Constants& constants = block.constants();
  const Expr* period = block.find("period");
  const Expr* step = block.find("step");
  if (period == nullptr || step == nullptr) {
    throw SourceError(member.decl->name.span,
                      "a thread needs a period and a step, as in `{ period: 10ms  step: client.tick }`");
  }
  Thread thread{.name = member.name, .place = deployment.unit.place(member.decl->name.span)};
  thread.offset = thread.deadline = thread.period = constants.positiveDuration(*period, "a period");
  if (const Expr* offset = block.find("offset")) thread.offset = constants.duration(*offset, "an offset");
  findStep(assembly, constants, *step, thread);

  std::int64_t stack = 0;
  if (deployment.platform.exists) {
    constexpr Slot kLargestStack = Slot{1} << 32;
    if (const Expr* value = block.find("priority")) thread.priority = constants.priority(*value);
    if (const Expr* value = block.find("deadline")) thread.deadline = constants.positiveDuration(*value, "a deadline");
    if (const Expr* value = block.find("stack")) stack = block.integerIn(*value, 0, kLargestStack, "a stack's bytes");
    if (const Expr* value = block.find("wcet"))
      thread.wcet = readWcet(assembly, constants, *value, "thread " + thread.name);
    placeThread(deployment, block, thread);
  }
  deployment.stacks.push_back(stack);
  deployment.program.threads.push_back(std::move(thread));
}

}  // namespace

void addThreads(Deployment& deployment) {
  deployment.forEach(PlatformDecl::Kind::Thread, [&](const Deployed& member) { addThread(deployment, member); });
}

}  // namespace arche
