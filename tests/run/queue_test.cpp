#include "engine/run/queue.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace arche {
namespace {

// A multimap keeps equal keys in the order of insertion, so it is a stable sort that can be fed as the run goes.
void compareWithStableSort(unsigned seed) {
  std::mt19937_64 random(seed);
  Queue queue;
  std::multimap<Time, Index> sorted;
  Time now = 0;
  for (Index turn = 0; turn < 2000 || !sorted.empty(); ++turn) {
    ASSERT_EQ(queue.size(), sorted.size());
    ASSERT_EQ(queue.nextTime(), sorted.empty() ? kNever : sorted.begin()->first);
    if (turn < 2000 && (sorted.empty() || random() % 5 < 3)) {
      // Delays of every magnitude, and often a time that is in the queue already.
      Time time = later(now, static_cast<Time>(random() % (Time{1} << (random() % (seed % 54 + 1)))));
      if (const auto tie = sorted.lower_bound(time); tie != sorted.end() && random() % 2 == 0) time = tie->first;
      queue.schedule(queue.create({.time = std::min(time, kLongestRun), .subject = turn}));
      sorted.emplace(std::min(time, kLongestRun), turn);
    } else if (random() % 100 == 0) {
      const auto isVoid = [&](Time time, Index subject) { return time > now && subject % 3 == 0; };
      queue.discard([&](const Event& event) { return isVoid(event.time, event.subject); });
      std::erase_if(sorted, [&](const auto& entry) { return isVoid(entry.first, entry.second); });
    } else {
      queue.openNextInstant();
      const Index event = queue.takePresent();
      ASSERT_EQ(queue[event].subject, sorted.begin()->second);
      now = queue[event].time;
      queue.release(event);
      sorted.erase(sorted.begin());
    }
  }
}

TEST(Queue, GivesEventsInOrderOfTimeThenOfScheduling) {
  for (unsigned seed = 0; seed < 54; ++seed) ASSERT_NO_FATAL_FAILURE(compareWithStableSort(seed)) << "seed " << seed;
}

}  // namespace
}  // namespace arche
