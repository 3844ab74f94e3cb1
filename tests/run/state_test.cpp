// The run's state itself: its hash, its invariants, its waits, and what a rehearsed guard leaves of it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "engine/base/json.h"
#include "engine/base/text.h"
#include "engine/run/configuration.h"
#include "engine/run/invariants.h"
#include "engine/run/kernel.h"
#include "tests/support/model.h"

namespace arche::test {
namespace {

// At 1.5 ms the server is waiting in a job, with one message in its mailbox and a third on the link.
std::string busyModel(std::string_view third = "3", std::string_view label = "a", std::string_view pause = "5ms") {
  return concat(R"(
    message JOB { n: int32 }
    component Client {
      out tx: data sends JOB
      fn main() ```arche send tx JOB { n: 1 }; send tx JOB { n: 2 }; wait 1ms; let n = )",
                third, R"(; wait 0s; send tx JOB { n: n }; send tx JOB { n: 0 } ```
    }
    component Server {
      var label: string
      var count: int32
      in rx: data receives JOB
      fn relabel() ```python self.label = f")",
                label, R"({self.count}" ```
      states {
        state Idle
        state Working { on-enter ```arche relabel(); wait )",
                pause, R"( ``` }
        Idle -> Working on JOB
        Working -> Idle on JOB
      }
    }
    system S { part client: Client  part server: Server  client.tx -> server.rx { latency: 1ms } })");
}

constexpr Index kServer = 2;

std::uint64_t hashAtBusyMoment(std::string source) { return Simulation(std::move(source)).runTo("1.5ms").run().hash(); }

TEST(StateHash, TellsApartRunsThatDifferInOnePayloadStringOrWait) {
  const std::set<std::uint64_t> hashes{hashAtBusyMoment(busyModel()), hashAtBusyMoment(busyModel("4")),
                                       hashAtBusyMoment(busyModel("3", "b")),
                                       hashAtBusyMoment(busyModel("3", "a", "6ms"))};
  EXPECT_EQ(hashes.size(), 4U);
  EXPECT_TRUE(hashes.contains(hashAtBusyMoment(busyModel())));
}

TEST(StateHash, TellsApartRunsThatDifferOnlyInAWaitingBodysLocal) {
  const auto hashWith = [](int outer, int inner) {
    return hashAtBusyMoment(concat("component C {\n var sum = 0\n", "fn rest() ```arche let own = ", inner,
                                   "; wait 1s; sum += own ```\n", "fn main() ```arche let own = ", outer,
                                   "; rest(); sum += own ```\n", "}\nsystem S { part c: C }"));
  };
  EXPECT_EQ((std::set{hashWith(1, 2), hashWith(3, 2), hashWith(1, 3)}).size(), 3U);
}

TEST(Invariants, NameEachKindOfDamage) {
  Simulation simulation(busyModel());
  const RunState& sound = simulation.runTo("1.5ms").run().state();
  ASSERT_EQ(findBrokenInvariant(*simulation.run().executable(), sound), std::nullopt);
  const auto after = [&](auto damage) {
    RunState state = sound;
    damage(state, state.parts[kServer]);
    return findBrokenInvariant(*simulation.run().executable(), state).value_or("");
  };
  using testing::HasSubstr;
  EXPECT_THAT(after([](RunState& state, PartState&) { state.now = kSecond; }), HasSubstr("in the past"));
  EXPECT_THAT(after([](RunState& state, PartState&) { state.heap.grow(1); }), HasSubstr("neither used nor free"));
  EXPECT_THAT(after([](RunState& state, PartState& part) { part.mailbox.takeFirst(state.events); }),
              HasSubstr("not in exactly one"));
  EXPECT_THAT(after([](RunState&, PartState& part) { ++part.task(TaskKind::Job).generation; }),
              HasSubstr("in server, a task's wait"));
  EXPECT_THAT(after([](RunState& state, PartState& part) { Configuration(state, part).active().remove(kRootState); }),
              HasSubstr("its parent is not"));
}

TEST(Scheduler, MovesAWaitEitherWayAndItsOldEndIsPassedOver) {
  for (const Time end : {2 * kMillisecond, 9 * kMillisecond}) {
    Simulation simulation(busyModel());
    RunState state = simulation.runTo("1.5ms").run().state();
    Tracer tracer(simulation.program(), state, nullptr);
    Scheduler(*simulation.run().executable(), state, tracer).moveWait(state.parts[kServer], TaskKind::Job, end);

    // The second message is taken, and leaves Working, only when the wait in `on-enter` is over.
    const auto leftWorkingBy = [&](Time time) {
      Kernel(*simulation.run().executable(), state, nullptr).advance(time, Run::kUnlimitedWork);
      EXPECT_EQ(findBrokenInvariant(*simulation.run().executable(), state), std::nullopt);
      return Configuration(state, state.parts[kServer]).firings(1) > 0;
    };
    EXPECT_FALSE(leftWorkingBy(end - 1));
    EXPECT_TRUE(leftWorkingBy(end));
    leftWorkingBy(kSecond);
  }
}

// The solver tries the guard some thirty times to find the crossing, and the part then reads it once in earnest.
TEST(Rehearsal, LeavesNoAssignmentDrawOrMessageBehind) {
  const auto afterCrossing = [](std::string_view guard) {
    Simulation simulation(concat(R"(
      message PING {}
      component Tank {
        quantity level: float64 = 0
        var tries: int32
        var draw: float64
        out tx: data sends PING
        equations { der(level) = 1 }
        fn isFull() -> bool ```arche
          if level > 0.25 { tries += 1; draw = rand(); send tx PING; log "full" }
          return level > 0.25
        ```
        states { state Filling  state Full  Filling -> Full )",
                                 guard, R"( }
      }
      component Listener { in rx: data receives PING }
      system S { part tank: Tank  part far: Listener  tank.tx -> far.rx { jitter: 1s }  solver { step: 100ms } })"));
    simulation.runTo("2s");
    EXPECT_EQ(findBrokenInvariant(*simulation.run().executable(), simulation.run().state()), std::nullopt);
    return simulation;
  };
  Simulation rehearsed = afterCrossing("when [isFull()]");
  EXPECT_EQ(rehearsed.value("tank.tries"), "1");
  EXPECT_EQ(rehearsed.logs(), Lines{"full"});

  // A timeout at the same moment reads the guard with no rehearsal, and must get the same draws from both streams.
  const Time crossing = parseJson(rehearsed.jsonEvents()[1])["t"].get<Time>();
  Simulation timed = afterCrossing(concat("on \"after ", crossing, "ns\" [isFull()]"));
  EXPECT_EQ(rehearsed.value("tank.draw"), timed.value("tank.draw"));
  const auto withoutTriggers = [](Simulation& simulation) {
    Lines events;
    for (const std::string& text : simulation.jsonEvents()) {
      auto event = parseJson(text);
      event.erase("trigger");
      events.push_back(event.dump());
    }
    return events;
  };
  EXPECT_EQ(withoutTriggers(rehearsed), withoutTriggers(timed));
}

}  // namespace
}  // namespace arche::test
