// The `states` block. Guards and bodies are only located here, since their language may depend on the rest of the
// component.
#include "engine/base/text.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

class MachineParser {
 public:
  explicit MachineParser(Parser& parser) : parser_(parser) {}

  void contents(StateDecl& state) {
    parser_.braces(";", [&] { member(state); });
  }

 private:
  void member(StateDecl& state) {
    const std::string_view word = parser_.peekWord();
    if (word == "on-enter") return action(state.onEnter);
    if (word == "on-exit") return action(state.onExit);
    if (parser_.atKeyword("initial")) return initial(state);
    if (atState() || atFinalState()) return state.children.push_back(child());

    const Token next = parser_.peekAfter(parser_.peek());
    if (parser_.atKeyword("defer") && !next.is("on") && !next.is("when") && !next.is("do")) return deferrals(state);
    if (parser_.atKeyword("final") && !next.is("on") && !next.is("when") && !next.is("do"))
      throw SourceError(next.span, concat("write `final state ", next.text, '`'));
    const bool isTransition =
        next.is("->") || next.is(".") || next.is("on") || next.is("when") || next.is("[") || next.is("do");
    if (!isTransition || (word.empty() && !parser_.at("*"))) {
      if (next.kind == TokenKind::Invalid) throw SourceError(next.span, next.detail);
      throw parser_.unexpected("a state or a transition such as `A -> B on GO`",
                               {kStateKeywords.begin(), kStateKeywords.end()});
    }
    state.transitions.push_back(transition());
  }

  [[nodiscard]] bool atState() const {
    return parser_.atKeyword("state") || parser_.atKeyword("parallel") || parser_.atKeyword("pseudo");
  }

  [[nodiscard]] bool atFinalState() const {
    return parser_.at("final") && parser_.peekAfter(parser_.peek()).is("state");
  }

  void deferrals(StateDecl& state) {
    parser_.take();
    do {
      Name message = parser_.dottedName("a message's name");
      state.transitions.push_back({.span = message.span, .trigger = std::move(message), .defers = true});
    } while (parser_.accept(","));
    if (parser_.at("["))
      throw SourceError(parser_.peek().span,
                        "`defer` has no guard; give the state a guarded transition for the messages that it takes");
  }

  void action(std::optional<Body>& slot) {
    const Name keyword = parser_.word("");
    if (slot) throw SourceError(keyword.span, concat("this state already has an `", keyword.text, "`; join the two"));
    slot = parser_.body();
  }

  void initial(StateDecl& state) {
    const Span keyword = parser_.take().span;
    if (state.initial)
      throw SourceError(keyword, concat(state.initial->text, " is already the initial state; keep one"));
    if (!atState()) {
      state.initial = parser_.dottedName("the initial state");
      return;
    }
    state.children.push_back(child());
    state.initial = state.children.back().name;
  }

  StateDecl child() {
    StateDecl state;
    if (parser_.accept("pseudo")) {
      state.kind = pseudoKind();
    } else {
      state.isFinal = parser_.accept("final");
      if (parser_.accept("parallel")) state.kind = StateKind::Parallel;
      parser_.expect("state");
    }
    state.name = parser_.name("the state's name");
    state.title = parser_.optionalTitle();
    if (parser_.at("{")) contents(state);
    return state;
  }

  StateKind pseudoKind() {
    const Name kind = parser_.word("`choice`, `history` or `deep-history`");
    if (kind.text == "choice") return StateKind::Choice;
    if (kind.text == "history") return StateKind::ShallowHistory;
    if (kind.text == "deep-history") return StateKind::DeepHistory;
    const std::vector<std::string> kinds{"choice", "history", "deep-history"};
    throw SourceError(kind.span, concat("there is no pseudostate `", kind.text, "`; ", suggestion(kind.text, kinds)));
  }

  TransitionDecl transition() {
    TransitionDecl written;
    written.span = parser_.peek().span;
    written.source = parser_.accept("*") ? Name{"*", written.span} : parser_.dottedName("a state");
    if (parser_.accept("->")) written.target = parser_.dottedName("the target state");
    trigger(written);
    if (parser_.at("[")) written.guard = parser_.rawBrackets();
    refuseLateTrigger(written);
    // A state may be called `do`.
    if (parser_.at("do") && !parser_.peekAfter(parser_.peek()).is("->")) {
      parser_.take();
      written.action = parser_.body();
    }
    written.span = parser_.since(written.span);
    return written;
  }

  void trigger(TransitionDecl& written) {
    const Token next = parser_.peekAfter(parser_.peek());
    if (parser_.at("when") && !next.is("->")) {
      parser_.take();
      if (!parser_.at("[")) throw parser_.unexpected("a condition in brackets, as in `when [x > 1]`");
      written.when = parser_.rawBrackets();
      return;
    }
    if (parser_.peekWord() == "on" && !next.is("->")) {
      parser_.take();
      refuseBareAfter();
      written.triggerIsQuoted = parser_.peek().kind == TokenKind::String;
      if (!written.triggerIsQuoted) {
        written.trigger = parser_.word("a message's name, or \"after 500ms\" in quotes");
        if (!parser_.accept(".")) return;
        const Name inner = parser_.name("a message's name");
        written.trigger =
            Name{concat(written.trigger->text, '.', inner.text), written.trigger->span.through(inner.span)};
        return;
      }
      const Token quoted = parser_.take();
      written.trigger = Name{quoted.detail, quoted.span};
      return;
    }
    refuseBareAfter();
  }

  void refuseLateTrigger(const TransitionDecl& written) const {
    const Token next = parser_.peekAfter(parser_.peek());
    const bool isOn = parser_.peekWord() == "on" && next.kind != TokenKind::Symbol && !next.is("on");
    if (parser_.peek().startsLine || !(isOn || (parser_.at("when") && next.is("[")))) return;
    throw SourceError(
        parser_.peek().span,
        written.trigger || written.when
            ? "a transition has one trigger; add a guard, as in `on GO [x > 1]`, or write another transition"
            : "the trigger comes before the guard, as in `A -> B on GO [x > 1]`");
  }

  void refuseBareAfter() {
    const Token next = parser_.peekAfter(parser_.peek());
    if (!parser_.at("after") || next.startsLine || next.kind == TokenKind::Symbol || next.is("on")) return;
    throw SourceError(parser_.peek().span.through(next.span),
                      concat("a timeout stands in quotes; write on \"after ", next.text, '"'));
  }

  Parser& parser_;
};

}  // namespace

StateDecl parseMachine(Parser& parser) {
  StateDecl root;
  root.name = parser.name("`states`");
  MachineParser(parser).contents(root);
  return root;
}

}  // namespace arche
