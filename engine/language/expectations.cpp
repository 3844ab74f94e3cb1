// What may stand at a site, block by block. It offers too much sooner than too little, since an editor filters by what
// is typed.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/code/builtins.h"
#include "engine/compile/components/symbols.h"
#include "engine/compile/vocabulary.h"
#include "engine/language/locals.h"
#include "engine/language/resolver.h"
#include "engine/std/library.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

constexpr Kinds kMessages = kindsOf(NameKind::Message);
constexpr Kinds kValues = kTypes | kindsOf(NameKind::Constant, NameKind::Function);
constexpr Kinds kVariables = kindsOf(NameKind::Param, NameKind::Var, NameKind::Quantity);
// A signal is a Quantity.
constexpr Kinds kLinkEnds = kindsOf(NameKind::Part, NameKind::Port, NameKind::Quantity);

void addWords(std::vector<std::string>& list, std::string_view words) {
  while (!words.empty()) {
    const std::size_t end = std::min(words.find(' '), words.size());
    list.emplace_back(words.substr(0, end));
    words.remove_prefix(std::min(end + 1, words.size()));
  }
}

Expected keywords(std::string_view words) { return Expected().addKeywords(words); }

Expected types() {
  Expected expected{.topLevel = kTypes, .keywords = {kBuiltInTypeNames.begin(), kBuiltInTypeNames.end()}};
  return expected.addKeywords("list");
}

}  // namespace

Expected& Expected::addKeywords(std::string_view words) {
  addWords(keywords, words);
  return *this;
}

class Expectations {
 public:
  Expectations(Resolver& resolver, const Site& site)
      : resolver_(resolver),
        symbols_(resolver.symbols),
        site_(site),
        words_(*site.words),
        before_(site.before()),
        first_(site.at(site.statement < site.word ? site.statement : kNone)),
        component_(resolver.componentAt(site)) {}

  Expected find() {
    if (before_.is(".")) return afterDot();
    if (words_[site_.opener].kind == Word::Kind::Quote && site_.isInBrackets()) return inQuotes();
    Expected expected = inBlock();
    if (site_.isInBrackets()) addFields(expected);
    return expected;
  }

 private:
  [[nodiscard]] SymbolList members(Kinds kinds) const { return among(symbols_.membersOf(component_), kinds); }
  [[nodiscard]] bool has(std::string_view text) const { return site_.find(site_.statement, text) != kNone; }
  [[nodiscard]] bool isInValue() const { return site_.isInBrackets() || site_.needsValue(); }
  [[nodiscard]] bool startsStatement() const { return site_.statement == site_.word && !site_.isInBrackets(); }

  Expected inBlock() {
    switch (site_.block) {
      case BlockKind::File:
        return inFile();
      case BlockKind::Fields:
        return typeOrValue();
      case BlockKind::Connector:
        return before_.isAnyOf({"potential", "flow"}) ? Expected() : keywords("potential flow");
      case BlockKind::Component:
        return inComponent();
      case BlockKind::Links:
        return site_.isInBrackets() || first_.is("for") ? constants() : Expected{.symbols = members(kLinkEnds)};
      case BlockKind::States:
        return inStates();
      case BlockKind::Port:
        return inPort();
      case BlockKind::Part:
        return inPart();
      case BlockKind::PropertyList:
        return inProperties();
      case BlockKind::Equations:
        return values(members(kVariables | kindsOf(NameKind::Port, NameKind::Part))).addKeywords("der time sum for in");
      case BlockKind::Keyframe:
      case BlockKind::Plant:
        return isInValue() ? constants() : Expected{.symbols = members(kVariables | kLinkEnds)};
      case BlockKind::Deployment:
        if (isInValue()) return constants();
        return startsStatement() ? keywords("thread cpu bus memory fault for") : Expected();
      case BlockKind::Plan:
      case BlockKind::Case:
        return inPlan();
      case BlockKind::Code:
        return inCode();
      case BlockKind::Other:
        break;
    }
    return isInValue() ? constants() : Expected();
  }

  Expected values(const SymbolList& own) {
    Expected expected{.symbols = localsAt(site_, symbols_), .topLevel = kValues, .functions = builtInNames()};
    addAll(expected.symbols, own);
    return expected.addKeywords("true false PI");
  }

  Expected constants() { return values(members(kindsOf(NameKind::Param, NameKind::Var))); }

  // In `name: T[n] = value` and in a function's heading.
  Expected typeOrValue() {
    const bool isParameters = first_.is("fn") && words_[site_.opener].is("(");
    if ((!site_.isInBrackets() || isParameters) && before_.isAnyOf({":", "<", "->"}) && !has("=")) return types();
    return isInValue() && !isParameters ? constants() : Expected();
  }

  Expected inFile() {
    if (first_.is("import") && before_.is("import")) {
      Expected expected;
      for (const std::string_view library : standardLibraryNames())
        expected.keywords.push_back(concat("std.", library));
      return expected;
    }
    if (before_.is("extends")) return {.topLevel = kindsOf(NameKind::Component)};
    if (before_.is("for")) return {.topLevel = kindsOf(NameKind::System)};
    if (before_.is("active")) return keywords("deployment");
    if (isInValue()) return typeOrValue();
    if (first_.isAnyOf({"component", "sensor", "actuator"}) && &before_ != &first_ && !before_.is("}"))
      return keywords("extends");
    if (!startsStatement() && !before_.closes) return {};
    return Expected{.keywords = {kDeclarationKeywords.begin(), kDeclarationKeywords.end()}}.addKeywords("fn fmu");
  }

  Expected inComponent() {
    if (first_.is("invariant")) return has(":") ? conditions() : Expected();
    if (first_.is("symbol") && &before_ == &first_) return {.keywords = symbolNames()};
    if (&before_ == &first_) return keywords(first_.is("persistent") ? "var" : first_.is("source") ? "param" : "");
    if (!site_.isInBrackets()) {
      if (first_.is("part") && before_.is(":")) return {.topLevel = kindsOf(NameKind::Component)};
      if (first_.is("port") && before_.is(":")) return {.topLevel = kindsOf(NameKind::Connector)};
      if (first_.is("port") && before_.is("=")) return {.symbols = members(kindsOf(NameKind::Part))};
      if (before_.isAnyOf({"->", "--"}) && !first_.is("fn")) return {.symbols = members(kLinkEnds)};
      if (first_.isAnyOf({"in", "out"}) && before_.is(":")) return keywords("data signal");
      if (first_.isAnyOf({"in", "out"}) && before_.isAnyOf({"sends", "receives", ","})) return {.topLevel = kMessages};
    }
    if (first_.is("stat") && has("of")) return values(members(kVariables));
    if (isInValue()) return typeOrValue();
    Expected expected{.symbols = members(kindsOf(NameKind::Part, NameKind::Port))};
    if (first_.isAnyOf({"in", "out"}) && !before_.closes) expected.addKeywords("sends receives");
    if (words_[site_.declaration].is("system"))
      return expected.addKeywords("part param for keyframe invariant solver plant");
    expected.keywords.insert(expected.keywords.end(), kMemberKeywords.begin(), kMemberKeywords.end());
    return expected;
  }

  // Those nearest to the site come first, since a plain name means the nearest namesake.
  [[nodiscard]] SymbolList states() const {
    SymbolList found;
    for (Index opener = site_.opener; opener != kNone; opener = words_[opener].opener) {
      const Index name = words_[opener - 1].isName() ? opener - 1 : words_.stepBack(opener) - 1;
      const Symbol* around = symbols_.declaredAt(words_[name].span);
      if (around != nullptr) addAll(found, among(around->children, kindsOf(NameKind::State)));
    }
    addAll(found, symbols_.statesOf(component_));
    return found;
  }

  Expected inStates() {
    if (before_.is("on") || first_.is("defer")) {
      Expected expected{.symbols = resolver_.triggersAt(site_).first, .topLevel = kMessages};
      return expected.addKeywords(before_.is("on") ? "done" : "");
    }
    if (before_.is("pseudo")) return keywords("choice history deep-history");
    if (before_.isAnyOf({"parallel", "final"})) return keywords("state");
    if (before_.isAnyOf({"state", "choice", "history", "deep-history"})) return {};
    Expected expected{.symbols = states()};
    if (before_.is("->")) return expected;
    if (before_.is("initial")) return expected.addKeywords("state");
    const bool isInTransition = !startsStatement() && !first_.isAnyOf({"state", "initial", "on-enter", "on-exit"});
    if (isInTransition && before_.kind != Word::Kind::Fence)
      return keywords(has("on") || has("when") ? "do" : "on when do");
    expected.keywords = {kStateKeywords.begin(), kStateKeywords.end()};
    return expected;
  }

  Expected inPort() {
    const Symbol* port = symbols_.declaredAt(words_[site_.head + 1].span);
    if (before_.is("handler"))
      return {.symbols = port == nullptr ? SymbolList() : symbols_.messagesOf(*port, &PortDecl::receives),
              .topLevel = kMessages};
    if (before_.is("->")) return {.symbols = members(kindsOf(NameKind::Function))};
    if (isInValue()) return constants();
    Expected expected{.properties = vocabulary().port};
    const auto addIf = [&](std::string_view kind, std::string_view direction, const std::vector<std::string>& more) {
      if (words_[site_.declaration].is(kind) && words_[site_.head].is(direction))
        expected.properties.insert(expected.properties.end(), more.begin(), more.end());
    };
    addIf("sensor", "out", vocabulary().sensorPort);
    addIf("actuator", "in", vocabulary().actuatorPort);
    return expected.addKeywords("on-receive handler");
  }

  Expected inPart() {
    if (isInValue()) return constants().addKeywords("index");
    const Symbol* part = symbols_.declaredAt(words_[site_.head + 1].span);
    return {.labels = part == nullptr ? SymbolList() : among(resolver_.membersOf(*part), kVariables)};
  }

  [[nodiscard]] const std::vector<std::string>& propertyNames() const {
    const Vocabulary& all = vocabulary();
    if (site_.outer == BlockKind::Fields) return all.field;
    using Owner = std::pair<std::string_view, const std::vector<std::string>*>;
    for (const auto& [keyword, names] :
         {Owner{"bus", &all.bus}, Owner{"cpu", &all.cpu}, Owner{"fault", &all.fault}, Owner{"fmu", &all.fmu},
          Owner{"frame", &all.frame}, Owner{"memory", &all.memory}, Owner{"thread", &all.thread},
          Owner{"fn", &all.function}, Owner{"port", &all.delegation}, Owner{"simulation", &all.simulation},
          Owner{"solver", &all.solver}, Owner{"table", &all.table}}) {
      if (words_[site_.head].is(keyword) && !words_[site_.head + 1].is(".")) return *names;
    }
    return all.link;
  }

  Expected inProperties() {
    const bool isInBus = &propertyNames() == &vocabulary().bus;
    if (isInBus && before_.is("frame")) return {.topLevel = kMessages};
    if (!isInValue() && !before_.is("any"))
      return Expected{.properties = propertyNames()}.addKeywords(isInBus ? "frame" : "");
    if (first_.is("kind")) return {.keywords = vocabulary().busKinds};
    if (first_.is("policy")) return {.keywords = vocabulary().policies};
    if (first_.is("method")) return {.keywords = vocabulary().tableMethods};
    const bool namesParts = first_.isAnyOf({"parts", "step", "cpu", "crash", "freeze", "partition", "cut", "stuck"});
    return namesParts && site_.outer != BlockKind::Component && &propertyNames() != &vocabulary().fmu
               ? values(namesInSystems())
               : constants();
  }

  // The members of the site's system, with its threads and blocks. A plan is for the systems of its file, or else for
  // all.
  [[nodiscard]] SymbolList namesInSystems() const {
    SymbolList systems = among(symbols_.inFile(site_.file), kindsOf(NameKind::System));
    if (systems.empty()) systems = symbols_.atTop(kindsOf(NameKind::System));
    if (component_ != nullptr) systems = {component_};
    SymbolList found;
    for (const Symbol* system : systems)
      addAll(found, among(symbols_.membersOf(system), ~kindsOf(NameKind::State, NameKind::Function)));
    for (const Symbol* deployment : symbols_.atTop(kindsOf(NameKind::Deployment))) {
      if (std::ranges::count(systems, symbols_.find(kindsOf(NameKind::System), *deployment->of)) > 0)
        addAll(found, deployment->children);
    }
    addAll(found, symbols_.atTop(kindsOf(NameKind::PlatformBlock)));
    return found;
  }

  Expected conditions() {
    Expected expected = values(among(namesInSystems(), ~kindsOf(NameKind::Keyframe)));
    expected.keywords.clear();
    expected.functions.clear();
    addWords(expected.functions, "abs all any count len max min now round sum");
    return expected.addKeywords("True False and or not");
  }

  Expected inPlan() {
    if (startsStatement()) {
      if (site_.block == BlockKind::Plan) return keywords("case invariant for");
      return {.keywords = {kCaseKeywords.begin(), kCaseKeywords.end()}};
    }
    if (first_.is("case") || (first_.is("invariant") && !has(":"))) return {};
    if (first_.is("keyframe")) return {.symbols = among(namesInSystems(), kindsOf(NameKind::Keyframe))};
    if (first_.is("allow")) return keywords("unsimulated deadline");
    const bool followsKeyword = &before_ == &first_ || before_.isAnyOf({"do", "expect", "to", "after"});
    if (!isInValue() && !followsKeyword) return keywords("expect do to after and or");
    Expected expected = conditions();
    if (before_.is("expect")) expected.addKeywords("always never");
    if (before_.is("do")) expected.functions.assign(kFaultNames.begin(), kFaultNames.end());
    if (before_.is("do")) addWords(expected.functions, "send push");
    return expected;
  }

  Expected inCode() {
    const bool isArche = site_.language() == Language::Arche;
    if (isArche && before_.isAnyOf({"send", "recv", "call"})) return {.symbols = members(kindsOf(NameKind::Port))};
    if (isArche && before_.is("goto")) return {.symbols = states()};
    if (isArche && before_.isAnyOf({"let", "for"})) return {};
    if (isArche && site_.before(3).is("let") && before_.is(":")) return types();

    // After a port, the messages that it lists come first.
    SymbolList own;
    if (const Index port = isArche ? words_.startOfPath(site_.word - 1) : kNone;
        port != kNone && words_[port - 1].isAnyOf({"send", "recv", "call"})) {
      for (const Symbol* symbol : named(members(kindsOf(NameKind::Port)), words_[port].text))
        own = symbols_.messagesOf(*symbol, words_[port - 1].is("recv") ? &PortDecl::receives : &PortDecl::sends);
    }
    if (const Symbol* function =
            words_[site_.head].is("fn") ? symbols_.declaredAt(words_[site_.head + 1].span) : nullptr)
      addAll(own, function->children);
    if (const auto [messages, areBare] = resolver_.triggersAt(site_); areBare) {
      for (const Symbol* message : messages) addAll(own, message->children);
    }
    if (isArche) addAll(own, members(~kindsOf(NameKind::State, NameKind::Keyframe, NameKind::Part)));

    Expected expected = values(own);
    if (!isArche) {
      expected.keywords.clear();
      addWords(expected.functions, "send reply wait consume goto recv call select wait_until log");
    } else if (!site_.needsValue() || before_.is("{")) {
      expected.keywords.insert(expected.keywords.end(), kStatementKeywords.begin(), kStatementKeywords.end());
    }
    return expected.addKeywords(component_ == nullptr ? "" : "self msg");
  }

  // In `M { a: 1 }`, `M(a=1)` or `M({ a: 1 })`.
  void addFields(Expected& expected) {
    const Word& opener = words_[site_.opener];
    const bool isPythons =
        site_.language() == Language::Python || site_.block == BlockKind::Case || site_.block == BlockKind::Plan;
    if (!opener.is("{") && !(isPythons && opener.is("("))) return;
    if (&before_ != &opener && !before_.is(",") && (site_.needsValue() || opener.is("("))) return;
    SymbolList fields;
    for (const Symbol* record : resolver_.recordsAt(site_, site_.opener)) addAll(fields, record->children);
    if (fields.empty()) return;
    // TypeScript may write just the name of a value that has the field's.
    expected = {.symbols = site_.language() == Language::TypeScript && words_[site_.word].isName() ? expected.symbols
                                                                                                   : SymbolList()};
    expected.labels = fields;
    expected.labelMark = opener.is("(") ? "=" : ": ";
  }

  Expected afterDot() {
    const Index root = words_.startOfPath(site_.word - 2);
    if (root == kNone) return {};
    if (first_.is("import")) {
      const std::vector<std::string_view> libraries = standardLibraryNames();
      return {.keywords = {libraries.begin(), libraries.end()}};
    }
    const SymbolList owners = resolver_.follow(site_, site_.word - 2);
    Expected expected = owners.empty() ? restOfFmuName(root) : Expected();
    if (owners.empty() && expected.prefix.empty() && root == site_.word - 2) {
      const std::string library(words_[root].text);
      if (std::ranges::count(symbols_.librariesSeenFrom(site_.file), library) == 0) return {};
      return {.topLevel = resolver_.expectedAt(siteOf(words_, root)).topLevel, .library = library};
    }
    for (const Symbol* owner : owners) addAll(expected.symbols, resolver_.membersOf(*owner));
    const bool isCondition = site_.block == BlockKind::Plan || site_.block == BlockKind::Case || first_.is("invariant");
    const bool isLink =
        site_.block == BlockKind::Links || (site_.block == BlockKind::Component && !isCondition && !has(":"));
    if (isLink && !site_.isInBrackets()) expected.symbols = among(expected.symbols, kLinkEnds);
    if (isCondition && !among(expected.symbols, kVariables | kLinkEnds).empty()) expected.addKeywords("state up");
    return expected;
  }

  // An FMU's `body.mass` is one name, so `m.body.` and a part's `{ body.` lead to no symbol of their own.
  Expected restOfFmuName(Index root) {
    const bool isLabel = site_.block == BlockKind::Part && root == site_.statement;
    Index first = root;
    SymbolList owners = isLabel ? SymbolList{symbols_.declaredAt(words_[site_.head + 1].span)} : SymbolList();
    for (Index dot = site_.word - 2; owners.empty() && dot > root; --dot) {
      if (!words_[dot].is(".")) continue;
      owners = among(resolver_.follow(site_, dot - 1), kindsOf(NameKind::Part));
      first = dot + 1;
    }
    if (owners.empty() || owners[0] == nullptr) return {};
    Expected expected;
    for (; first < site_.word; ++first) expected.prefix += words_[first].text;
    SymbolList& members = isLabel ? expected.labels : expected.symbols;
    members = resolver_.membersOf(*owners[0]);
    std::erase_if(members, [&](const Symbol* member) { return !member->name.text.starts_with(expected.prefix); });
    return members.empty() ? Expected() : expected;
  }

  // A state or an enum's value: in `goto("Idle")`, `door.state == "Open"` or `self.mode = "Run"`.
  Expected inQuotes() {
    Index quote = site_.opener;
    if (const Index around = words_[quote].opener; words_[around - 1].isAnyOf({"in", "goto"})) quote = around;
    if (words_[quote - 1].is("goto")) return {.symbols = states()};
    if (!words_[quote - 1].isAnyOf({"==", "!=", "===", "!==", "=", ":", "in"})) return {};
    const Index last = words_[quote - 2].is("not") ? quote - 3 : quote - 2;
    Expected expected;
    const bool isState = words_[last].is("state");
    const bool isOwnState = isState && !words_[last - 1].is(".");
    for (const Symbol* compared :
         isOwnState ? SymbolList{component_} : resolver_.follow(site_, isState ? last - 2 : last)) {
      for (const Symbol* type :
           compared == nullptr || compared->component != nullptr ? SymbolList{compared} : resolver_.typesOf(*compared))
        addAll(expected.symbols,
               isState ? symbols_.statesOf(type) : among(type->children, kindsOf(NameKind::EnumValue)));
    }
    return expected;
  }

  Resolver& resolver_;
  Symbols& symbols_;
  const Site& site_;
  const Words& words_;
  const Word& before_;
  const Word& first_;  // of the statement; empty when the site starts one
  const Symbol* component_;
};

Expected Resolver::expectedAt(const Site& site) { return Expectations(*this, site).find(); }

}  // namespace arche
