// The tree of a body, and of any expression in a model. The action language and Python share it, so that they can share
// the lookup of names, fields and elements.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/syntax/source.h"

namespace arche {

struct Name {
  std::string text;
  Span span;
};

// clang-format off
enum class Operator : std::uint8_t {
  Negate, Complement, Not,
  Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight, BitAnd, BitXor, BitOr,
  Equal, Unequal, Less, AtMost, Greater, AtLeast,
  And, Or,
  Plus, TrueDivide, FloorDivide, Modulo, Power, In, NotIn, Is, IsNot,  // Python's own
};
// clang-format on

enum class ExprKind : std::uint8_t {
  Integer,      // number
  Float,        // number
  Duration,     // number
  Bool,         // number
  String,       // name.text
  Name,         // name
  Member,       // operands[0].name
  Element,      // operands[0][operands[1]]
  Call,         // name(operands...)
  Unary,        // op operands[0]; name is the operator as written
  Binary,       // operands[0] op operands[1]; likewise
  Conditional,  // if operands[0] then operands[1] else operands[2]
  Record,       // name { labels[i]: operands[i] }; the name may be empty
  Array,        // [operands...]
  Range,        // operands[0]..operands[1]
  Sum,          // sum(operands[0] for name in operands[1]..operands[2])
  Format,       // labels[0].text {operands[0]} labels[1].text ...
  Styled,       // in a Format: operands[0], with the format spec name.text
  Receive,      // recv operands[0] name
  Request,      // call operands[0] operands[1] -> name; the name may be empty

  // Only Python has these. Its Call has a dotted name, and labels[i] is the keyword of operands[i], or empty.
  Await,  // await operands[0]
  Chain,  // operands[0] < x < y; each later operand is a Unary with the comparison and its right side
  None,
  Bytes,          // name.text
  Tuple,          // (operands...)
  Set,            // {operands...}
  Starred,        // *operands[0]
  Slice,          // operands[0][operands[1]:operands[2]:operands[3]], with None for what is left out
  Method,         // operands[0].name(operands[1]...), with labels beside the operands
  Walrus,         // operands[0] := operands[1]; in a pattern, operands[1] as operands[0]
  Lambda,         // lambda: operands[0]
  Comprehension,  // [operands[0] and then Clauses and conditions]; a generator when `number` is 1
  Clause,         // for operands[0] in operands[1]
  Long,           // an integer beyond 64 bits, written as name.text
  Other,          // something outside the subset, which name.text describes
};

struct Expr {
  ExprKind kind = ExprKind::Integer;
  Operator op = Operator::Add;
  Index depth = 1;
  Span span;
  Slot number = 0;
  Name name;
  std::vector<Expr> operands;
  std::vector<Name> labels;

  [[nodiscard]] bool isName(std::string_view text) const { return kind == ExprKind::Name && name.text == text; }
  // Adds an operand and stretches the span over it. Throws a SourceError when the tree gets too deep.
  void adopt(Expr operand);
};

// The steps of a path such as `node[i].rx`, outermost first and without any leading `self.`: a Name, then Members and
// Elements. Empty when the expression is no path.
std::vector<const Expr*> pathSteps(const Expr& path);

// `can.ACK`, with its span. Its text is empty for anything but names joined by dots.
Name dottedNameOf(const Expr& expr);

// `float64`, `rotational.Spring`, `Pose[3]` or `list<Job, 64>`.
struct TypeExpr {
  Name name;
  std::vector<TypeExpr> element;  // a list has one
  std::optional<Expr> capacity;
  std::vector<Expr> lengths;
};

struct Statement;
using Block = std::vector<Statement>;

enum class StatementKind : std::uint8_t {
  Let,      // name, type, and values[0] unless it starts at zero
  Assign,   // values[0] = values[1], or with op values[0] op= values[1]; Python may have more targets
  If,       // values[i] guards blocks[i]; one more block is the `else`
  While,    // values[0], blocks[0]; with no value, `loop`
  For,      // name in values[0]..values[1], blocks[0]
  ForEach,  // name in values[0], blocks[0]; in Python, values[1] in place of the name, and a loop may have an `else`
            // block
  Break,
  Continue,
  Send,       // values[0] is the port, values[1] the message
  Reply,      // values[0], likewise
  Wait,       // values[0]
  Consume,    // values[0]
  Goto,       // name
  Return,     // values[0], if any
  Log,        // values[0], a Format
  Evaluate,   // values[0]
  Assert,     // values[0], and values[1] if it says why
  Select,     // blocks[i] follows the Receive or the Request values[i], with names[i] for its message; one more follows
              // the timeout
  WaitUntil,  // values[0]; blocks[0], if any, follows the timeout
  With,       // blocks[0] holds the locks in values
  Match,      // Python's: values[0], and then a pattern and a guard for each block
  Delete,     // Python's: values
  Broken,     // it had a syntax error; `name` is what it would have declared
};

struct Statement {
  StatementKind kind = StatementKind::Broken;
  std::optional<Operator> op;
  Span span;
  Name name;
  std::optional<TypeExpr> type;
  std::vector<Expr> values;
  std::vector<Block> blocks;
  std::vector<Name> names;
  std::optional<Expr> timeout;
};

}  // namespace arche
