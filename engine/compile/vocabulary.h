// The properties that each kind of block takes, and the words that some of them choose between. The compiler refuses
// any other, and an editor offers these.
#pragma once

#include <string>
#include <vector>

namespace arche {

struct Vocabulary {
  using Words = std::vector<std::string>;

  Words bus{"kind", "bitrate", "parts", "extended"};
  Words cpu{"parts", "cores", "policy", "slice", "switch"};
  Words delegation{"latency"};
  Words fault{"at", "every", "for", "crash", "freeze", "partition", "cut", "stuck", "value"};
  Words field{"range", "resolution", "unit"};
  Words fmu{"file", "step", "tolerance"};
  Words frame{"id", "bytes", "extended"};
  Words function{"wcet"};
  Words link{"latency", "jitter", "loss", "duplicate", "ordered"};
  Words memory{"size", "parts"};
  Words port{"latency", "priority"};
  Words actuatorPort{"gain", "lag", "force-range"};
  Words sensorPort{"noise", "period"};
  Words simulation{"seed", "duration"};
  Words solver{"step", "tolerance", "max-step", "start"};
  Words table{"x", "y", "z", "method", "file", "decimal"};
  Words thread{"period", "offset", "step", "priority", "deadline", "cpu", "core", "stack", "wcet"};

  // In the order of BusKind, Policy and TableMethod.
  Words busKinds{"can", "uart", "spi", "i2c", "ethernet"};
  Words policies{"priority", "cooperative", "edf"};
  Words tableMethods{"linear", "step", "smooth"};
};

inline const Vocabulary& vocabulary() {
  static const Vocabulary kVocabulary;
  return kVocabulary;
}

}  // namespace arche
