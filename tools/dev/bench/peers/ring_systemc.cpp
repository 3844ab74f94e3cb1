// The ring in SystemC's fastest idiom: SC_METHOD and a timed sc_event.
#include <iostream>
#include <memory>
#include <string>
#include <systemc>
#include <vector>

#include "span.h"

namespace {

using namespace sc_core;

constexpr int kNodes = 1000;

struct Node : sc_module {
  SC_HAS_PROCESS(Node);

  Node(const sc_module_name& name, const sc_time& linkLatency) : sc_module(name), latency(linkLatency) {
    SC_METHOD(receive);
    sensitive << arrival;
    dont_initialize();
  }

  void receive() {
    odd = !odd;
    ++seen;
    next->hops = hops + 1;
    next->arrival.notify(latency);
  }

  sc_event arrival;
  sc_time latency;
  Node* next = nullptr;
  std::int64_t hops = 0;
  std::int64_t seen = 0;
  bool odd = false;
};

}  // namespace

int sc_main(int argc, char** argv) {
  const sc_time end(millisecondsToSimulate(argc, argv), SC_MS);
  std::vector<std::unique_ptr<Node>> nodes(kNodes);
  for (int index = 0; index < kNodes; ++index) {
    nodes[index] = std::make_unique<Node>(("n" + std::to_string(index)).c_str(), sc_time(1 + index % 7, SC_US));
  }
  for (int index = 0; index < kNodes; ++index) nodes[index]->next = nodes[(index + 1) % kNodes].get();
  for (int index = 0; index < kNodes; index += 10) nodes[index]->next->arrival.notify(nodes[index]->latency);

  // SystemC stops short of the events at its end time, which a model's run includes.
  sc_start(end + sc_time(1, SC_NS));

  std::int64_t total = 0;
  for (const auto& node : nodes) total += node->seen;
  std::cout << total << '\n';
  return 0;
}
