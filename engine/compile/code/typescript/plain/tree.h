// A TypeScript body's syntax, as engine/script/translator/plain_tree.ts lists it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "engine/base/json.h"
#include "engine/syntax/diagnostics.h"

namespace arche::typescript {

// The comments give the text, and then the children.
// clang-format off
#define ARCHE_SYNTAX_KINDS(X) \
  X(Absent) \
  X(Number) X(String) X(Keyword) X(Name)  /* as written */ \
  X(Template) X(Array) X(Object) X(Sequence) X(Block) \
  X(Property) X(Member)                   /* the name; the value or the object */ \
  X(Element)                              /* the object, the key */ \
  X(Call) X(New)                          /* an assert's condition; the callee, the arguments */ \
  X(Unary) X(Prefix) X(Postfix) X(Binary) X(Logical) X(Assign) /* the operator, less any `=`; the operands */ \
  X(Conditional) X(If)                    /* the test, the two ways */ \
  X(Await) X(Effect) X(Return) X(Throw) \
  X(Declaration) X(Declarator)            /* `let` or `const`, and those; the name, its first value */ \
  X(For) X(DoWhile) X(ForOf)              /* in the order written */ \
  X(Switch) X(Case)                       /* the value, the cases; the test, the statements */ \
  X(Labelled) X(Break) X(Continue)        /* the label */
// clang-format on

struct Syntax {
#define ARCHE_SYNTAX_KIND(name) name,
  enum class Kind : std::uint8_t { ARCHE_SYNTAX_KINDS(ARCHE_SYNTAX_KIND) };
#undef ARCHE_SYNTAX_KIND

  Kind kind = Kind::Absent;
  Span span;  // its line
  std::string text;
  std::string seenAs;  // its text, if an `assert` tells its value
  std::vector<Syntax> children;
  // What working it out may do: change any value; call one of the part's functions; replace a record or an array.
  bool mayAct = false;
  bool mayCall = false;
  bool mayReplace = false;

  const Syntax& operator[](std::size_t child) const { return children[child]; }
  [[nodiscard]] bool isAbsent() const { return kind == Kind::Absent; }
};

Syntax readTree(const Json& rows, const std::function<Span(std::size_t)>& spanOfLine);

// Why a body must run in QuickJS. The text follows "it".
struct NotPlain {
  Span span;
  std::string reason;
};

}  // namespace arche::typescript
