// The verifier passes all that the compiler makes, and nothing that would let a run go astray.
#include "engine/program/verifier.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>

#include "engine/base/text.h"
#include "engine/program/disassembler.h"
#include "engine/program/number_runs.h"
#include "engine/program/stored_form.h"
#include "tests/fuzz/tampering.h"
#include "tests/support/model.h"
#include "tools/host/files.h"

namespace arche::test {
namespace {

const Program& soundProgram() {
  static const Program kProgram = compileFile("tests/fuzz/tables.arche");
  return kProgram;
}

const Program& platformProgram() {
  static const Program kProgram = compileFile("tests/fuzz/platform.arche", {.platform = PlatformIs::On});
  return kProgram;
}

void expectFault(const std::string& rule, const std::function<void(Program&)>& damage,
                 Program program = soundProgram()) {
  damage(program);
  EXPECT_THAT(verify(program).value_or("no fault"), testing::HasSubstr(rule));
}

Function& functionNamed(Program& program, std::string_view name) {
  return *std::ranges::find_if(program.functions, [&](const Function& function) { return function.name == name; });
}

Instruction& firstIn(Program& program, std::string_view function, Op op) {
  return *std::find_if(program.code.begin() + functionNamed(program, function).entry, program.code.end(),
                       [op](const Instruction& i) { return i.op == op; });
}

Component& workerOf(Program& program) { return program.components[findNamed(program.components, "Worker")]; }

// A `main` of this code, with a frame of 8 slots. Its jumps count from its start.
Program withCode(std::vector<Instruction> code) {
  Program program = compile("component C { fn main() ```arche wait 1ms ``` } system S { part c: C }");
  code.push_back({Op::Return});
  program.code = code;
  program.codePlaces.assign(code.size(), 0);
  program.functions[0] = {0, sizeOf(code), 8};
  program.largestFrame = 8;
  return program;
}

TEST(Verifier, PassesEveryTestModelAndExample) {
  int built = 0;
  for (const char* folder : {"examples", "tests/models", "tests/page/models", "tests/fuzz"}) {
    for (const std::string& path : modelsUnder(folder)) {
      const Model model(projectPath(path), readSourceFile);
      for (const PlatformIs platform : {PlatformIs::Off, PlatformIs::On}) {
        const std::optional<Program> program = instantiate(model, {.platform = platform}).takeProgram();
        if (!program) continue;
        ++built;
        ASSERT_EQ(verify(*program), std::nullopt) << path;
        EXPECT_THAT(disassemble(*program), testing::StartsWith("system ")) << path;
      }
    }
  }
  EXPECT_GT(built, 150);
}

TEST(Verifier, StandsBetweenARightChecksumAndARun) {
  Program program = soundProgram();
  EXPECT_NO_THROW(readProgram(writeProgram(program)));
  program.ports[0].part = sizeOf(program.parts);
  EXPECT_THROW(readProgram(writeProgram(program)), Refusal);
}

TEST(Verifier, KeepsASharedFunctionOutOfItsCallersParts) {
  const Program program = compile(R"(
fn twice(n: int64) -> int64 ```arche return n + n ```
component A { var n = 1  fn main() ```arche n = twice(n) ``` }
component B { var n = 1  fn main() ```arche n = twice(n) ``` }
system S { part a: A  part b: B })");
  expectFault(
      "an operand's range", [](Program& p) { firstIn(p, "twice", Op::AddInt).b = operand(Space::Part, 0); }, program);
}

TEST(Verifier, KeepsOperandsInTheirSpaces) {
  expectFault("an operand's range", [](Program& p) { functionNamed(p, "answer").frameSize = 4; });
  expectFault("an operand's range", [](Program& p) { p.constants.pop_back(); });
  // `tick` is started by a thread, with no message.
  expectFault("an operand's range", [](Program& p) { firstIn(p, "tick", Op::Wait).b = operand(Space::Message, 0); });
  expectFault("an operand's range",
              [](Program& p) { firstIn(p, "answer", Op::JumpUnlessMessage).c = findNamed(p.messages, "TELL"); });
  expectFault("where a payload lies", [](Program& p) {
    Instruction& readsField = (&firstIn(p, "answer", Op::JumpUnlessMessage))[1];
    readsField = {.op = Op::Reply, .n = findNamed(p.messages, "TELL"), .b = readsField.b};
  });
  expectFault("writes to", [](Program& p) { firstIn(p, "tick", Op::AddInt).a = operand(Space::Constant, 0); });
  expectFault("writes to",
              [](Program& p) { firstIn(p, "tick", Op::AddInt).a = operand(Space::Part, workerOf(p).machine.sets); });
  expectFault("a callee's frame", [](Program& p) { firstIn(p, "answer", Op::Call).a = operand(Space::Frame, 0); });
}

TEST(Verifier, LetsCodeGoBackwardsOnlyByBurningFuel) {
  EXPECT_EQ(verify(withCode({{Op::Loop, 0}})), std::nullopt);
  expectFault("a jump's target", [](Program& p) { p.code[0].op = Op::Jump; }, withCode({{Op::Loop, 0}}));
  expectFault("a function's end", [](Program& p) { p.code.back().op = Op::TouchNetwork; }, withCode({}));
}

TEST(Verifier, FollowsAnIndexFromItsCheckToItsUse) {
  const Operand index = operand(Space::Frame, 1);
  const Instruction check{.op = Op::CheckIndex, .n = 4, .b = index};
  const Instruction load{Op::LoadAt, 1, operand(Space::Frame, 0), operand(Space::Frame, 4), index};
  const auto isSound = [](std::vector<Instruction> code) { return !verify(withCode(std::move(code))); };
  EXPECT_TRUE(isSound({check, load}));
  EXPECT_TRUE(isSound({check, {Op::JumpIf, 3}, check, load}));
  EXPECT_TRUE(isSound({check, {Op::Wait, 2}, load}));

  EXPECT_FALSE(isSound({load}));
  EXPECT_FALSE(isSound({{.op = Op::CheckIndex, .n = 5, .b = index}, load}));
  EXPECT_FALSE(isSound({check, {Op::AddInt, 0, index, index, index}, load}));
  EXPECT_FALSE(isSound({{Op::JumpIf, 2}, check, load}));
  EXPECT_FALSE(isSound({check, {Op::Now, 0, index}, load}));
  EXPECT_FALSE(isSound({check, {Op::Copy, 2, 0, operand(Space::Frame, 4)}, load}));
  EXPECT_FALSE(isSound({check, load, {Op::Now, 0, index}, {Op::Loop, 1}}));
  EXPECT_FALSE(isSound({check, {Op::Wait, 1}, load}));
  EXPECT_FALSE(isSound({check, {Op::Call, 0, operand(Space::Frame, 2)}, load}));
  expectFault("a port's index", [](Program& p) { firstIn(p, "tick", Op::CheckIndex).n = 3; });
}

TEST(Verifier, RefusesAGuardThatWaitsInAFunctionThatItCalls) {
  expectFault("must not wait", [](Program& p) {
    const Index tick = findNamed(p.functions, "tick");
    p.code[functionNamed(p, "a guard").entry] = {Op::Call, tick, operand(Space::Frame, 1)};
  });
}

TEST(Verifier, RefusesTablesThatWouldLoopOrOverlap) {
  expectFault("inner type", [](Program& p) {
    const auto array = std::ranges::find(p.types, TypeKind::Array, &Type::kind);
    array->element = static_cast<Index>(array - p.types.begin());
  });
  expectFault("the tree of states", [](Program& p) { workerOf(p).machine.states[4].parent = 4; });
  expectFault("a function", [](Program& p) { p.functions.push_back(functionNamed(p, "tick")); });
  expectFault("a port's outlets", [](Program& p) { ++workerOf(p).ports[1].firstOutlet; });
  expectFault("a thread", [](Program& p) { p.threads[0].period = 0; });
  expectFault("an FMU's part", [](Program& p) { p.fmus.push_back({.part = 1000}); });
  expectFault("a route's end", [](Program& p) { p.routes[0].latency = -1; });
  expectFault("layout", [](Program& p) { workerOf(p).variables[0].offset = workerOf(p).machine.sets; });
  expectFault("the engine keeps",
              [](Program& p) { p.data[p.parts[Names(p).part("board.worker")].data + workerOf(p).machine.sets] = 1; });
}

TEST(Verifier, PrintsAStringOrAnEnumThatNamesNothingAsEmpty) {
  Program program = soundProgram();
  for (const char* name : {"board.worker.text", "board.worker.mode"}) {
    program.data[Names(program).probe(name).slot] = -7;
    ASSERT_EQ(verify(program), std::nullopt);
    EXPECT_EQ(Simulation(program).value(name), "\"\"");
  }
}

// These two are the fuzz targets `tables` and `restamped`, for a moment. They tell most under the sanitizers.
TEST(Verifier, PassesNoEditThatUpsetsARun) {
  std::mt19937 random(1);
  for (const char* path :
       {"tests/fuzz/tables.arche", "tests/fuzz/host.arche", "tests/fuzz/platform.arche", "tests/fuzz/waiting.arche"}) {
    Program sound = std::string_view(path).ends_with("platform.arche") ? platformProgram() : compileFile(path);
    const std::size_t cells = countCells(sound);
    int passed = 0;
    for (int round = 0; round < 400; ++round) {
      constexpr std::array kChanges{"+1", "+-1", "+4", "=0", "=-1", "=1000000"};
      const std::size_t cell = random() % cells;
      const std::string edit = concat(cell, kChanges[random() % kChanges.size()]);
      SCOPED_TRACE(concat(path, ' ', edit));
      Program program = sound;
      ASSERT_TRUE(applyEdits(program, edit));
      if (!loads(program)) continue;
      ++passed;
      exercise(program);
    }
    EXPECT_THAT(passed, testing::AllOf(testing::Gt(100), testing::Lt(350))) << path;
  }
}

TEST(Verifier, PassesNoChangedBitThatUpsetsARun) {
  std::mt19937 random(2);
  const std::string stored = writeProgram(soundProgram());
  int passed = 0;
  for (int round = 0; round < 150; ++round) {
    std::string changed = stored;
    const std::size_t at = random() % changed.size();
    changed[at] = static_cast<char>(changed[at] ^ (1 << (random() % 5)));
    SCOPED_TRACE(concat(at, ' ', static_cast<int>(changed[at])));
    try {
      exercise(readProgram(restamped(changed)));
      ++passed;
    } catch (const Refusal& refusal) {
      EXPECT_THAT(refusal.what(), testing::HasSubstr("damaged"));
    }
  }
  EXPECT_THAT(passed, testing::AllOf(testing::Gt(10), testing::Lt(140)));
}

TEST(Verifier, KeepsThePlatformsTablesInStep) {
  const auto refuses = [](const std::string& rule, const std::function<void(Program&)>& damage) {
    expectFault(rule, damage, platformProgram());
  };
  refuses("the platform", [](Program& p) { p.platform.exists = false; });
  refuses("a CPU", [](Program& p) { p.platform.cpus[0].cores = 0; });
  refuses("a CPU", [](Program& p) { p.platform.cpus[0].slice = 0; });
  refuses("a part's CPU", [](Program& p) { p.platform.timedParts[0].cpu = sizeOf(p.platform.cpus); });
  refuses("a function's wcet", [](Program& p) { p.platform.timedParts.back().wcets[0].time = {2, 1}; });
  refuses("a thread's CPU", [](Program& p) { p.threads[1].core = 2; });
  refuses("a thread's CPU", [](Program& p) { p.threads[1].wcet.stream = sizeOf(p.data); });
  refuses("a bus", [](Program& p) { p.platform.buses[0].bitrate = 0; });
  refuses("a bus's channel", [](Program& p) { p.platform.channels[0].bus = 1; });
  refuses("a route's bus", [](Program& p) { p.platform.carriages.pop_back(); });
  refuses("a message's frame", [](Program& p) { p.platform.buses[1].frames.pop_back(); });
  refuses("a fault", [](Program& p) { p.platform.faults[0].length = 0; });
  refuses("a fault's target", [](Program& p) { p.platform.faults[1].targets = {"nobody"}; });
}

TEST(Verifier, KeepsWaitsAndStatisticsWithTheirComponent) {
  const Program program = compileFile("tests/fuzz/waiting.arche");
  const auto client = [](Program& p) -> Component& { return p.components[findNamed(p.components, "Client")]; };
  expectFault("a body that must not wait", [&](Program& p) { client(p).awaits = false; }, program);
  expectFault("an index's check", [](Program& p) { firstIn(p, "main", Op::ListGrow).n = 0; }, program);
  for (const Op op : {Op::Listen, Op::Unlock, Op::Observe}) {
    Program damaged = program;
    firstIn(damaged, "main", op).n = 1000;
    EXPECT_NE(verify(damaged), std::nullopt);
  }
}

TEST(Verifier, TakesNoMemoryForAListThatIsNotThere) {
  Program program = soundProgram();
  program.files = {"only.arche"};
  // One would fit in a page's memory, and the other would not.
  for (const std::int64_t count : {std::int64_t{50'000'000}, std::int64_t{4'000'000'000}}) {
    std::string stored = writeProgram(program);
    std::string length;
    writeNumber(length, count);
    // The list's length comes before that of its one name.
    stored.replace(stored.find(program.files[0]) - 2, 1, length);
    EXPECT_THROW(readProgram(restamped(stored)), Refusal);
  }
}

}  // namespace
}  // namespace arche::test
