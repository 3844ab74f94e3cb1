// Every reader of outside bytes, as a function that libFuzzer and the tests can call.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace arche::test {

struct FuzzTarget {
  std::string_view name;
  // Says whether the bytes were accepted. Any exception, and any crash, is a fault.
  bool (*accepts)(std::string_view bytes);
  // An input that it accepts.
  std::string (*sample)();
};

std::span<const FuzzTarget> fuzzTargets();

}  // namespace arche::test
