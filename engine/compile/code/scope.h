// What the names in an expression can mean.
#pragma once

#include <string>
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
  Value value;  // with no type, its declaration failed
};

struct Scope {
  ComponentInfo* component = nullptr;
  Index function = kNone;  // whose calls and effects are being recorded
  MessageContext message;
  std::vector<Local> locals;

  // While a system is built: where a part's data starts, which makes its params constants, and which of its variables
  // have their values yet (null: all).
  Index partData = kNone;
  const std::vector<bool>* ready = nullptr;
};

}  // namespace arche
