// Once its queues have grown, a run takes no more memory for an event. The sanitizers have an `operator new` of their
// own.
#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "tests/support/model.h"

#ifdef NDEBUG

namespace {
thread_local std::int64_t allocations = 0;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
}  // namespace

// NOLINTBEGIN(cppcoreguidelines-no-malloc)
void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
// NOLINTEND(cppcoreguidelines-no-malloc)

namespace arche::test {
namespace {

void expectNoGrowth(Compilation compilation) {
  const std::pair<const char*, Time> models[] = {{"tests/fuzz/waiting.arche", 20 * kSecond},
                                                 {"examples/uart/main.arche", 200 * kSecond},
                                                 {"examples/uart/python.arche", 200 * kSecond},
                                                 {"examples/factory-line.arche", 500'000 * kSecond}};
  for (const auto& [path, half] : models) {
    const std::int64_t atFirst = allocations;
    Simulation simulation(compileFile(path, {.compilation = compilation}));
    simulation.run().advance(half, nullptr);
    const std::int64_t before = allocations;
    const std::int64_t work = simulation.run().workDone();
    ASSERT_GT(before, atFirst);
    simulation.run().advance(2 * half, nullptr);
    EXPECT_GT(simulation.run().workDone() - work, 50'000) << path;
    // A statistic may still meet a rare value, or a queue a new longest length.
    EXPECT_LT(allocations - before, 30) << path;
  }
}

TEST(Allocations, DoNotGrowWithTheEventsWhenInterpreted) { expectNoGrowth(Compilation::Never); }

// Compiling takes memory too, so it is not left until the second half.
TEST(Allocations, DoNotGrowWithTheEventsWhenCompiled) { expectNoGrowth(Compilation::AtOnce); }

}  // namespace
}  // namespace arche::test

#endif
