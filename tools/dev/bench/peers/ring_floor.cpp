// The ring written by hand on a binary heap: no model, no interpreter.
#include <iostream>
#include <queue>
#include <vector>

#include "span.h"

namespace {

constexpr int kNodes = 1000;

struct Delivery {
  std::int64_t time;  // In microseconds.
  std::int64_t sequence;
  std::int64_t hops;
  int node;

  // std::priority_queue gives the greatest first.
  bool operator<(const Delivery& other) const {
    return time != other.time ? time > other.time : sequence > other.sequence;
  }
};

struct Node {
  std::int64_t seen = 0;
  bool odd = false;
};

}  // namespace

int main(int argc, char** argv) {
  const std::int64_t end = millisecondsToSimulate(argc, argv) * 1000;
  std::vector<Node> nodes(kNodes);
  std::priority_queue<Delivery> queue;
  std::int64_t sequence = 0;
  const auto pass = [&](std::int64_t now, int from, std::int64_t hops) {
    queue.push({now + 1 + from % 7, sequence++, hops, (from + 1) % kNodes});
  };

  for (int index = 0; index < kNodes; index += 10) pass(0, index, 0);
  while (queue.top().time <= end) {
    const Delivery delivery = queue.top();
    queue.pop();
    Node& node = nodes[delivery.node];
    node.odd = !node.odd;
    ++node.seen;
    pass(delivery.time, delivery.node, delivery.hops + 1);
  }

  std::int64_t total = 0;
  for (const Node& node : nodes) total += node.seen;
  std::cout << total << '\n';
}
