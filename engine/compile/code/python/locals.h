// A Python function's locals. A name that is assigned anywhere is local everywhere, and has every type that is ever
// stored in it. Those types are learnt by compiling: the body is compiled again until a pass learns nothing.
#pragma once

#include <map>
#include <set>
#include <string>

#include "engine/compile/code/python/dynamic.h"

namespace arche::python {

class Locals {
 public:
  using Names = std::set<std::string>;

  void declare(const std::string& name) { locals_.try_emplace(name); }
  void declareParameter(const std::string& name, const Value& place);
  [[nodiscard]] bool has(const std::string& name) const { return locals_.contains(name); }
  [[nodiscard]] std::vector<std::string> names() const;

  // Gives each its place.
  void beginPass(Emitter& emitter, const Span& span);
  // If so, the code of this pass is of no use.
  [[nodiscard]] bool hasLearnt() const { return hasLearnt_; }

  Dynamic read(Unit& unit, Emitter& emitter, const Name& name);
  void write(Emitter& emitter, const Name& name, const Dynamic& value);
  // A statement that assigns it has an error, so its uses need no more.
  void markFailed(const std::string& name);

  // Those that surely have a value at this point of the code. Reading any other is checked when it runs.
  [[nodiscard]] const Names& assigned() const { return assigned_; }
  void setAssigned(Names names) { assigned_ = std::move(names); }

 private:
  struct Entry {
    Dynamic place;
    bool isParameter = false;  // its first case is in the signature
    bool mayBeUnset = false;
    bool hasFailed = false;
  };

  std::map<std::string, Entry> locals_;
  Names assigned_;
  bool hasLearnt_ = false;
};

}  // namespace arche::python
