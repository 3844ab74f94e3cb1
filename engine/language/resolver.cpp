// Follows paths through declarations, one step at a time.
#include "engine/language/resolver.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/unit.h"

namespace arche {
namespace {

constexpr Kinds kRecords = kindsOf(NameKind::Record, NameKind::Message);

// Counts one level of recursion, since broken text may define a name by itself.
class Deeper {
 public:
  explicit Deeper(Index& depth) : depth_(++depth) {}
  Deeper(const Deeper&) = delete;
  Deeper& operator=(const Deeper&) = delete;
  ~Deeper() { --depth_; }

  [[nodiscard]] bool isTooDeep() const { return depth_ > kMostLevels; }

 private:
  static constexpr Index kMostLevels = 24;
  Index& depth_;
};

SymbolList listOf(const Symbol* symbol) { return symbol == nullptr ? SymbolList{} : SymbolList{symbol}; }

}  // namespace

const Words& Resolver::wordsOf(Index file) { return words_.try_emplace(file, model.sources(), file).first->second; }

SymbolList Resolver::meaningsOf(Index file, Index word) {
  const Words& words = wordsOf(file);
  if (!words[word].isName()) return {};
  const NameIndex& index = model.checked().names;
  const auto indexed = [&](const Span& name) {
    SymbolList found;
    for (const Declaration& declaration : index.declarationsAt(name.file, name.begin)) {
      if (declaration.span.end - declaration.span.begin == name.end - name.begin)
        found.push_back(&symbols.localAt(declaration.span));
    }
    return found;
  };
  SymbolList found = indexed(words[word].span);
  if (const Symbol* declared = symbols.declaredAt(words[word].span); found.empty() && declared != nullptr)
    return {declared};
  const Site site = siteOf(words, word);
  if (!isBeyondIndex(site) || (!found.empty() && !isShorthand(site))) return found;
  // A member that is declared again means the base's.
  for (const Symbol* symbol : resolve(site)) {
    const SymbolList original = indexed(symbol->name.span);
    if (std::ranges::count(found, symbol) == 0) found.push_back(original.size() == 1 ? original[0] : symbol);
  }
  return found;
}

bool Resolver::isBeyondIndex(const Site& site) {
  const Word& opener = site.at(site.blockOpener);
  if (opener.kind == Word::Kind::Fence ? languageOf(opener) != Language::Arche : site.block == BlockKind::Code)
    return true;
  const bool isOfPlatform = site.block == BlockKind::PropertyList && site.outer != BlockKind::Component;
  const bool isOfPlan = site.block == BlockKind::Plan || site.block == BlockKind::Case;
  if (isOfPlatform || isOfPlan || site.block == BlockKind::Deployment || site.at(site.statement).is("invariant"))
    return true;
  if (site.block == BlockKind::PropertyList && site.at(site.head).is("fn")) return true;
  return model.hasErrors();
}

bool Resolver::isShorthand(const Site& site) {
  return site.language() == Language::TypeScript && site.at(site.opener).is("{") && site.before().isAnyOf({"{", ","}) &&
         site.at(site.word + 1).isAnyOf({",", "}"}) && !recordsAt(site, site.opener).empty();
}

SymbolList Resolver::resolve(const Site& site) {
  const Deeper deeper(depth_);
  if (deeper.isTooDeep()) return {};
  const Word& word = site.at(site.word);
  const Word& after = site.at(site.word + 1);
  const Expected expected = expectedAt(site);
  SymbolList found;
  const bool isLabel = after.is(trimmed(expected.labelMark)) && !site.needsValue() == !site.isInBrackets() &&
                       (!expected.labels.empty() || !expected.properties.empty());
  if (isLabel || isShorthand(site)) found = named(expected.labels, word.text);
  const bool isKeyOfObject = after.is(":") && site.at(site.opener).is("{") && site.before().isAnyOf({"{", ","});
  if (isLabel || isKeyOfObject) return found;

  // Namesakes of one kind in different owners are all meant, as the fields of a port's messages are.
  const SymbolList namesakes = named(expected.symbols, word.text);
  for (const Symbol* symbol : namesakes) {
    const bool isAlike = symbol->kind == namesakes[0]->kind && symbol->parent != namesakes[0]->parent;
    if (symbol == namesakes[0] || (isAlike && symbol->kind != NameKind::State)) found.push_back(symbol);
  }
  if (!namesakes.empty()) return found;
  const std::string whole =
      expected.library.empty() ? std::string(word.text) : concat(expected.library, '.', word.text);
  addAll(found, listOf(symbols.find(expected.topLevel, {whole, word.span})));
  return found;
}

const Symbol* Resolver::componentAt(const Site& site) const {
  const Index name = site.declaration + (site.at(site.declaration).is("active") ? 2 : 1);
  const Symbol* symbol = symbols.declaredAt(site.at(name).span);
  if (symbol == nullptr || site.block == BlockKind::File) return nullptr;
  if (symbol->kind == NameKind::Deployment) return symbols.find(kindsOf(NameKind::System), *symbol->of);
  return symbol->component != nullptr ? symbol : nullptr;
}

std::pair<SymbolList, bool> Resolver::triggersAt(const Site& site) {
  if (const Index on = site.find(site.head, "on");
      site.outer == BlockKind::States && site.at(on + 1).isName() && on != kNone)
    return {among(follow(site, site.words->endOfPath(on + 1)), kRecords), true};
  SymbolList ports = symbols.membersOf(componentAt(site));
  const Symbol* own = site.outer == BlockKind::Port ? symbols.declaredAt(site.at(site.outerHead + 1).span) : nullptr;
  if (own != nullptr) ports = {own};
  SymbolList messages;
  for (const Symbol* port : ports) {
    const bool takesAny = port->port != nullptr && port->port->isInput && port->port->receives.empty();
    addAll(messages,
           takesAny ? symbols.atTop(kindsOf(NameKind::Message)) : symbols.messagesOf(*port, &PortDecl::receives));
  }
  // In a handler, `msg` is one of the messages that it handles.
  SymbolList handled;
  for (const Symbol* port : site.at(site.head).is("fn") ? ports : SymbolList{}) {
    if (port->port == nullptr) continue;
    for (const HandlerDecl& handler : port->port->handlers) {
      if (site.at(site.head + 1).is(handler.function.text))
        addAll(handled, listOf(symbols.find(kRecords, handler.message)));
    }
  }
  return {handled.empty() ? messages : handled, own != nullptr};
}

SymbolList Resolver::follow(const Site& site, Index last) {
  const Deeper deeper(depth_);
  const Words& words = *site.words;
  while (words[last].is("]") && words[last].closes) last = words[last].partner - 1;
  if (deeper.isTooDeep() || !words[last].isName()) return {};
  const Site step = siteOf(words, last);
  if (!step.before().is(".")) {
    if (words[last].is("self")) return listOf(componentAt(step));
    if (words[last].is("msg") && step.block == BlockKind::Code) return triggersAt(step).first;
  }
  return resolve(step);
}

SymbolList Resolver::membersOf(const Symbol& owner) {
  constexpr Kinds kOfPart = ~kindsOf(NameKind::State, NameKind::Keyframe);
  const Deeper deeper(depth_);
  if (deeper.isTooDeep() || owner.kind == NameKind::Function) return {};
  if (owner.component != nullptr) return among(symbols.membersOf(&owner), kOfPart);
  // A bus is measured by message.
  if (owner.kind == NameKind::PlatformBlock) return symbols.atTop(kindsOf(NameKind::Message));
  SymbolList members = owner.children;
  for (const Symbol* type : typesOf(owner)) {
    if (type->kind != NameKind::Enum) addAll(members, membersOf(*type));
  }
  return members;
}

SymbolList Resolver::typesOf(const Symbol& value) {
  const Deeper deeper(depth_);
  if (deeper.isTooDeep()) return {};
  const Span& place = value.name.span;
  if (value.port != nullptr) {
    SymbolList messages = symbols.messagesOf(value, &PortDecl::sends);
    addAll(messages, symbols.messagesOf(value, &PortDecl::receives));
    return messages.empty() ? symbols.atTop(kindsOf(NameKind::Message)) : messages;
  }
  if (value.kind == NameKind::Part || (value.kind == NameKind::Port && value.of != nullptr)) {
    const Kinds kinds =
        value.kind == NameKind::Part ? kindsOf(NameKind::Component, NameKind::System) : kindsOf(NameKind::Connector);
    return listOf(symbols.find(kinds, *value.of));
  }
  if (const TypeExpr* type = value.type) {
    while (!type->element.empty()) type = type->element.data();
    return listOf(symbols.find(kTypes, type->name));
  }

  // With no type written, it has that of the path or the record that it is given.
  const Words& words = wordsOf(place.file);
  Index source = value.source;
  if (value.value != nullptr) {
    source = words.from(value.value->span.begin);
    while (words[source].is("[")) ++source;
    source = words.endOfPath(source);
  }
  SymbolList types;
  if (!words[source].isName() && !words[source].closes) return types;
  for (const Symbol* found : follow(siteOf(words, source), source)) {
    if (found->kind == NameKind::EnumValue) found = found->parent;
    addAll(types, isAmong(*found, kTypes) || found->component != nullptr ? SymbolList{found} : typesOf(*found));
  }
  return types;
}

SymbolList Resolver::recordsAt(const Site& site, Index opener) {
  const Words& words = *site.words;
  // `M({ … })` in TypeScript, and `[{ … }, { … }]` anywhere, are as the bracket around them.
  for (Index around = words[opener].opener; around != kNone; around = words[opener].opener) {
    const bool isElement = words[around].is("[") && words[opener - 1].isAnyOf({"[", ","});
    if (!isElement && !(words[opener].is("{") && around == opener - 1 && words[around].is("("))) break;
    opener = around;
  }
  if (!words[opener - 1].isAnyOf({":", "="})) return among(follow(site, opener - 1), kRecords);
  SymbolList records;
  for (const Symbol* target : follow(site, opener - 2))
    addAll(records, isAmong(*target, kRecords) ? SymbolList{target} : among(typesOf(*target), kRecords));
  return records;
}

}  // namespace arche
