// A machine's transitions, and the code of its states. All the transitions are resolved before any code is compiled,
// because the messages that lead to a state decide which fields its bodies may name.
#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/compile/code/bodies.h"
#include "engine/compile/code/expressions.h"
#include "engine/compile/components/components.h"
#include "engine/compile/components/states.h"
#include "engine/compile/declarations.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

class MachineCompiler {
 public:
  MachineCompiler(Unit& unit, ComponentInfo& info)
      : unit_(unit),
        info_(info),
        component_(unit.component(info)),
        machine_(component_.machine),
        anyMessage_(anyMessage(component_)),
        incoming_(machine_.states.size()) {}

  void compile() {
    std::vector<std::pair<const TransitionDecl*, Index>> written;
    for (Index state = 0; state < machine_.states.size(); ++state) {
      for (const TransitionDecl& decl : info_.states[state]->transitions) written.emplace_back(&decl, state);
    }
    std::ranges::sort(written, {}, [](const auto& pair) { return pair.first->span.begin; });
    bool isWhole = true;
    for (const auto& pair : written)
      isWhole &= unit_.diagnostics.attempt([&] { addTransition(*pair.first, pair.second); });
    machine_.firings = reserveData(unit_, component_, machine_.transitions.size(), info_.decl->name.span);
    if (std::ranges::any_of(machine_.states, &State::isPseudo)) {
      machine_.approach = reserveData(unit_, component_, machine_.approachWords(), info_.decl->name.span);
    }

    for (Index i = 0; i < machine_.transitions.size(); ++i) compileCode(*decls_[i], machine_.transitions[i]);
    for (Index state = 1; state < machine_.states.size(); ++state) {
      finishState(state);
      if (isWhole) unit_.diagnostics.attempt([&] { checkPseudostate(state); });
    }
    putElseLast(machine_.states[kRootState]);
    machine_.tables = tabulate(machine_);
  }

 private:
  void addTransition(const TransitionDecl& decl, Index scope) {
    Transition transition;
    transition.place = unit_.place(decl.span);
    transition.defers = decl.defers;
    transition.source = decl.defers ? scope : kRootState;
    if (!decl.defers && decl.source.text != "*") transition.source = findState(unit_, info_, decl.source, scope);
    const State& source = machine_.states[transition.source];
    if (source.isFinal && !decl.defers) {
      throw SourceError(decl.source.span, concat("nothing starts from a final state; start from the state around it, "
                                                 "as in `Work -> Next on done`, or make ",
                                                 source.name, " a plain state"));
    }
    if (decl.target) {
      transition.target = findState(unit_, info_, *decl.target, scope);
      transition.domain = source.isHistory() ? source.parent : machine_.domainOf(transition.source, transition.target);
    }

    // A pseudostate is passed through at once, so it cannot wait for a trigger.
    if (source.isPseudo() && (decl.trigger || decl.when || !decl.target)) {
      throw SourceError(decl.span, concat("a branch of a pseudostate has a target and no trigger, as in `", source.name,
                                          " -> Next [x > 1]`"));
    }
    if (source.isHistory() &&
        (decl.guard || !source.transitions.empty() || !machine_.isInside(transition.target, source.parent))) {
      throw SourceError(decl.span, "a history has one default, with no guard, among the states that it remembers");
    }
    if (decl.when && decl.guard) throw SourceError(*decl.guard, "a `when` has one condition; join the two with `and`");

    // The guard and the action are compiled later, when it is known which messages lead to each state.
    if (decl.guard) transition.guardText = trimmed(unit_.sources.text(*decl.guard));
    if (decl.when) {
      transition.trigger = Trigger::When;
      transition.triggerText = concat("when [", trimmed(unit_.sources.text(*decl.when)), ']');
      transition.latch = reserveData(unit_, component_, 1, decl.span);
    } else if (decl.trigger) {
      readTrigger(decl, transition);
    }
    const Index index = sizeOf(machine_.transitions);
    if (decl.target) incoming_[transition.target].push_back(index);
    machine_.states[transition.source].transitions.push_back(index);
    machine_.transitions.push_back(std::move(transition));
    decls_.push_back(&decl);
  }

  void readTrigger(const TransitionDecl& decl, Transition& transition) {
    const Name& trigger = *decl.trigger;
    transition.triggerText = trigger.text;

    // A trigger is a timeout or a message.
    if (decl.triggerIsQuoted && readDelay(trigger, transition)) return;
    if (decl.defers) transition.triggerText = "defer " + trigger.text;
    const bool isProse = decl.triggerIsQuoted && trigger.text.find('.') != std::string::npos;
    const Index declared = isProse ? kNone : unit_.find(Namespace::Type, trigger);
    const bool mustBeMessage = decl.defers || (!isProse && trigger.text.find('.') != std::string::npos);
    if (mustBeMessage || (declared != kNone && unit_.declared.types[declared].isMessage())) {
      transition.trigger = Trigger::Message;
      transition.message = resolveMessage(unit_, trigger);
      if (std::ranges::binary_search(anyMessage_.candidates, transition.message) || hasBrokenMember()) return;
      return unit_.diagnostics.warning(trigger.span, concat("no port of ", component_.name, " receives ", trigger.text,
                                                            ", so this never fires; add it to a port's `receives`"));
    }

    if (trigger.text == "done" && canBeDone(transition.source)) {
      transition.trigger = Trigger::Done;
      return;
    }

    // Anything else may be prose for a diagram, so it is listed as not simulated instead of refused.
    std::optional<std::string> near = nearestName(trigger.text, namesOf(unit_.program.messages));
    if (const std::size_t space = trigger.text.find(' '); space != std::string::npos) {
      const std::vector<std::string> after{"after"};
      if (nearestName(trigger.text.substr(0, space), after)) near = concat("after", trigger.text.substr(space));
    }
    transition.trigger = Trigger::Never;
    std::string cure = near ? concat("did you mean `", *near, "`?") : "";
    if (trigger.text == "done" && !near)
      cure = "for a join, put a `final state` in its source, or in each region of it";
    transition.unsimulated = unit_.unsimulated(
        &info_, trigger.span,
        withCure(concat("the trigger \"", trigger.text, "\" is no message and no timeout, so nothing fires it"), cure));
  }

  // Whether it has a final child, or each of its regions can be done.
  [[nodiscard]] bool canBeDone(Index index) const {
    const State& state = machine_.states[index];
    const bool isParallel = state.kind == StateKind::Parallel;
    for (Index child = index + 1; child < state.end && index != kRootState; child = machine_.states[child].end) {
      if (!isParallel && machine_.states[child].isFinal) return true;
      if (isParallel && !machine_.states[child].isPseudo() && !canBeDone(child)) return false;
    }
    return isParallel;
  }

  [[nodiscard]] bool hasBrokenMember() const { return !info_.memberNames({Member::Kind::Broken}).empty(); }

  // False when the words after "after" are prose, not a delay.
  bool readDelay(const Name& trigger, Transition& transition) {
    Parser parser(unit_.sources, unit_.diagnostics, {trigger.span.file, trigger.span.begin + 1, trigger.span.end - 1});
    if (!parser.accept("after")) return false;
    if (parser.peek().kind == TokenKind::Name && parser.peekAfter(parser.peek()).kind == TokenKind::Name) return false;
    Expr delay = parser.bracketed();
    parser.expectEnd();
    if (delay.kind == ExprKind::Integer && delay.number != 0)
      throw SourceError(delay.span,
                        concat("this delay has no unit; write ", delay.number, "ms or ", delay.number, 's'));
    transition.trigger = Trigger::After;

    Emitter trial(unit_, 0);
    const BodyContext context{declareFunction(unit_, "after", kDuration)};
    Scope scope{.component = &info_, .function = context.function};
    const Value value = Expressions(unit_, trial, scope).valueAs(delay, kDuration);
    if (value.isConstant && value.slots[0] < 0) throw SourceError(delay.span, "a delay cannot be negative");
    if (trial.here() == 0) transition.delay = trial.read(value, delay.span);
    if (trial.here() > 0) transition.delayFunction = context.function;
    compileResult(unit_, info_, context, std::move(delay));
    return true;
  }

  // The messages that can lead to a state: those of the transitions into it, through any pseudostates.
  [[nodiscard]] std::vector<Index> messagesLeadingTo(Index target) const {
    std::set<Index> messages;
    std::set<Index> seen{target};
    for (std::vector<Index> open{target}; !open.empty();) {
      const Index state = open.back();
      open.pop_back();
      const auto reach = [&](Index earlier) {
        if (seen.insert(earlier).second) open.push_back(earlier);
      };
      if (const Index parent = machine_.states[state].parent;
          parent != kNone && machine_.states[parent].initial == state)
        reach(parent);
      for (const Index index : incoming_[state]) {
        const Transition& transition = machine_.transitions[index];
        if (transition.trigger == Trigger::Message) messages.insert(transition.message);
        if (machine_.states[transition.source].isPseudo()) reach(transition.source);
      }
    }
    return {messages.begin(), messages.end()};
  }

  [[nodiscard]] MessageContext contextOf(const Transition& transition) const {
    if (transition.trigger == Trigger::Message) {
      return {.known = transition.message, .candidates = {transition.message}, .fieldsAreBare = true};
    }
    if (transition.trigger == Trigger::Done) return anyMessage_;
    if (transition.trigger != Trigger::None) return {};
    if (!machine_.states[transition.source].isPseudo()) return anyMessage_;
    return {.candidates = messagesLeadingTo(transition.source), .fieldsAreBare = true};
  }

  // With it, a reply that the port does not list is refused at load.
  [[nodiscard]] Index onlyPortReceiving(Index message) const {
    const auto receives = [&](const PortDefinition& port) {
      return (port.isInput || !port.takesAny) && findPortMessage(port.receives, message) != nullptr;
    };
    const std::vector<PortDefinition>& ports = component_.ports;
    if (std::ranges::count_if(ports, receives) != 1) return kNone;
    return static_cast<Index>(std::ranges::find_if(ports, receives) - ports.begin());
  }

  void compileCode(const TransitionDecl& decl, Transition& transition) {
    // Its guard and action may name the fields of a message that does not exist.
    if (transition.trigger == Trigger::Never) return;
    BodyContext context{.message = contextOf(transition), .port = onlyPortReceiving(transition.message)};
    const auto neverTakenIf = [&](Index unsimulated) {
      if (transition.unsimulated == kNone) transition.unsimulated = unsimulated;
    };
    if (const std::optional<Span> guard = decl.when ? decl.when : decl.guard; guard && transition.guardText != "else") {
      unit_.diagnostics.attempt([&] {
        context.function = declareFunction(unit_, "a guard", kBool);
        neverTakenIf(compileGuard(unit_, info_, context, *guard));
        transition.guard = context.function;
      });
    }
    if (decl.action) {
      transition.action = context.function = declareFunction(unit_, "an action");
      unit_.diagnostics.attempt([&] { neverTakenIf(compileBody(unit_, info_, context, *decl.action)); });
    }
  }

  Index compileStateBody(const Body& body, std::string name, std::vector<Index> likeliest) {
    BodyContext context{declareFunction(unit_, std::move(name)), anyMessage_};
    context.message.likeliest = std::move(likeliest);
    unit_.diagnostics.attempt([&] { compileBody(unit_, info_, context, body); });
    return context.function;
  }

  void putElseLast(State& state) const {
    std::ranges::stable_partition(state.transitions,
                                  [this](Index i) { return machine_.transitions[i].guardText != "else"; });
    std::ranges::stable_partition(state.transitions, [this](Index i) { return !machine_.transitions[i].defers; });
  }

  void finishState(Index index) {
    State& state = machine_.states[index];
    const StateDecl& decl = *info_.states[index];
    putElseLast(state);
    if (state.isPseudo()) return;
    if (decl.onEnter) state.onEnter = compileStateBody(*decl.onEnter, "on-enter", messagesLeadingTo(index));
    if (decl.onExit) state.onExit = compileStateBody(*decl.onExit, "on-exit", {});
    const auto considerTransitionsOf = [&](const State& source) {
      for (const Index i : source.transitions) {
        const Trigger trigger = machine_.transitions[i].trigger;
        state.startsTriggers = state.startsTriggers || trigger != Trigger::Message;
        if (trigger == Trigger::After && state.entryCount == kNone)
          state.entryCount = reserveData(unit_, component_, 1, decl.name.span);
      }
    };
    considerTransitionsOf(state);
    if (machine_.standsForAny(index)) considerTransitionsOf(machine_.states[kRootState]);
  }

  void checkPseudostate(Index index) {
    const State& state = machine_.states[index];
    if (state.kind != StateKind::Choice) return;
    const Span& span = info_.states[index]->name.span;
    if (state.transitions.empty())
      throw SourceError(span, concat("this choice has no way out; add `", state.name, " -> Next`"));
    const auto isUnguarded = [this](Index i) {
      return !decls_[i]->guard || machine_.transitions[i].guardText == "else";
    };
    if (std::ranges::none_of(state.transitions, isUnguarded)) {
      unit_.diagnostics.warning(
          span, concat("the choice ", state.name,
                       " has no unguarded branch, so it is an error when no guard holds; add an `[else]` branch"));
    }
  }

  Unit& unit_;
  ComponentInfo& info_;
  Component& component_;
  Machine& machine_;
  MessageContext anyMessage_;
  std::vector<std::vector<Index>> incoming_;  // the transitions to each state
  std::vector<const TransitionDecl*> decls_;  // beside the machine's transitions
};

}  // namespace

void compileMachine(Unit& unit, ComponentInfo& info) { MachineCompiler(unit, info).compile(); }

}  // namespace arche
