// The members of a component or a system. Both are read alike, and the compiler refuses what does not belong, since it
// can give a better cure than "expected a member".
#include "engine/base/text.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

class ComponentParser {
 public:
  ComponentParser(Parser& parser, ComponentDecl& component) : parser_(parser), component_(component) {}

  void parse() {
    parser_.heading(component_, "the component's name");
    if (parser_.accept("extends")) {
      component_.base = parser_.dottedName("the component that it extends");
      component_.title += parser_.optionalTitle();
      if (parser_.at(","))
        throw SourceError(parser_.peek().span, "a component extends only one; make the other a part");
    }
    parser_.forgetLanguages();
    parser_.braces(";", [this] { member(); });
    component_.span = parser_.since(component_.name.span);
    component_.guardLanguage = parser_.firstForeignLanguage();
  }

 private:
  void member() {
    if (parser_.acceptKeyword("param")) return variable(VariableKind::Param, false);
    if (parser_.acceptKeyword("var")) return variable(VariableKind::Var, false);
    if (parser_.acceptKeyword("persistent")) {
      parser_.expect("var");
      variable(VariableKind::Var, false);
      component_.variables.back().isPersistent = true;
      return;
    }
    if (parser_.acceptKeyword("quantity")) return variable(VariableKind::Quantity, false);
    if (parser_.acceptKeyword("source")) {
      parser_.expect("param");
      return variable(VariableKind::Param, true);
    }
    if (parser_.atKeyword("in") || parser_.atKeyword("out")) return directedPort(parser_.take().is("in"));
    if (parser_.acceptKeyword("port")) return otherPort();
    if (parser_.acceptKeyword("fn")) return component_.functions.push_back(parseFunction(parser_));
    if (parser_.acceptKeyword("stat")) return statistic();
    if (parser_.acceptKeyword("lock")) return lock();
    if (parser_.atKeyword("mutex")) throw SourceError(parser_.peek().span, "a mutex is written `lock bus`");
    if (parser_.acceptKeyword("part")) return part();
    if (parser_.acceptKeyword("keyframe")) return keyframe();
    if (parser_.atKeyword("invariant")) return component_.invariants.push_back(parseInvariant(parser_));
    if (parser_.acceptKeyword("symbol")) return symbol();
    if (atBlock("states")) return once(component_.machine, [this] { return parseMachine(parser_); });
    if (atBlock("equations")) return equations();
    if (atBlock("solver")) return once(component_.solver, [this] { return solver(); });
    const Token next = parser_.peekAfter(parser_.peek());
    if (parser_.at("initial") && next.is("equations")) return equations();
    if (parser_.at("plant") && (next.kind == TokenKind::String || next.is("webots"))) {
      return once(component_.plant, [this] { return parsePlant(parser_); });
    }
    // A link has no keyword, so it is known by what follows its first name.
    const bool isWire = next.is(".") || next.is("[") || next.is("->") || next.is("-") || parser_.atKeyword("for");
    if (isWire && parser_.peek().kind == TokenKind::Name) return component_.wires.push_back(wire());
    throw parser_.unexpected("a member such as `var`, `in`, `out`, `fn`, `part` or `states`, or a link",
                             {kMemberKeywords.begin(), kMemberKeywords.end()});
  }

  [[nodiscard]] bool atBlock(std::string_view keyword) const {
    return parser_.at(keyword) && parser_.peekAfter(parser_.peek()).is("{");
  }

  template <typename Block, typename Parse>
  void once(std::optional<Block>& slot, Parse parse) {
    const Token keyword = parser_.peek();
    Block parsed = parse();
    if (slot) {
      throw SourceError(keyword.span,
                        concat(component_.name.text, " already has a `", keyword.text, "` block; join the two"));
    }
    slot = std::move(parsed);
  }

  void variable(VariableKind kind, bool isSource) {
    VariableDecl declared;
    parser_.heading(declared, "its name");
    declared.kind = kind;
    declared.isSource = isSource;
    if (!parser_.at("=")) {
      parser_.expect(":", "and a type");
      declared.type = parser_.type();
    }
    if (parser_.accept("=")) declared.value = parser_.bracketed();
    component_.variables.push_back(std::move(declared));
  }

  void lock() {
    parser_.heading(component_.locks.emplace_back(), "the lock's name");
    if (parser_.at(":") || parser_.at("="))
      throw SourceError(parser_.peek().span, "a lock has no type or value; write `lock bus`");
  }

  void statistic() {
    StatisticDecl declared;
    parser_.heading(declared, "its name");
    if (parser_.at(":") || parser_.at("="))
      throw SourceError(parser_.peek().span,
                        "a statistic has no type or first value; write `stat delay`, or `stat length of len(q)`");
    // A link from a part called `of` may come next.
    const Token next = parser_.peekAfter(parser_.peek());
    if (!next.is(".") && !next.is("[") && !next.is("->") && parser_.accept("of"))
      declared.averaged = parser_.bracketed();
    component_.statistics.push_back(std::move(declared));
  }

  // `name[length] "Title"`, in either order.
  std::optional<Expr> arrayHeading(Named& named, std::string_view what) {
    parser_.heading(named, what);
    if (!parser_.accept("[")) return std::nullopt;
    Expr length = parser_.bracketed();
    parser_.expect("]");
    named.title += parser_.optionalTitle();
    return length;
  }

  void directedPort(bool isInput) {
    PortDecl port;
    port.isInput = isInput;
    port.length = arrayHeading(port, "the port's name");
    parser_.expect(":", "and `data` or `signal`");
    if (parser_.accept("signal")) return signal(port);
    if (!parser_.accept("data")) throw parser_.unexpected("`data` or `signal`", {"data", "signal"});
    while (parser_.atKeyword("sends") || parser_.atKeyword("receives")) {
      std::vector<Name>& list = parser_.take().is("sends") ? port.sends : port.receives;
      do {
        list.push_back(parser_.dottedName("a message's name"));
      } while (parser_.accept(","));
    }
    if (!parser_.peek().startsLine && parser_.peek().kind == TokenKind::Name) {
      const std::vector<std::string> keywords{"sends", "receives"};
      if (nearestName(parser_.peek().text, keywords)) throw parser_.unexpected("`sends` or `receives`", keywords);
    }
    std::set<std::string> properties;
    if (parser_.at("{")) parser_.braces(",;", [&] { portMember(port, properties); });
    component_.ports.push_back(std::move(port));
  }

  void signal(const PortDecl& port) {
    if (port.length) throw SourceError(port.length->span, "a signal cannot be an array; declare one for each value");
    VariableDecl declared;
    static_cast<Named&>(declared) = port;
    declared.kind = port.isInput ? VariableKind::InSignal : VariableKind::OutSignal;
    if (parser_.accept("=")) declared.value = parser_.bracketed();
    component_.variables.push_back(std::move(declared));
  }

  void portMember(PortDecl& port, std::set<std::string>& properties) {
    if (parser_.acceptKeyword("handler")) {
      Name message = parser_.dottedName("a message's name");
      parser_.expect("->", "and the function that handles it");
      return port.handlers.push_back({std::move(message), parser_.name("a function's name")});
    }
    if (parser_.peekWord() == "on-receive") {
      const Name keyword = parser_.word("");
      if (port.onReceive) throw SourceError(keyword.span, "this port already has an `on-receive`; join the two");
      port.onReceive = parser_.body();
      return;
    }
    const std::vector<std::string> keywords{"handler", "on-receive"};
    if (nearestName(parser_.peekWord(), keywords)) throw parser_.unexpected("a handler or a property", keywords);
    parser_.property(port.properties, properties);
  }

  void otherPort() {
    Named named;
    parser_.heading(named, "the port's name");
    if (parser_.accept(":")) return component_.physicalPorts.push_back({named, parser_.dottedName("a connector")});
    if (!parser_.accept("=")) throw parser_.unexpected("`= part.port` or `: Connector`");
    Expr target = parser_.path("an inner part's port");
    component_.delegations.push_back({named, std::move(target), parser_.optionalProperties()});
  }

  void part() {
    PartDecl declared;
    declared.length = arrayHeading(declared, "the part's name");
    parser_.expect(":", "and its component");
    declared.component = parser_.dottedName("a component's name");
    declared.title += parser_.optionalTitle();
    declared.properties = parser_.optionalProperties();
    component_.parts.push_back(std::move(declared));
  }

  WireDecl wire() {
    WireDecl declared;
    declared.span = parser_.peek().span;
    if (parser_.acceptKeyword("for")) {
      declared.kind = WireDecl::Kind::Loop;
      parser_.loopHead(declared.counter, declared.from, declared.to);
      declared.span = parser_.since(declared.span);
      parser_.braces(";", [&] { declared.body.push_back(wire()); });
      return declared;
    }
    if (parser_.atKeyword("part")) {
      throw SourceError(declared.span, "a loop holds only links; for many parts write `part name[8]: Component`");
    }
    declared.from = parser_.path("a port");
    if (parser_.acceptPair("--")) {
      declared.kind = WireDecl::Kind::Join;
    } else {
      parser_.expect("->", "or `--`");
    }
    declared.to = parser_.path("a port");
    declared.span = parser_.since(declared.span);
    declared.properties = parser_.optionalProperties();
    return declared;
  }

  void keyframe() {
    KeyframeDecl declared;
    declared.name = parser_.word("the keyframe's name");
    declared.title = parser_.optionalTitle();
    parser_.braces(",;", [&] {
      Expr target = parser_.path("what to set");
      parser_.expect("=");
      declared.settings.push_back({std::move(target), parser_.bracketed()});
    });
    component_.keyframes.push_back(std::move(declared));
  }

  void equations() {
    const bool isInitial = parser_.accept("initial");
    parser_.take();
    parseEquations(parser_, isInitial ? component_.initialEquations : component_.equations);
  }

  void symbol() {
    const Name name = parser_.word("the name of a symbol, as in `symbol resistor`");
    if (component_.symbol)
      throw SourceError(name.span, concat(component_.name.text, " already has a symbol; keep one"));
    component_.symbol = name;
  }

  Properties solver() {
    parser_.take();
    return parser_.optionalProperties();
  }

  Parser& parser_;
  ComponentDecl& component_;
};

}  // namespace

FunctionDecl parseFunction(Parser& parser) {
  FunctionDecl declared;
  parser.heading(declared, "the function's name");
  parser.expect("(");
  while (!parser.accept(")")) {
    FieldDecl& parameter = declared.parameters.emplace_back();
    parameter.name = parser.name("a parameter's name or `)`");
    parser.expect(":", "and a type");
    parameter.type = parser.type();
    if (!parser.at(")")) parser.expect(",", "or `)`");
  }
  declared.title += parser.optionalTitle();
  if (parser.accept("->")) declared.result = parser.type();
  if (const Token inside = parser.peekAfter(parser.peek());
      parser.at("{") && !inside.is("}") && !parser.peekAfter(inside).is(":")) {
    throw SourceError(parser.peek().span, "a body stands between ```arche and ```, not in braces");
  }
  declared.properties = parser.optionalProperties();
  declared.body = parser.body();
  return declared;
}

ComponentDecl parseComponent(Parser& parser, ComponentKind kind) {
  ComponentDecl component;
  component.kind = kind;
  ComponentParser(parser, component).parse();
  return component;
}

}  // namespace arche
