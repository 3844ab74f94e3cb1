// A backward walk over a body, as for live variables, that also tracks whether every later use is under a mask.
#include "engine/compile/code/python/masks.h"

#include <algorithm>
#include <bit>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "engine/base/limits.h"

namespace arche::python {
namespace {

bool mayBePowerOfTwo(const Expr& expr) {
  if (expr.kind == ExprKind::Integer) return std::has_single_bit(static_cast<std::uint64_t>(expr.number));
  return expr.kind != ExprKind::Float;
}

bool mayMask(Operator op, const Expr& right) {
  return op == Operator::BitAnd || (op == Operator::Modulo && mayBePowerOfTwo(right));
}

bool mayFillWord(const Expr& expr) {
  constexpr Slot kHalfWord = 32;
  return expr.kind == ExprKind::Binary && expr.op == Operator::ShiftLeft &&
         (expr.operands[1].kind != ExprKind::Integer || expr.operands[1].number >= kHalfWord);
}

bool multiplies(const Expr& expr) {
  return expr.kind == ExprKind::Binary &&
         (expr.op == Operator::Multiply || std::ranges::any_of(expr.operands, multiplies));
}

// A product of two uint32s fits 64 bits but not an int64, and a 32-bit hash may leave its mask to the store.
bool needsRoomToStore(const Statement& store, Index type) {
  const bool isProduct = store.op == Operator::Multiply || multiplies(store.values.back());
  return reachInto(type) == Reach::Masked || (type == kUint32 && isProduct);
}

// How the present value of a local will be used. Where two ways through the code meet, the greater holds.
enum class Use : std::uint8_t { Never, OnlyMasked, Unmasked };

// What one block changes about the uses that follow it. Each block keeps only its changes, since a copy of all the uses
// at each `if` would make a long body quadratic.
struct Changes {
  std::map<std::string, Use> uses;
  bool returns = false;  // so the uses after the block do not count
};

// Walks a body backwards, noting how the present value of each local will be used.
class LaterUses {
 public:
  LaterUses(const TargetType& typeOf, Index result) : typeOf_(typeOf), result_(result) {}

  // Each walk carries what is known once more round every loop.
  std::set<const Statement*> find(const Block& body) {
    constexpr int kWalks = 4;
    for (int walk = 0; walk < kWalks; ++walk) {
      found_.clear();
      changesOf([&] { block(body); });
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] Use useOf(const std::string& name) const {
    for (std::size_t at = open_.size(); at-- > 0;) {
      if (const auto found = open_[at].uses.find(name); found != open_[at].uses.end()) return found->second;
      if (open_[at].returns) break;
    }
    return Use::Never;
  }

  void set(const std::string& name, Use use) { open_.back().uses[name] = use; }
  void note(const std::string& name, Use use) { set(name, std::max(use, useOf(name))); }

  template <typename Walk>
  Changes changesOf(Walk walk) {
    open_.emplace_back();
    walk();
    Changes changes = std::move(open_.back());
    open_.pop_back();
    return changes;
  }

  // Applies the changes of blocks of which exactly one runs.
  void applyAnyOf(const std::vector<Changes>& ways) {
    struct Joined {
      Use use = Use::Never;
      std::size_t overrides = 0;  // among the ways that go on
    };
    std::map<std::string, Joined> joined;
    std::size_t goingOn = 0;
    for (const Changes& way : ways) {
      goingOn += way.returns ? 0 : 1;
      for (const auto& [name, use] : way.uses) {
        Joined& entry = joined[name];
        entry = {std::max(entry.use, use), entry.overrides + (way.returns ? 0 : 1)};
      }
    }
    if (goingOn == 0) open_.back() = {.returns = true};
    // A way that goes on without touching a local lets its later use through.
    for (const auto& [name, entry] : joined) entry.overrides < goingOn ? note(name, entry.use) : set(name, entry.use);
  }

  void read(const Expr& expr, Reach reach) {
    if (expr.kind == ExprKind::Name)
      return note(expr.name.text, reach == Reach::Masked ? Use::OnlyMasked : Use::Unmasked);
    if (expr.kind == ExprKind::Binary) return readPair(expr.op, expr.operands, reach);
    if (expr.kind == ExprKind::Conditional) {
      read(expr.operands[0], Reach::Int64);
      for (const Expr& arm : std::span(expr.operands).subspan(1)) read(arm, reach);
      return;
    }
    const bool passesOn = (expr.kind == ExprKind::Unary && expr.op != Operator::Not) ||
                          (expr.kind == ExprKind::Call && expr.name.text == "int");
    for (const Expr& operand : expr.operands) read(operand, passesOn ? reach : Reach::Int64);
  }

  void readPair(Operator op, const std::vector<Expr>& pair, Reach reach) {
    for (const std::size_t side : {0U, 1U}) read(pair[side], reachOf(op, side, pair[side], pair[1], reach));
  }

  void assign(const Statement& next) {
    bool isMasked = true;
    for (std::size_t i = 0; i + 1 < next.values.size(); ++i) {
      const Expr& target = next.values[i];
      if (target.kind == ExprKind::Name) {
        isMasked = isMasked && useOf(target.name.text) == Use::OnlyMasked;
        set(target.name.text, Use::Never);
      } else {
        isMasked = isMasked && needsRoomToStore(next, typeOf_(target));
        read(target, Reach::Int64);
      }
    }
    if (isMasked) found_.insert(&next);
    const Reach reach = isMasked ? Reach::Masked : Reach::Int64;
    next.op ? readPair(*next.op, next.values, reach) : read(next.values.back(), reach);
  }

  void branches(const Statement& next) {
    // With no `else`, one way changes nothing.
    std::vector<Changes> ways(next.blocks.size() > next.values.size() ? 0 : 1);
    for (const Block& inner : next.blocks) ways.push_back(changesOf([&] { block(inner); }));
    applyAnyOf(ways);
  }

  void loop(const Statement& next) {
    Changes& atStart = atLoopStart_[&next];
    const Changes turn = changesOf([&] {
      for (const auto& [name, use] : atStart.uses) note(name, use);
      block(next.blocks[0]);
      if (next.kind == StatementKind::For) set(next.name.text, Use::Never);
    });
    atStart = changesOf([&] {
      applyAnyOf({turn, {}});
      if (next.kind == StatementKind::While) read(next.values[0], Reach::Int64);
    });
    applyAnyOf({atStart});
  }

  void statement(const Statement& next) {
    if (next.kind == StatementKind::Assign) return assign(next);
    if (next.kind == StatementKind::If || next.kind == StatementKind::Match || next.kind == StatementKind::With)
      branches(next);
    if (next.kind == StatementKind::While || next.kind == StatementKind::For || next.kind == StatementKind::ForEach) {
      if (next.blocks.size() > 1) applyAnyOf({changesOf([&] { block(next.blocks[1]); }), {}});
      loop(next);
    }
    const bool returns = next.kind == StatementKind::Return;
    if (returns) open_.back() = {.returns = true};
    for (const Expr& value : next.values) read(value, reachInto(returns ? result_ : kNone));
  }

  void block(const Block& statements) {
    for (std::size_t at = statements.size(); at-- > 0;) statement(statements[at]);
  }

  const TargetType& typeOf_;
  Index result_;
  std::vector<Changes> open_;  // of the blocks that the walk is in, outermost first
  std::map<const Statement*, Changes> atLoopStart_;
  std::set<const Statement*> found_;
};

// The `h` of a statement that stores to `self.h` alone, or nothing.
std::string storedVar(const Statement& statement) {
  if (statement.kind != StatementKind::Assign || statement.values.size() != 2) return "";
  const Expr& target = statement.values[0];
  return target.kind == ExprKind::Member && target.operands[0].isName("self") ? target.name.text : "";
}

bool mayReadVar(const Expr& expr, const std::string& name) {
  return expr.kind == ExprKind::Call || expr.name.text == name ||
         std::ranges::any_of(expr.operands, [&](const Expr& operand) { return mayReadVar(operand, name); });
}

Expr updatedBy(Expr old, const Statement& update) {
  Expr whole{.kind = ExprKind::Binary, .op = *update.op, .span = update.span, .name = update.name};
  whole.adopt(std::move(old));
  whole.adopt(update.values[1]);
  return whole;
}

// The position of the mask that ends the updates of one var from `first` on, or `first` when there is none.
std::size_t endOfMaskedUpdates(const Block& body, std::size_t first) {
  const std::string name = storedVar(body[first]);
  Index depth = body[first].values[1].depth;
  for (std::size_t at = first + 1; at < body.size() && storedVar(body[at]) == name && body[at].op; ++at) {
    const Operator op = *body[at].op;
    const Expr& change = body[at].values[1];
    depth = std::max(depth, change.depth) + 1;
    if (mayReadVar(change, name) || depth + 2 > limits::kExpressionDepth) break;
    if (mayMask(op, change)) return at;
    if (reachOf(op, 0, body[at].values[0], change, Reach::Masked) != Reach::Masked) break;
  }
  return first;
}

}  // namespace

Reach reachOf(Operator op, std::size_t side, const Expr& operand, const Expr& right, Reach outer) {
  const Reach inherited = outer == Reach::Masked ? outer : Reach::Int64;
  switch (op) {
    case Operator::BitAnd:
    case Operator::Modulo:
      return mayMask(op, right) ? Reach::Masked : Reach::Int64;
    case Operator::BitOr:
      return outer != Reach::Masked && mayFillWord(operand) ? Reach::Word : inherited;
    case Operator::Add:
    case Operator::Subtract:
    case Operator::Multiply:
    case Operator::BitXor:
      return inherited;
    case Operator::FloorDivide:
      return side == 0 && mayBePowerOfTwo(right) ? inherited : Reach::Int64;
    case Operator::ShiftLeft:
    case Operator::ShiftRight:
    case Operator::Power:
      return side == 0 ? inherited : Reach::Int64;
    default:
      return Reach::Int64;
  }
}

std::set<const Statement*> findMaskedLater(const Block& body, const TargetType& typeOf, Index result) {
  return LaterUses(typeOf, result).find(body);
}

void joinMaskedUpdates(Block& body, const TargetType& typeOf) {
  Block joined;
  for (std::size_t at = 0; at < body.size(); ++at) {
    // A narrower var wraps at each store, which a model may rely on.
    const Index type = storedVar(body[at]).empty() ? kNone : typeOf(body[at].values[0]);
    const std::size_t last = type == kInt64 || type == kUint64 ? endOfMaskedUpdates(body, at) : at;
    Statement& next = joined.emplace_back(std::move(body[at]));
    for (Block& inner : next.blocks) joinMaskedUpdates(inner, typeOf);
    if (last == at) continue;
    if (next.op) next.values[1] = updatedBy(next.values[0], next);
    next.op.reset();
    while (at < last) next.values[1] = updatedBy(std::move(next.values[1]), body[++at]);
  }
  body = std::move(joined);
}

}  // namespace arche::python
