// Asks the meaning of every word that is spelt alike, so the compiler's index and the resolver's rules serve as one.
#include "engine/language/references.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/syntax/lexer.h"

namespace arche {
namespace {

struct Namesake {
  Index file;
  Index word;
  SymbolList meanings;
  bool isShorthand;
};

bool holdsAny(const SymbolList& symbols, const SymbolList& others) {
  return std::ranges::find_first_of(symbols, others) != symbols.end();
}

// Each is a handler's parameter and the field that it takes by its name.
std::vector<SymbolList> handlerBindings(const Symbols& symbols, std::string_view name) {
  std::vector<SymbolList> bindings;
  for (const Symbol* component : symbols.atTop(kindsOf(NameKind::Component))) {
    const SymbolList members = symbols.membersOf(component);
    for (const Symbol* port : members) {
      if (port->port == nullptr) continue;
      for (const HandlerDecl& handler : port->port->handlers) {
        const Symbol* message = symbols.find(kindsOf(NameKind::Message), handler.message);
        SymbolList pair = message == nullptr ? SymbolList() : named(message->children, name);
        for (const Symbol* function : among(named(members, handler.function.text), kindsOf(NameKind::Function)))
          addAll(pair, named(function->children, name));
        if (pair.size() == 2) bindings.push_back(pair);
      }
    }
  }
  return bindings;
}

void joinGroups(SymbolList& symbols, const std::vector<SymbolList>& groups) {
  for (std::size_t known = 0; known != symbols.size();) {
    known = symbols.size();
    for (const SymbolList& group : groups) {
      if (!holdsAny(group, symbols)) continue;
      for (const Symbol* symbol : group) {
        if (std::ranges::count(symbols, symbol) == 0) symbols.push_back(symbol);
      }
    }
  }
}

// The compiler reads a body exactly, so it may know of a use in what looks like prose from here.
void addIndexedUses(const NameIndex& index, References& references) {
  std::vector<Occurrence>& all = references.occurrences;
  for (const Symbol* symbol : references.symbols) {
    for (const Span& use : index.usesOf({symbol->kind, symbol->name.span})) all.push_back({use});
  }
  const auto placeOf = [](const Occurrence& each) { return std::pair(each.span.file, each.span.begin); };
  std::ranges::stable_sort(all, {}, placeOf);
  all.erase(std::ranges::unique(all, {}, placeOf).begin(), all.end());
}

bool mayMean(Resolver& resolver, const Site& site, const Symbol& symbol) {
  if (!resolver.isBeyondIndex(site)) return false;
  const bool isQuoted = site.at(site.opener).kind == Word::Kind::Quote && site.isInBrackets();
  const bool isInCode = site.block == BlockKind::Code || site.block == BlockKind::Plan ||
                        site.block == BlockKind::Case || site.at(site.statement).is("invariant");
  if (isQuoted) return isInCode && isAmong(symbol, kindsOf(NameKind::State, NameKind::EnumValue));
  if (isAmong(symbol, kindsOf(NameKind::Local, NameKind::Parameter, NameKind::State))) return false;
  if (resolver.model.hasErrors() && !isInCode) return true;
  // A member of something whose type is not known; or a key of an object or a pattern.
  if (site.before().is(".")) {
    return symbol.parent != nullptr && !site.before(2).isAnyOf({"Math", "math", "console", "globalThis"}) &&
           resolver.expectedAt(site).symbols.empty() && site.block == BlockKind::Code;
  }
  return symbol.parent != nullptr && site.at(site.opener).is("{") && site.isInBrackets() &&
         site.before().isAnyOf({"{", ","}) && site.at(site.word + 1).isAnyOf({":", ",", "}"}) &&
         site.before(2).kind != Word::Kind::Text;
}

}  // namespace

References referencesAt(Resolver& resolver, Index file, Index offset) {
  const Index word = resolver.wordsOf(file).nameAt(offset);
  References found{resolver.meaningsOf(file, word)};
  if (found.symbols.empty()) return found;
  if (resolver.isShorthand(siteOf(resolver.wordsOf(file), word))) found.symbols = {found.symbols.back()};
  const std::string name = found.symbols[0]->name.text;

  std::vector<Namesake> namesakes;
  std::vector<SymbolList> groups = handlerBindings(resolver.symbols, name);
  for (const FileTree& tree : resolver.model.checked().files) {
    if (tree.isData || resolver.model.sources().text(tree.file).find(name) == std::string_view::npos) continue;
    const Words& words = resolver.wordsOf(tree.file);
    for (Index i = 0; i < words.size(); ++i) {
      if (!words[i].isName() || !words[i].is(name)) continue;
      const Namesake& added = namesakes.emplace_back(
          Namesake{tree.file, i, resolver.meaningsOf(tree.file, i), resolver.isShorthand(siteOf(words, i))});
      if (added.meanings.size() > 1 && !added.isShorthand) groups.push_back(added.meanings);
    }
  }
  joinGroups(found.symbols, groups);

  for (const Namesake& each : namesakes) {
    const Words& words = resolver.wordsOf(each.file);
    Occurrence occurrence{words[each.word].span};
    if (each.meanings.empty() && resolver.model.checked().files[each.file].library.empty() &&
        mayMean(resolver, siteOf(words, each.word), *found.symbols[0]))
      found.doubts.push_back(occurrence.span);
    if (!holdsAny(each.meanings, found.symbols)) continue;
    occurrence.isDeclaration = std::ranges::count(found.symbols, resolver.symbols.declaredAt(occurrence.span)) > 0;
    if (each.isShorthand) {
      // The field is the first meaning and the value the last.
      const bool isField = holdsAny({each.meanings.front()}, found.symbols);
      const bool isValue = each.meanings.size() > 1 && holdsAny({each.meanings.back()}, found.symbols);
      if (isField != isValue)
        occurrence.shorthand = isField ? Occurrence::Shorthand::AsField : Occurrence::Shorthand::AsValue;
    }
    found.occurrences.push_back(occurrence);
  }
  addIndexedUses(resolver.model.checked().names, found);
  return found;
}

std::string renameFault(const Resolver& resolver, const References& references, std::string_view name) {
  if (references.symbols.empty()) return "there is no name of the model's here";
  for (const Symbol* symbol : references.symbols) {
    const std::string_view library = resolver.model.checked().declarations.libraryOf(symbol->name.span);
    if (!library.empty())
      return concat('`', symbol->name.text, "` belongs to std.", library, ", and cannot be renamed");
    if (const Sources& sources = resolver.model.sources(); sources.isFmu(symbol->name.span.file))
      return concat('`', symbol->name.text, "` belongs to ", sources.name(symbol->name.span.file),
                    ", and cannot be renamed");
    if (symbol->kind == NameKind::Function && symbol->parent != nullptr &&
        (symbol->name.text == "main" || name == "main"))
      return "a function that is called `main` runs from time 0, so this would change the run";
  }
  const bool mayHaveHyphens = isAmong(
      *references.symbols[0],
      kindsOf(NameKind::Keyframe, NameKind::Deployment, NameKind::PlatformBlock, NameKind::Plan, NameKind::Case));
  std::string plain(name);
  if (mayHaveHyphens) std::ranges::replace(plain, '-', '0');
  if (nameLength(plain) != plain.size() || (!plain.empty() && plain[0] >= '0' && plain[0] <= '9'))
    return concat('`', shortened(std::string(name)),
                  "` is no name; use letters, digits and `_`, and start with a letter");
  return "";
}

std::string renamed(const Occurrence& occurrence, std::string_view oldName, std::string_view newName) {
  if (occurrence.shorthand == Occurrence::Shorthand::No) return std::string(newName);
  return occurrence.shorthand == Occurrence::Shorthand::AsField ? concat(newName, ": ", oldName)
                                                                : concat(oldName, ": ", newName);
}

}  // namespace arche
