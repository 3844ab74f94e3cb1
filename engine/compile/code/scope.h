// What the names in an expression can mean. One expression compiler serves bodies, constants and wiring, and the Scope
// is what tells them apart.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/compile/code/emitter.h"

namespace arche {

// What is known, when compiling, of the message that triggers a body.
struct MessageContext {
  Index known = kNone;            // it is always this one
  std::vector<Index> candidates;  // those whose fields may be named; which one it is, is looked up at run time
  std::vector<Index> likeliest;   // these settle a field's type when the candidates disagree
  bool fieldsAreBare = false;     // `n` may stand for `msg.n`
};

// A name with a value of its own: a local, a parameter, a loop's counter, or `index`.
struct Local {
  std::string name;
  Value value;       // with no type, its declaration failed
  Span declaration;  // of its name, if the text has one
};

// The locals in scope, outermost first. A later one hides an earlier one of its name.
class LocalStack {
 public:
  void add(Local local);
  // Keeps the first `count`, as at the end of a block.
  void truncate(std::size_t count);
  // Null when there is none of that name.
  [[nodiscard]] const Local* find(std::string_view name) const;

  [[nodiscard]] std::size_t size() const { return locals_.size(); }
  [[nodiscard]] const std::vector<Local>& all() const { return locals_; }
  Value& lastValue() { return locals_.back().value; }

 private:
  std::vector<Local> locals_;
  std::vector<Index> hidden_;  // beside `locals_`: the one that each hides, or kNone
  std::map<std::string, Index, std::less<>> innermost_;
};

struct Scope {
  ComponentInfo* component = nullptr;
  Index function = kNone;  // whose calls and effects are being recorded
  MessageContext message;
  LocalStack locals;

  // While a system is built: where a part's data starts, which makes its params constants, and which of its variables
  // have their values yet (null: all).
  Index partData = kNone;
  const std::vector<bool>* ready = nullptr;
  bool isCopying = false;  // the value is handed on unchanged, and not worked into anything
};

}  // namespace arche
