// The lists that events wait in, against the standard containers.
#include "engine/run/queue.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "engine/run/mailbox.h"

namespace arche {
namespace {

// A multimap keeps equal keys in the order of insertion, so it is a stable sort that can be fed as the run goes.
void compareWithStableSort(unsigned seed) {
  std::mt19937_64 random(seed);
  EventPool pool;
  Queue queue;
  std::vector<Time> times;  // of each turn's event, whose part is the turn
  std::multimap<Time, Index> sorted;
  Time now = 0;
  for (Index turn = 0; turn < 2000 || !sorted.empty(); ++turn) {
    ASSERT_EQ(pool.size(), sorted.size());
    ASSERT_EQ(queue.nextTime(), sorted.empty() ? kNever : sorted.begin()->first);
    if (turn < 2000 && (sorted.empty() || random() % 5 < 3)) {
      // Delays of every magnitude, and often a time that is in the queue already.
      Time time = later(now, static_cast<Time>(random() % (Time{1} << (random() % (seed % 62 + 1)))));
      if (const auto tie = sorted.lower_bound(time); tie != sorted.end() && random() % 2 == 0) time = tie->first;
      times.resize(turn + 1, std::min(time, kLongestRun));
      queue.schedule(pool, pool.create(turn, event::TestWhens{}), times[turn]);
      sorted.emplace(times[turn], turn);
    } else if (random() % 100 == 0) {
      const auto isCancelled = [&](Index part) { return times[part] > now && part % 3 == 0; };
      queue.discard(pool, [&](const Event& event) { return isCancelled(event.part); });
      std::erase_if(sorted, [&](const auto& entry) { return isCancelled(entry.second); });
    } else {
      if (!queue.hasPresent()) queue.openNextInstant(pool);
      const Index event = queue.takePresent(pool);
      ASSERT_EQ(pool[event].part, sorted.begin()->second);
      now = sorted.begin()->first;
      pool.release(event);
      sorted.erase(sorted.begin());
    }
  }
}

TEST(Queue, GivesEventsInOrderOfTimeThenOfScheduling) {
  for (unsigned seed = 0; seed < 62; ++seed) ASSERT_NO_FATAL_FAILURE(compareWithStableSort(seed)) << "seed " << seed;
}

TEST(Mailbox, GivesTheEarliestThatIsWantedAndKeepsTheRestInOrder) {
  std::mt19937_64 random(1);
  EventPool pool;
  Mailbox mailbox;
  std::vector<Index> waiting;
  for (Index turn = 0; turn < 2000; ++turn) {
    if (random() % 2 == 0) {
      mailbox.put(pool, pool.create(turn, event::TestWhens{}));
      waiting.push_back(turn);
      continue;
    }
    const auto isWanted = [kind = random() % 3](Index part) { return part % 3 == kind; };
    const Index taken = mailbox.take(pool, [&](const Event& event) { return isWanted(event.part); });
    const auto expected = std::ranges::find_if(waiting, isWanted);
    ASSERT_EQ(taken == kNone, expected == waiting.end());
    if (taken == kNone) continue;
    ASSERT_EQ(pool[taken].part, *expected);
    pool.release(taken);
    waiting.erase(expected);
    ASSERT_EQ(mailbox.empty(), waiting.empty());
  }
}

}  // namespace
}  // namespace arche
