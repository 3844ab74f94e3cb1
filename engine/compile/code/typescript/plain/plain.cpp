// Each body is first compiled on its own. Those that rely on something which another body denies are then struck off.
#include "engine/compile/code/typescript/plain/plain.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/typescript/bodies.h"
#include "engine/compile/code/typescript/call_graph.h"
#include "engine/compile/code/typescript/plain/body_compiler.h"

namespace arche::typescript {
namespace {

struct Candidate {
  ScriptBody* body = nullptr;
  std::optional<Emitter> emitter;
  Reliance reliance;
};

class PlainBodies {
 public:
  explicit PlainBodies(Unit& unit) : unit_(unit) {
    for (ScriptBody& body : unit.scriptBodies) {
      bodies_[body.function] = &body;
      replaced_.insert(body.translated->replaces.begin(), body.translated->replaces.end());
    }
  }

  void compile() {
    for (ScriptBody& body : unit_.scriptBodies) {
      if (!body.isPlain && body.whyNotPlain.empty()) attempt(body);
    }
    if (candidates_.empty()) return;
    findCallers();
    strikeOffDependents();
    const std::set<Index> suspending = callersOf([this](Index function) { return suspendsItself(function); });
    for (auto& [function, candidate] : candidates_) {
      if (!candidate.body->isPlain) continue;
      candidate.body->maySuspend = suspending.contains(function);
      candidate.emitter->finish(function, candidate.body->translated->opening);
      unit_.functions[function].effects.erase(Effect::ReadsNetworkInScript);
    }
  }

 private:
  static void refuse(ScriptBody& body, const NotPlain& why) {
    body.isPlain = false;
    body.whyNotPlain = why.reason;
    body.notPlainAt = why.span;
  }

  void attempt(ScriptBody& body) {
    // Each pass widens at least one local, and most bodies need three.
    constexpr int kMostPasses = 40;
    const Translated& translated = *body.translated;
    ComponentInfo& component = body.component == kNone ? unit_.noPart : unit_.components[body.component];
    const std::size_t formats = unit_.program.formats.size();
    const std::size_t awaitables = unit_.program.awaitables.size();
    LocalShapes shapes;
    Candidate candidate{&body};
    for (int pass = 0; !body.isPlain && body.whyNotPlain.empty(); ++pass) {
      try {
        if (pass == kMostPasses)
          throw NotPlain{translated.opening, "has too long a chain of locals that depend on each other"};
        Emitter& emitter = candidate.emitter.emplace(unit_, unit_.functions[body.function].signatureSize);
        emitOpening(unit_, component, emitter, translated.context, translated.opening);
        BodyCompiler compiler(unit_, component, translated.context, emitter, shapes, replaced_);
        body.isPlain = compiler.compile(translated.tree, translated.opening);
        candidate.reliance = std::move(compiler.reliance());
      } catch (const NotPlain& why) {
        refuse(body, why);
      } catch (const SourceError& error) {
        refuse(body, {error.span(), "would fail there: " + error.message()});
      }
      if (body.isPlain) break;
      unit_.program.formats.resize(formats);
      unit_.program.awaitables.resize(awaitables);
    }
    if (body.isPlain) candidates_.emplace(body.function, std::move(candidate));
  }

  [[nodiscard]] std::vector<Index> calleesOf(Index function) const {
    std::vector<Index> callees;
    for (const auto& call : unit_.functions[function].calls) callees.push_back(call.first);
    const auto candidate = candidates_.find(function);
    if (candidate == candidates_.end()) return callees;
    for (const Reliance::Call& call : candidate->second.reliance.calls) callees.push_back(call.function);
    return callees;
  }

  void findCallers() {
    callers_.resize(unit_.functions.size());
    for (Index function = 0; function < callers_.size(); ++function) {
      for (const Index callee : calleesOf(function)) callers_[callee].push_back(function);
    }
  }

  // The functions that pass the test, and all that lead to one.
  [[nodiscard]] std::set<Index> callersOf(const std::function<bool(Index)>& test) const {
    std::vector<Index> found;
    for (Index function = 0; function < callers_.size(); ++function) {
      if (test(function)) found.push_back(function);
    }
    return spread(std::move(found), [this](Index function) { return callers_[function]; });
  }

  [[nodiscard]] bool suspendsItself(Index function) const {
    if (const auto found = candidates_.find(function); found != candidates_.end() && found->second.body->isPlain)
      return found->second.reliance.waits || found->second.body->translated->context.wcet != kNone;
    const Function& code = unit_.program.functions[function];
    return std::any_of(unit_.program.code.begin() + code.entry, unit_.program.code.begin() + code.end,
                       [](const Instruction& i) { return i.op != Op::Call && hasEffect(i.op, effects::kSuspends); });
  }

  // Those that a guard, a delay, an average or a condition may lead to.
  [[nodiscard]] std::set<Index> mustAnswerAtOnce() const {
    std::vector<Index> roots;
    for (Index function = 0; function < callers_.size(); ++function) {
      if (unit_.program.functions[function].answersAtOnce) roots.push_back(function);
    }
    for (const ComponentInfo& component : unit_.components) {
      for (const FunctionInfo& condition : component.conditions) {
        // One in QuickJS stands for its whole body, and calls what waits as JavaScript.
        if (condition.effects.contains(Effect::WaitsInScript)) continue;
        for (const auto& call : condition.calls) roots.push_back(call.first);
      }
    }
    return spread(std::move(roots), [this](Index function) { return calleesOf(function); });
  }

  void strikeOffDependents() {
    const std::set<Index> atOnce = mustAnswerAtOnce();
    for (auto& [function, candidate] : candidates_) {
      if (candidate.reliance.waits && atOnce.contains(function))
        refuse(*candidate.body, {*candidate.reliance.waits, "waits, and a guard or a condition may call it"});
      checkViews(candidate, candidate.reliance.viewed, {function});
      checkViews(candidate, candidate.reliance.viewedInCalls, calleesOf(function));
    }
    // A body that is struck off may wait, as far as its callers can tell.
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
      const std::set<Index> suspending = callersOf([this](Index function) { return suspendsItself(function); });
      std::vector<Index> struck;
      for (auto& [function, candidate] : candidates_) {
        if (candidate.body->isPlain && !callsArePlain(candidate, suspending)) struck.push_back(function);
      }
      hasChanged = !struck.empty();
      spread(std::move(struck), [&](Index function) {
        std::vector<Index> next;
        for (const Index caller : callers_[function]) {
          const auto found = candidates_.find(caller);
          if (found != candidates_.end() && found->second.body->isPlain && !callsArePlain(found->second, suspending))
            next.push_back(caller);
        }
        return next;
      });
    }
  }

  // Against all that those functions lead to.
  void checkViews(Candidate& viewer, const std::map<Index, Span>& views, std::vector<Index> functions) {
    if (views.empty()) return;
    for (const Index reached : spread(std::move(functions), [this](Index next) { return calleesOf(next); })) {
      const auto found = candidates_.find(reached);
      for (const auto& [variable, span] : views) {
        if (found == candidates_.end() || !found->second.reliance.replaced.contains(variable)) continue;
        const std::string& name = unit_.program.components[viewer.body->component].variables[variable].name;
        return refuse(*viewer.body, {span, concat("keeps hold of something in `self.", name,
                                                  "` that may then be replaced; copy the numbers that it needs")});
      }
    }
  }

  bool callsArePlain(Candidate& caller, const std::set<Index>& suspending) {
    for (const Reliance::Call& call : caller.reliance.calls) {
      const std::string& name = unit_.program.functions[call.function].name;
      const auto callee = bodies_.find(call.function);
      if (callee != bodies_.end() && !callee->second->isPlain) {
        refuse(*caller.body, {call.span, concat("calls `", name, "`, which is not plain")});
      } else if (!call.isAwaited && suspending.contains(call.function)) {
        refuse(*caller.body, {call.span, concat("calls `", name, "`, which may wait or take time, with no `await`")});
      }
      if (!caller.body->isPlain) return false;
    }
    return true;
  }

  Unit& unit_;
  std::map<Index, ScriptBody*> bodies_;  // by function
  std::set<std::string> replaced_;
  std::map<Index, Candidate> candidates_;  // likewise
  std::vector<std::vector<Index>> callers_;
};

}  // namespace

void compilePlainBodies(Unit& unit) {
  if (unit.diagnostics.hasErrors()) return;
  // A tree has only the lines of its names, which is too little for the index.
  NameIndex::Builder* const index = std::exchange(unit.nameIndex, nullptr);
  PlainBodies(unit).compile();
  unit.nameIndex = index;
}

}  // namespace arche::typescript
