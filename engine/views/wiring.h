// The ports and wires of a diagram. The engine follows delegated ports when it compiles; here they are put back, so
// that a wire passes through the ports that the model names.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/program/program.h"

namespace arche {

// A part, and a position among its drawn ports. Its own data ports come first, in the Program's order.
struct DrawnEnd {
  Index part = kNone;
  Index port = kNone;
};

struct DrawnPort {
  std::string name;
  std::string_view kind;       // data, signal or physical
  std::string_view direction;  // in, out or none
  Index port = kNone;          // in the Program, for a part's own data port
  DrawnEnd delegate;           // the port further out that stands for it, if any
  std::string domain;          // of a physical port: the names of its potentials and flows, as `v, i`
};

struct DrawnWire {
  std::string_view kind;  // link, delegation, signal or join
  DrawnEnd from;
  DrawnEnd to;
  std::string detail;
  Index link = kNone;  // in the Program, for a link
};

class Wiring {
 public:
  explicit Wiring(const Program& program);

  [[nodiscard]] const std::vector<DrawnPort>& portsOf(Index part) const { return ports_[part]; }
  [[nodiscard]] const std::vector<DrawnWire>& wires() const { return wires_; }

 private:
  void addPort(Index part, DrawnPort port);
  void addOwnPorts();
  void addDelegation(const Delegation& delegation);
  void connect(std::string_view kind, const std::string& from, const std::string& to, std::string detail = {},
               Index link = kNone);
  // The outermost port inside `level` that stands for `port`.
  [[nodiscard]] DrawnEnd outermost(DrawnEnd port, Index level) const;

  const Program& program_;
  std::vector<std::vector<DrawnPort>> ports_;
  std::unordered_map<std::string, DrawnEnd> byPath_;
  std::vector<DrawnWire> wires_;
};

DrawnEnd endpointOf(const Program& program, Index port);
// For each link, the bus that carries it, or kNone.
std::vector<Index> busesOfLinks(const Program& program);

}  // namespace arche
