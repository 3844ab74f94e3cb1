// The timers in SystemC's fastest idiom: an SC_METHOD with next_trigger, which beats notifying a timed sc_event.
#include <iostream>
#include <memory>
#include <string>
#include <systemc>
#include <vector>

#include "span.h"

namespace {

using namespace sc_core;

constexpr int kToggles = 10'000;

struct Toggle : sc_module {
  SC_HAS_PROCESS(Toggle);

  Toggle(const sc_module_name& name, const sc_time& togglePeriod) : sc_module(name), period(togglePeriod) {
    SC_METHOD(toggle);
  }

  void toggle() {
    on = !on;
    if (on) ++flips;
    next_trigger(period);
  }

  sc_time period;
  std::int64_t flips = 0;
  bool on = true;  // SystemC calls toggle() once at the start, which turns it off.
};

}  // namespace

int sc_main(int argc, char** argv) {
  const sc_time end(millisecondsToSimulate(argc, argv), SC_MS);
  std::vector<std::unique_ptr<Toggle>> toggles(kToggles);
  for (int index = 0; index < kToggles; ++index) {
    const sc_time period(1000 + index * 37 % 9001, SC_US);
    toggles[index] = std::make_unique<Toggle>(("t" + std::to_string(index)).c_str(), period);
  }

  // SystemC stops short of the events at its end time, which a model's run includes.
  sc_start(end + sc_time(1, SC_NS));

  std::int64_t total = 0;
  for (const auto& toggle : toggles) total += toggle->flips;
  std::cout << total << '\n';
  return 0;
}
