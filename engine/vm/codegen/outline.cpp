// Bytecode is laid out as its text was, so one pass in order finds all that can be reached.
#include "engine/vm/codegen/outline.h"

#include <algorithm>
#include <map>

#include "engine/vm/codegen/graph.h"

namespace arche::codegen {
namespace {

// The sites that jump to each position.
using Jumps = std::map<Index, std::vector<Index>>;

class Outliner {
 public:
  Outliner(const Program& program, Index mostSites) : program_(program), mostSites_(mostSites) {}

  Outline outline(Index function, Index position) {
    outline_.frames.push_back({function});
    earlier_[position];
    while (!earlier_.empty()) {
      auto latest = earlier_.extract(std::prev(earlier_.end()));
      walk(0, latest.key(), std::move(latest.mapped()));
    }
    return std::move(outline_);
  }

 private:
  // Gives the sites that return.
  std::vector<Index> walk(Index frame, Index from, std::vector<Index> jumpsThere) {
    std::vector<Site>& sites = outline_.sites;
    Jumps ahead{{from, std::move(jumpsThere)}};
    std::map<Index, Index> passed;
    std::vector<Index> returns;
    while (!ahead.empty()) {
      const auto next = ahead.extract(ahead.begin());
      const Index at = next.key();
      const Index site = passed[at] = sizeOf(sites);
      sites.push_back({.position = at, .frame = frame, .isCutOff = site >= mostSites_});
      for (const Index jump : next.mapped()) link(jump, site);
      const Instruction& i = program_.code[at];
      if (sites[site].isCutOff || endsRoutine(i.op)) continue;

      if (!hasEffect(i.op, effects::kLeaves)) ahead[at + 1];
      if (i.op == Op::Return) returns.push_back(site);
      if (i.op == Op::Call) addCall(site, ahead[at + 1]);
      if (!isJump(i.op)) continue;
      if (i.n > at) {
        ahead[threaded(i)].push_back(site);
      } else if (i.n < from) {
        earlier_[i.n].push_back(site);
      } else if (passed.contains(i.n)) {
        link(site, passed[i.n]);
      }
    }
    return returns;
  }

  void link(Index jump, Index target) {
    outline_.sites[jump].target = target;
    outline_.sites[target].isTarget = true;
  }

  // `a && b` jumps to a second test of the same value, whose answer is then known.
  [[nodiscard]] Index threaded(const Instruction& jump) const {
    const auto isTest = [](Op op) { return op == Op::JumpIf || op == Op::JumpUnless; };
    for (Index target = jump.n;;) {
      const Instruction& next = program_.code[target];
      if (!isTest(jump.op) || !isTest(next.op) || next.b != jump.b) return target;
      target = next.op == jump.op ? next.n : target + 1;
    }
  }

  void addCall(Index site, std::vector<Index>& returns) {
    const Index caller = outline_.sites[site].frame;
    const Index position = outline_.sites[site].position;
    const Instruction& call = program_.code[position];
    const Function& callee = program_.functions[call.n];
    const Index start = outline_.frames[caller].start + offsetOf(call.a);
    outline_.reach = std::max(outline_.reach, start + callee.frameSize + 1);
    if (!shouldInline(call.n, caller)) return;
    outline_.sites[site].isInlined = true;
    outline_.frames.push_back({call.n, start, caller, position});
    for (const Index back : walk(sizeOf(outline_.frames) - 1, callee.entry, {})) returns.push_back(back);
  }

  // Beside the work of a long function, the call is nothing. A short recursion is unrolled once.
  [[nodiscard]] bool shouldInline(Index function, Index caller) const {
    constexpr Index kShort = 40;
    constexpr Index kLong = 200;
    constexpr Index kDeepest = 8;
    Index depth = 0;
    Index repeats = 0;
    for (Index frame = caller; frame != kNone; frame = outline_.frames[frame].caller, ++depth)
      repeats += outline_.frames[frame].function == function ? 1 : 0;
    const Function& callee = program_.functions[function];
    const Index length = callee.end - callee.entry;
    const bool hasRoom = sizeOf(outline_.sites) + length < mostSites_ / (length <= kShort ? 2 : 4);
    return hasRoom && depth < kDeepest && repeats < 2 && length <= (repeats == 0 ? kLong : kShort);
  }

  const Program& program_;
  Index mostSites_;
  Outline outline_;
  Jumps earlier_;  // to the tops of the loops that the routine began inside
};

}  // namespace

std::optional<Outline> outlineFrom(const Program& program, Index function, Index position, Index mostSites) {
  Outline outline = Outliner(program, mostSites).outline(function, position);
  std::vector<Site>& sites = outline.sites;
  std::vector<std::pair<Index, Index>> jumpsBack;
  for (Index site = 0; site < sites.size(); ++site) {
    if (sites[site].target <= site) jumpsBack.emplace_back(site, sites[site].target);
  }
  const std::vector<Index> ends = findLoopEnds(sizeOf(sites), jumpsBack);

  // The top of the innermost loop that each site lies in, not counting one that it begins.
  std::vector<Index> tops(sites.size(), 0);
  for (Index site = 0; site < sites.size(); ++site) {
    sites[site].loopEnd = ends[site];
    if (ends[site] != kNone) std::fill(tops.begin() + site + 1, tops.begin() + ends[site] + 1, site);
  }
  for (Index site = 0; site < sites.size(); ++site) {
    if (sites[site].target != kNone && site < tops[sites[site].target]) return std::nullopt;
  }
  return outline;
}

}  // namespace arche::codegen
