// The one argument that every peer takes.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

inline std::int64_t millisecondsToSimulate(int argc, char** argv) {
  if (argc != 2) {
    std::fprintf(stderr, "usage: %s MILLISECONDS\n", argv[0]);
    std::exit(2);
  }
  return std::stoll(argv[1]);
}
