// What the steps of deploying a system share. Each step is in the file named beside it, and reports its own errors.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/compile/system/assembly.h"
#include "engine/program/names.h"

namespace arche {

// A thread or a block, at one turn of the loops around it.
struct Deployed {
  const PlatformDecl* decl = nullptr;
  std::string name;  // with its index
  std::vector<std::pair<std::string_view, Slot>> counters;
};

// Reads the properties of a thread, a block or a frame. All of it throws a SourceError.
class BlockReader {
 public:
  // `what` is "a cpu".
  BlockReader(Assembly& assembly, const Deployed& deployed, const Properties& properties, std::string_view what,
              const std::vector<std::string>& known);

  // Null when it is not given.
  [[nodiscard]] const Expr* find(std::string_view name) const;
  // `example` is a value for it.
  [[nodiscard]] const Expr& require(std::string_view name, std::string_view example) const;
  Constants& constants() { return constants_; }
  Slot integerIn(const Expr& value, Slot least, Slot most, std::string_view what);
  // The position of a bare word among `words`.
  [[nodiscard]] static Index choice(const Expr& value, const std::vector<std::string>& words, std::string_view what);
  // `node[2].rx`, with each index worked out.
  std::string path(const Expr& value);
  // Of a list, or of one part or array. Each comes with where it is written.
  std::vector<std::pair<Index, Span>> parts(const Names& names, const Expr& value);

 private:
  const Properties& properties_;
  std::string_view what_;
  Span heading_;
  Constants constants_;
};

// The elements of a list, or the value itself.
std::span<const Expr> elementsOf(const Expr& value);

struct Deployment {
  explicit Deployment(Assembly& of) : assembly(of), unit(of.unit), program(of.program), platform(of.program.platform) {}

  Assembly& assembly;
  Unit& unit;
  Program& program;
  Platform& platform;
  std::vector<Deployed> members;

  std::map<std::string, Index> cpusByName;
  std::vector<Index> cpuOfPart;      // that lists it or a composite around it, or kNone
  std::vector<std::int64_t> stacks;  // beside the threads

  // Calls `add` for each member of one kind, and goes on after an error.
  template <typename Add>
  void forEach(PlatformDecl::Kind kind, Add add) {
    for (const Deployed& member : members) {
      if (member.decl->kind == kind) unit.diagnostics.attempt([&] { add(member); });
    }
  }
};

// execution.cpp
void addCpus(Deployment& deployment, const Names& names);
// `owner` names its random stream.
ExecutionTime readWcet(Assembly& assembly, Constants& constants, const Expr& value, std::string_view owner);
void placeParts(Deployment& deployment);

// threads.cpp
void addThreads(Deployment& deployment);

// buses.cpp
void addBuses(Deployment& deployment, const Names& names);

// memories.cpp
void addMemories(Deployment& deployment, const Names& names);

// faults.cpp
void addFaults(Deployment& deployment, const Names& names);

}  // namespace arche
