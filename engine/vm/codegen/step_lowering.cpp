// Like steps over values that lie side by side, as along a ladder or a rod, become a loop on vectors. Each lane does
// one step's own arithmetic in its own order, so the bits are those of vm/network/steps.cpp.
#include "engine/vm/codegen/step_lowering.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/program/maths_functions.h"
#include "engine/vm/codegen/arithmetic_lowering.h"
#include "engine/vm/codegen/back_end.h"

namespace arche::codegen {
namespace {

Op opOf(Formula formula) {
  // clang-format off
  switch (formula) {
#define ARCHE_FORMULA_OP(name, op, formula, arguments, value) case Formula::formula: return Op::op;
    ARCHE_MATHS_FUNCTIONS(ARCHE_FORMULA_OP)
#undef ARCHE_FORMULA_OP
    case Formula::Divide: return Op::DivideQuietly;
    case Formula::Remainder: return Op::RemainderQuietly;
    case Formula::Less: return Op::LessFloat;
    case Formula::AtMost: return Op::AtMostFloat;
    case Formula::Equal: return Op::EqualFloat;
    default: return Op::MultiplyFloat;
  }
  // clang-format on
}

// A Routine. `numbers` has the Program and the step.
Slot readTableStep(void* values, void* numbers, Slot /*unused*/) {
  const auto* const* pointers = static_cast<const void* const*>(numbers);
  const auto& step = *static_cast<const Step*>(pointers[sizeof(Slot) / sizeof(void*)]);
  auto* const all = static_cast<double*>(values);
  all[step.result] = readTable(*static_cast<const Program*>(pointers[0]), step, all);
  return 0;
}

class StepLowering {
 public:
  StepLowering(const Program& program, const Island& island, std::vector<Slot>& numbers)
      : program_(program), island_(island), numbers_(numbers), firstNumber_(sizeOf(numbers)) {}

  Graph lower(std::span<const Step> steps) {
    // Steps that do not depend on each other may run in any order.
    std::vector<const Step*> group;
    std::set<Index> read;
    std::set<Index> written;
    for (const Step& step : steps) {
      if (step.formula == Formula::Solve) continue;
      const std::vector<Index> sources = sourcesOf(step);
      const auto isWritten = [&](Index at) { return written.contains(at); };
      if (std::ranges::any_of(sources, isWritten) || isWritten(step.result) || read.contains(step.result)) {
        lowerGroup(std::exchange(group, {}));
        read.clear();
        written.clear();
      }
      group.push_back(&step);
      read.insert(sources.begin(), sources.end());
      written.insert(step.result);
    }
    lowerGroup(std::move(group));
    graph_.leave({}, graph_.constant(0));
    return graph_.finish();
  }

 private:
  using Run = std::span<const Step* const>;

  // Where a run has got to: at `first`, and so many steps further as `index` says, if there is one.
  struct Lanes {
    Index first = 0;
    NodeId index = kNone;
  };
  // What the steps of a run multiply one of their terms by.
  struct Factors {
    double shared = 0;
    Index row = kNone;  // among the numbers; kNone for 1 and -1
    bool differ = false;
  };

  static NodeId values() { return GraphBuilder::argument(0); }
  static NodeId numbers() { return GraphBuilder::argument(1); }

  [[nodiscard]] std::vector<Index> sourcesOf(const Step& step) const {
    if (step.formula >= Formula::Select) return {step.a, step.b, step.c};
    if (!step.isSum())
      return opcodeOf(opOf(step.formula)).c == FieldKind::In ? std::vector{step.a, step.b} : std::vector{step.a};
    std::vector<Index> sources(step.b);
    for (Index i = 0; i < step.b; ++i) sources[i] = island_.terms[step.a + i].at;
    return sources;
  }

  // How many of these make a run: each source stays where it is, or moves on with the result.
  [[nodiscard]] Index lengthOfRun(Run steps) const {
    const Step& first = *steps[0];
    if (steps.size() < 2 || (!first.isSum() && first.formula != Formula::Multiply)) return 1;
    const std::vector<Index> sources = sourcesOf(first);
    const std::vector<Index> seconds = sourcesOf(*steps[1]);
    if (std::ranges::count(sources, first.result) > 0 || sources.empty()) return 1;
    Index length = 1;
    for (; length < steps.size(); ++length) {
      const Step& next = *steps[length];
      const std::vector<Index> others = sourcesOf(next);
      bool follows =
          next.formula == first.formula && next.result == first.result + length && others.size() == sources.size();
      for (Index i = 0; follows && i < sources.size(); ++i)
        follows = others[i] == sources[i] + (seconds[i] == sources[i] ? 0 : length);
      if (!follows) break;
    }
    return length;
  }

  void lowerGroup(std::vector<const Step*> group) {
    std::ranges::sort(group, {}, &Step::result);
    for (Run rest = group; !rest.empty();) {
      const Index length = lengthOfRun(rest);
      const bool isWorthVectors = length >= std::max<Index>(lanes_, 4);
      isWorthVectors ? lowerRun(rest.first(length)) : lowerStep(*rest[0]);
      rest = rest.subspan(isWorthVectors ? length : 1);
    }
  }

  Index addNumber(Slot number) {
    numbers_.push_back(number);
    return sizeOf(numbers_) - 1 - firstNumber_;
  }

  std::vector<Factors> addFactors(Run run) {
    std::vector<Factors> all;
    for (Index term = 0; run[0]->isSum() && term < run[0]->b; ++term) {
      const auto bitsOf = [&](const Step* step) { return floatSlot(island_.terms[step->a + term].factor); };
      Factors& factors = all.emplace_back(Factors{asFloat(bitsOf(run[0]))});
      factors.differ = std::ranges::count(run, bitsOf(run[0]), bitsOf) < std::ssize(run);
      if (factors.differ || (factors.shared != 1 && factors.shared != -1)) factors.row = addNumber(bitsOf(run[0]));
      for (const Step* step : run.subspan(factors.differ ? 1 : run.size())) addNumber(bitsOf(step));
    }
    return all;
  }

  // A sum or a product, of one step or of a vector's worth.
  NodeId combine(const Step& step, std::span<const Factors> factors, const std::function<NodeId(Index)>& source,
                 const std::function<NodeId(const Factors&)>& factor, const std::function<NodeId()>& zero) {
    if (!step.isSum()) {
      const NodeId left = source(0);
      return graph_.apply(Operation::MultiplyFloat, left, source(1));
    }
    NodeId sum = step.formula == Formula::Sum ? zero() : kNone;
    for (Index i = 0; i < factors.size(); ++i) {
      NodeId term = source(i);
      if (factors[i].row != kNone) term = graph_.apply(Operation::MultiplyFloat, factor(factors[i]), term);
      const bool subtracts = factors[i].row == kNone && factors[i].shared < 0;
      if (sum == kNone) {
        sum = subtracts ? graph_.apply(Operation::Negate, term) : term;
      } else {
        sum = graph_.apply(subtracts ? Operation::SubtractFloat : Operation::AddFloat, sum, term);
      }
    }
    return sum;
  }

  void lowerRun(Run run) {
    const std::vector<Factors> factors = addFactors(run);
    const std::vector<Index> sources = sourcesOf(*run[0]);
    const std::vector<Index> seconds = sourcesOf(*run[1]);
    const Index zero = run[0]->formula == Formula::Sum ? addNumber(0) : kNone;
    const auto lowerLanes = [&](const Lanes& lanes) {
      const auto load = [&](NodeId base, Index row, bool moves) {
        return moves ? graph_.load({base, bytesOf(row + lanes.first), lanes.index}, Kind::Vector)
                     : graph_.splat({base, bytesOf(row)});
      };
      const NodeId result = combine(
          *run[0], factors, [&](Index i) { return load(values(), sources[i], seconds[i] != sources[i]); },
          [&](const Factors& factor) { return load(numbers(), factor.row, factor.differ); },
          [&] { return load(numbers(), zero, false); });
      graph_.store({values(), bytesOf(run[0]->result + lanes.first), lanes.index}, result);
    };

    // Two vectors to a turn. The last may overlap the one before, and works out the same values again.
    const Index stride = 2 * lanes_;
    Index done = run.size() >= 3 * stride ? sizeOf(run) / stride * stride : 0;
    if (done > 0) {
      const Index top = graph_.addLabel();
      graph_.jump({}, top);
      graph_.place(top, true);
      const NodeId index = graph_.addPhi(top, std::array{graph_.constant(0)}, Interval{0, done - 1});
      lowerLanes({0, index});
      lowerLanes({lanes_, index});
      const NodeId next = graph_.applyWith(Operation::Add, index, stride);
      graph_.edge(graph_.jump(graph_.test(Relation::Less, next, done), top)).values = {next};
    }
    for (; done < run.size(); done += lanes_) lowerLanes({std::min(done, sizeOf(run) - lanes_)});
    recent_.clear();
  }

  // Every result is stored, so a value that is not used again soon is better loaded again than kept.
  NodeId read(Index at) {
    constexpr Index kSoon = 32;
    const auto found = recent_.find(at);
    const bool isRecent = found != recent_.end() && graph_.size() - found->second.used < kSoon;
    const NodeId value = isRecent ? found->second.value : graph_.load({values(), bytesOf(at)}, Kind::Float);
    recent_[at] = {value, graph_.size()};
    return value;
  }

  void lowerStep(const Step& step) {
    if (step.formula == Formula::Table) {
      const Index row = addNumber(static_cast<Slot>(reinterpret_cast<std::uintptr_t>(&program_)));
      addNumber(static_cast<Slot>(reinterpret_cast<std::uintptr_t>(&step)));
      graph_.call(Operation::Call, graph_.pointer(readTableStep), values(),
                  graph_.applyWith(Operation::Add, numbers(), bytesOf(row)), graph_.constant(0));
      return recent_.clear();
    }
    const NodeId result = valueOf(step);
    graph_.store({values(), bytesOf(step.result)}, result);
    recent_[step.result] = {result, graph_.size()};
  }

  NodeId valueOf(const Step& step) {
    const std::vector<Index> sources = sourcesOf(step);
    if (step.isSum()) {
      return combine(
          step, addFactors(std::array{&step}), [&](Index i) { return read(sources[i]); },
          [&](const Factors& factor) { return graph_.load({numbers(), bytesOf(factor.row)}, Kind::Float); },
          [&] { return graph_.real(0); });
    }
    const NodeId x = read(step.a);
    const NodeId y = sources.size() > 1 ? read(step.b) : x;
    if (step.formula == Formula::Select) {
      const NodeId z = read(step.c);
      const NodeId share = graph_.apply(Operation::MultiplyFloat, x, graph_.apply(Operation::SubtractFloat, y, z));
      const NodeId blend = graph_.apply(Operation::AddFloat, z, share);
      const NodeId unlessOne = graph_.select(graph_.test(Relation::FloatEqual, x, floatSlot(0)), z, blend);
      return graph_.select(graph_.test(Relation::FloatEqual, x, floatSlot(1)), y, unlessOne);
    }
    // None of these can fail.
    const NodeId result = ArithmeticLowering(graph_, {}).lower(opOf(step.formula), x, y);
    const bool isFlag = step.formula >= Formula::Less && step.formula <= Formula::Equal;
    return isFlag ? graph_.apply(Operation::ToFloat, result) : result;
  }

  struct Recent {
    NodeId value = kNone;
    NodeId used = 0;
  };

  const Program& program_;
  const Island& island_;
  std::vector<Slot>& numbers_;
  Index firstNumber_;
  Index lanes_ = backEndTraits().lanes;
  GraphBuilder graph_;
  std::map<Index, Recent> recent_;
};

}  // namespace

Graph lowerSteps(const Program& program, const Island& island, std::span<const Step> steps,
                 std::vector<Slot>& numbers) {
  return StepLowering(program, island, numbers).lower(steps);
}

}  // namespace arche::codegen
