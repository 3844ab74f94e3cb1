// Every fixed limit. They are counts, never clock times, so that a model meets them alike on every machine.
// docs/limits.md states them for users.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/base/basics.h"

namespace arche::limits {

// Loading. The nesting limits keep the recursive parts of the compiler inside WebAssembly's small stack.
constexpr std::size_t kFileBytes = 64U << 20U;
constexpr Index kFiles = 10'000;
// An FMU's archive, all that is unpacked of it, and the elements of its inputs, outputs and parameters.
constexpr std::size_t kFmuBytes = 512U << 20U;
constexpr std::uint64_t kFmuUnpackedBytes = 1U << 30U;
constexpr Index kFmuUnpackedFiles = 100'000;
constexpr Index kFmuValues = 200'000;
constexpr Index kFmuDimensions = 16;
constexpr Index kNesting = 200;
constexpr Index kExpressionDepth = 1'000;
constexpr Index kParts = 1'000'000;
constexpr Index kPorts = 4'000'000;
constexpr Index kLinks = 4'000'000;
// Links, joins and the heads of `for` loops, each counted at every turn of the loops around it.
constexpr Index kWiringLines = 16'000'000;
constexpr Index kStates = 20'000;
constexpr Index kValueSlots = 1U << 20U;
constexpr Index kDataSlots = 1U << 25U;
constexpr Index kDiagnostics = 50;
// Threads, blocks and the heads of `for` loops in a deployment, each counted at every turn of the loops around it.
constexpr Index kDeploymentLines = 1'000'000;
constexpr Index kCores = 256;
constexpr Index kAllCores = 2'000'000;
// With these two, a frame's time is worked out in 64 bits.
constexpr std::int64_t kBitrate = 1'000'000'000'000;
constexpr std::int64_t kFrameBytes = 256 << 20;

// What a body may do between two waits: a loop turn or a call costs 1, a send or a log kEffectFuel.
constexpr std::int64_t kBodyFuel = 40'000'000;
constexpr std::int64_t kEffectFuel = 8;
// Each runaway burns a whole budget, so a periodic one would make the run crawl.
constexpr Index kRunaways = 25;
constexpr Index kStackSlots = 1U << 22U;

// The compiled code of a Program's bodies, and again of its equations. What is hot past these stays interpreted.
constexpr Index kRoutines = 4'000;
constexpr std::size_t kRoutineBytes = 32U << 20U;

// What one instant may do: jobs, gotos, choices and zero waits all count here, so no cycle escapes.
constexpr std::int64_t kInstantSteps = 2'500'000;
constexpr std::int64_t kInstantStepsPerPart = 64;
constexpr std::int64_t kFuelPerStep = 512;

// A test case's lines, each counted at every turn of the loops around it; and the things that one line may act on.
constexpr Index kCaseLines = 100'000;
constexpr Index kReactionsInAnInstant = 10'000;
constexpr Index kSweepPoints = 10'000;
constexpr std::uint64_t kSweepRuns = 100'000'000;
constexpr Index kShrinkingRuns = 200'000;
constexpr Index kCasesInAPage = 256;

constexpr Index kQueuedEvents = 5'000'000;
// Frames that wait for one bus, and jobs that wait for one part that takes time.
constexpr Index kBacklog = 100'000;
// Payloads under way and suspended bodies.
constexpr Index kHeapSlots = 1U << 25U;
// Strings made during a run, that something still refers to.
constexpr std::size_t kStringBytes = 64U << 20U;

constexpr double kFinestTolerance = 1e-12;
constexpr double kCoarsestTolerance = 0.01;
// What one physical network may do before its time moves on, and what a `delay` may remember.
constexpr Index kStepsInANanosecond = 100'000;
constexpr Index kDelayedSteps = 1'000'000;
// Each turn of a `for` or a `sum` in equations counts, and each call of a function there.
constexpr Index kEquationTurns = 4'000'000;

}  // namespace arche::limits
