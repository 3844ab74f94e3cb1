// Every node is simplified and looked up as it is made, so the later stages need no pass of their own to tidy the
// graph.
#include "engine/compile/network/graph.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "engine/vm/network/formulas.h"

namespace arche {
namespace {

std::uint64_t hashOf(const NodeData& data) {
  std::uint64_t hash = static_cast<std::uint64_t>(data.kind) << 8U | static_cast<std::uint64_t>(data.formula);
  const auto add = [&hash](std::uint64_t bits) { hash = std::rotl((hash ^ bits) * 0x9E3779B97F4A7C15U, 29); };
  for (const Index operand : {data.a, data.b, data.c, data.detail}) add(operand);
  for (const Term& term : data.terms) {
    add(term.at);
    add(std::bit_cast<std::uint64_t>(term.factor));
  }
  return hash;
}

bool areEqual(const NodeData& a, const NodeData& b) {
  const auto isSame = [](const Term& x, const Term& y) {
    return x.at == y.at && floatSlot(x.factor) == floatSlot(y.factor);
  };
  return std::tie(a.kind, a.formula, a.a, a.b, a.c, a.detail) == std::tie(b.kind, b.formula, b.a, b.b, b.c, b.detail) &&
         std::ranges::equal(a.terms, b.terms, isSame);
}

}  // namespace

Graph::Graph() {
  intern({});
  intern({.kind = NodeKind::Sum});
  intern({.kind = NodeKind::Clock, .dependence = kOnTime});
}

// A hash table of node numbers, probed in a line. The standard ones allocate for each entry, which was most of the time
// that a large network took to load.
Node Graph::intern(NodeData data) {
  if (2 * nodes_.size() >= known_.size()) {
    std::vector<Known> larger(std::max<std::size_t>(64, 4 * known_.size()));
    for (const Known& known : known_) {
      std::size_t place = known.hash % larger.size();
      while (known.node != kNone && larger[place].node != kNone) place = (place + 1) % larger.size();
      if (known.node != kNone) larger[place] = known;
    }
    known_ = std::move(larger);
  }
  const auto hash = static_cast<Index>(hashOf(data));
  const std::size_t mask = known_.size() - 1;
  std::size_t place = hash & mask;
  for (; known_[place].node != kNone; place = (place + 1) & mask) {
    if (known_[place].hash == hash && areEqual(nodes_[known_[place].node], data)) return known_[place].node;
  }
  const Node node = size();
  known_[place] = {hash, node};
  nodes_.push_back(std::move(data));
  forEachOperand(node, [this](Node operand) { nodes_.back().dependence |= nodes_[operand].dependence; });
  return node;
}

Node Graph::sum(const std::vector<Term>& terms) {
  std::vector<Term>& flat = flat_;
  flat.clear();
  for (const Term& term : terms) {
    if (nodes_[term.at].kind != NodeKind::Sum) flat.push_back(term);
    for (const Term& inner : nodes_[term.at].terms) flat.push_back({inner.at, term.factor * inner.factor});
  }
  if (!std::ranges::is_sorted(flat, {}, &Term::at)) std::ranges::stable_sort(flat, {}, &Term::at);
  std::vector<Term> merged;
  merged.reserve(flat.size());
  for (auto first = flat.begin(); first != flat.end();) {
    Term total{first->at, 0};
    double magnitude = 0;
    for (; first != flat.end() && first->at == total.at; ++first) {
      total.factor += first->factor;
      magnitude += std::fabs(first->factor);
    }
    // What is left of terms that cancel is rounding.
    if (!std::isfinite(total.factor) || std::fabs(total.factor) > 4e-16 * magnitude) merged.push_back(total);
  }
  if (merged.size() == 1 && merged[0].factor == 1) return merged[0].at;
  return intern({.kind = NodeKind::Sum, .terms = std::move(merged)});
}

std::optional<Node> Graph::simplified(Formula formula, Node a, Node b, Node c) {
  const std::optional<double> x = constantOf(a);
  const std::optional<double> y = b == kNone ? 0 : constantOf(b);
  if (formula == Formula::Select) {
    if (x) return *x != 0 ? b : c;
    if (b == kOne && c == kZero) return a;
    return b == c ? std::optional(b) : std::nullopt;
  }
  if (x && y) return constant(applyFormula(formula, *x, *y, 0));
  if (formula == Formula::Multiply && (x || y)) return x ? scaled(b, *x) : scaled(a, *y);
  if (formula == Formula::Divide && a == kZero) return kZero;
  if (formula == Formula::Divide && y) {
    std::vector<Term> terms = termsOf(a);
    for (Term& term : terms) term.factor /= *y;
    return sum(terms);
  }
  if (formula == Formula::Pow && y == 1.0) return a;
  if (formula == Formula::Pow && y == 2.0) return multiply(a, a);
  return std::nullopt;
}

Node Graph::apply(Formula formula, Node a, Node b, Node c) {
  if (const std::optional<Node> simple = simplified(formula, a, b, c)) return *simple;
  if (formula == Formula::Multiply && b < a) std::swap(a, b);
  return intern({NodeKind::Formula, formula, kOnFormulas, a, b, c});
}

Node Graph::compact(Node node) {
  constexpr std::size_t kLongestMerged = 3;
  // A few gaps, which are nearly always 0, are no reason to round a sum differently.
  constexpr std::ptrdiff_t kMostFreeGaps = 6;
  const std::vector<Term>& terms = nodes_[node].terms;
  const auto gaps =
      std::ranges::count_if(terms, [this](const Term& term) { return nodes_[term.at].dependence == kOnGaps; });
  return terms.size() <= kLongestMerged + static_cast<std::size_t>(std::min(gaps, kMostFreeGaps))
             ? node
             : intern({.kind = NodeKind::Kept, .a = node});
}

std::optional<double> Graph::constantOf(Node node) const {
  if (node == kOne) return 1;
  if (node == kZero) return 0;
  const std::vector<Term>& terms = nodes_[node].terms;
  return terms.size() == 1 && terms[0].at == kOne ? std::optional(terms[0].factor) : std::nullopt;
}

std::vector<Term> Graph::termsOf(Node node) const {
  return nodes_[node].kind == NodeKind::Sum ? nodes_[node].terms : std::vector<Term>{{node, 1}};
}

std::vector<Node> Graph::cone(std::span<const Node> roots, const std::function<bool(Node)>& includes) {
  visits_.resize(size());
  ++visit_;
  std::vector<Node> found;
  std::vector<Node>& open = open_;
  found.reserve(8);
  for (open.assign(roots.begin(), roots.end()); !open.empty();) {
    const Node node = open.back();
    open.pop_back();
    if (std::exchange(visits_[node], visit_) == visit_ || !includes(node)) continue;
    found.push_back(node);
    forEachOperand(node, [&open](Node operand) { open.push_back(operand); });
  }
  std::ranges::sort(found);
  return found;
}

std::vector<Index> Graph::unknownsIn(Node node) {
  std::vector<Index> unknowns = cone({&node, 1}, [this](Node n) { return (nodes_[n].dependence & kOnUnknowns) != 0; });
  std::erase_if(unknowns, [this](Node inner) { return nodes_[inner].kind != NodeKind::Unknown; });
  for (Index& unknown : unknowns) unknown = nodes_[unknown].a;
  std::ranges::sort(unknowns);
  return unknowns;
}

Node Graph::substitute(Node node, const std::function<Node(Index)>& replacement) {
  // Only the nodes that depend on an unknown can change. They come operands first, so one pass rebuilds them all.
  const std::vector<Node> affected =
      cone({&node, 1}, [this](Node n) { return (nodes_[n].dependence & kOnUnknowns) != 0; });
  std::vector<Node> results;
  results.reserve(affected.size());
  const auto resultFor = [&](Node old) {
    const auto found = std::ranges::lower_bound(affected, old);
    return found != affected.end() && *found == old ? results[static_cast<Index>(found - affected.begin())] : old;
  };
  for (const Node old : affected) {
    NodeData data = nodes_[old];
    if (data.kind == NodeKind::Unknown) {
      const Node replaced = replacement(data.a);
      results.push_back(replaced == kNone ? old : replaced);
    } else if (data.formula == Formula::Table) {
      results.push_back(table(data.detail, resultFor(data.a), resultFor(data.b), data.c));
    } else if (data.kind == NodeKind::Formula) {
      results.push_back(apply(data.formula, resultFor(data.a), resultFor(data.b), resultFor(data.c)));
    } else if (data.kind == NodeKind::Kept) {
      results.push_back(compact(resultFor(data.a)));
    } else {
      for (Term& term : data.terms) term.at = resultFor(term.at);
      results.push_back(sum(data.terms));
    }
  }
  return resultFor(node);
}

// Of a function of one value, by that value.
Node Graph::slopeOf(Node node) {
  const Node x = nodes_[node].a;
  const auto square = [this](Node n) { return multiply(n, n); };
  const auto inverse = [this](Node n) { return divide(kOne, n); };
  // clang-format off
  switch (nodes_[node].formula) {
    case Formula::Abs: return subtract(kOne, scaled(apply(Formula::Less, x, kZero), 2));
    case Formula::Sqrt: return scaled(inverse(node), 0.5);
    case Formula::Sin: return apply(Formula::Cos, x);
    case Formula::Cos: return scaled(apply(Formula::Sin, x), -1);
    case Formula::Tan: return add(kOne, square(node));
    case Formula::Asin: return inverse(apply(Formula::Sqrt, subtract(kOne, square(x))));
    case Formula::Acos: return scaled(inverse(apply(Formula::Sqrt, subtract(kOne, square(x)))), -1);
    case Formula::Atan: return inverse(add(kOne, square(x)));
    case Formula::Tanh: return subtract(kOne, square(node));
    case Formula::Exp: return node;
    case Formula::Ln: return inverse(x);
    case Formula::Log10: return scaled(inverse(x), std::numbers::log10e);
    default: return kZero;
  }
  // clang-format on
}

Node Graph::differentiate(Node node, const std::function<Node(Node)>& derivativeOf) {
  NodeData data = nodes_[node];
  if (data.kind == NodeKind::Kept) return compact(derivativeOf(data.a));
  if (data.kind == NodeKind::Sum) {
    for (Term& term : data.terms) term.at = derivativeOf(term.at);
    return sum(data.terms);
  }
  const Node a = data.a;
  const Node b = data.b;
  const Node da = derivativeOf(a);
  const Node db = b == kNone ? kZero : derivativeOf(b);
  // The nodes are made in a fixed order, which the order of a call's arguments would not give.
  const auto combine = [&](Node byA, Node byB) {
    const Node first = multiply(byA, da);
    return add(first, multiply(byB, db));
  };
  switch (data.formula) {
    case Formula::Multiply:
      return combine(b, a);
    case Formula::Divide:
      return divide(combine(kOne, scaled(node, -1)), b);
    case Formula::Remainder:
      return combine(kOne, divide(subtract(node, a), b));
    case Formula::Min:
      return apply(Formula::Select, apply(Formula::Less, b, a), db, da);
    case Formula::Max:
      return apply(Formula::Select, apply(Formula::Less, a, b), db, da);
    case Formula::Select: {
      const Node ofArms = apply(Formula::Select, a, db, derivativeOf(data.c));
      return da == kZero ? ofArms : add(ofArms, multiply(da, subtract(b, data.c)));
    }
    case Formula::Table: {
      // A cubic has no fourth derivative.
      const Node byA = da == kZero || data.detail / 4 % 4 == 3 ? kZero : table(data.detail + 4, a, b, data.c);
      return combine(byA, db == kZero || data.detail % 4 == 3 ? kZero : table(data.detail + 1, a, b, data.c));
    }
    case Formula::Pow: {
      const Node byBase = multiply(b, apply(Formula::Pow, a, subtract(b, kOne)));
      return combine(byBase, db == kZero ? kZero : multiply(node, apply(Formula::Ln, a)));
    }
    case Formula::Atan2: {
      const Node turn = combine(b, scaled(a, -1));
      const Node aSquared = multiply(a, a);
      return divide(turn, add(aSquared, multiply(b, b)));
    }
    default:
      return multiply(slopeOf(node), da);
  }
}

}  // namespace arche
