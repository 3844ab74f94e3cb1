// A Python function's locals. A name that is assigned anywhere is local everywhere, and has every type that is ever
// stored in it. Those types are learnt by compiling: the body is compiled again until a pass learns nothing.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/compile/code/python/dynamic.h"

namespace arche::python {

class Operators;

class Locals {
 public:
  using Names = std::set<std::string>;

  // Says whether this is the first declaration of the name.
  bool declare(const Name& name) { return locals_.try_emplace(name.text, Entry{.declaration = name.span}).second; }
  void declareParameter(const Name& name, const Value& place);
  [[nodiscard]] bool has(const std::string& name) const { return locals_.contains(name); }
  [[nodiscard]] std::vector<std::string> names() const;

  // Gives each its place.
  void beginPass(Emitter& emitter, Operators& operators, const Span& span);
  // If so, the code of this pass is of no use.
  [[nodiscard]] bool hasLearnt() const { return hasLearnt_; }

  Dynamic read(Unit& unit, Emitter& emitter, const Name& name);
  void write(const Unit& unit, Emitter& emitter, const Name& name, const Dynamic& value);
  // A local has one type for all its lists, which widens until it holds each of them.
  [[nodiscard]] const Dynamic& placeOf(const std::string& name) const { return locals_.at(name).place; }
  void widen(const std::string& name, Index from, Index to);
  [[nodiscard]] Index widenings(const std::string& name) const { return locals_.at(name).widenings; }
  // A statement that assigns it has an error, so its uses need no more.
  void markFailed(const std::string& name);

  // Whether it surely has a value at this point of the code. Reading any other is checked when it runs.
  [[nodiscard]] bool isAssigned(const std::string& name) const { return locals_.at(name).isAssigned; }
  void markAssigned(const std::string& name);
  // A block that may not run is compiled between these two. The second takes back what the block has assigned for the
  // first time, and gives those names. It costs only as much as the block assigned, however many locals there are.
  [[nodiscard]] std::size_t checkpoint() const { return assigned_.size(); }
  Names rollBack(std::size_t checkpoint);

 private:
  struct Entry {
    Dynamic place;
    Span declaration;
    bool isAssigned = false;
    std::optional<Value> parameter;  // its place in the signature, which serves its first case unless that widens
    Index widenings = 0;
    bool mayBeUnset = false;
    bool hasFailed = false;
  };

  std::map<std::string, Entry> locals_;
  std::vector<std::string> assigned_;  // in the order of their first assignments
  bool hasLearnt_ = false;
};

}  // namespace arche::python
