#include "engine/language/descriptions.h"

#include <algorithm>

#include "engine/base/text.h"
#include "engine/compile/unit.h"

namespace arche {
namespace {

constexpr std::size_t kLongestSignature = 160;
constexpr std::size_t kMostMembers = 24;

// As the compiler worked it out. Empty when it did not get that far.
std::string inferredType(const Unit& unit, const NameIndex& index, const Symbol& symbol) {
  const auto isThis = [&](const Named* decl) {
    return decl != nullptr && decl->name.span.file == symbol.name.span.file &&
           decl->name.span.begin == symbol.name.span.begin;
  };
  std::vector<Index> types = index.typesOfLocal(symbol.name.span);
  for (const ConstantInfo& constant : unit.constants) {
    if (isThis(constant.decl) && constant.resolution == Resolution::Done) types = {constant.value.type};
  }
  for (const ComponentInfo& info : unit.components) {
    for (Index i = 0; i < info.variables.size(); ++i) {
      if (isThis(info.variables[i])) types = {unit.component(info).variables[i].type};
    }
  }
  std::string text;
  for (const Index type : types) {
    if (type < unit.program.types.size()) append(text, text.empty() ? "" : " | ", unit.type(type).name);
  }
  return text;
}

// The words from `first` to just before `end`, with one space wherever the text has any.
std::string joined(const Words& words, Index first, Index end) {
  std::string text;
  for (Index word = first; word < end && text.size() <= kLongestSignature; ++word)
    append(text, word > first && words[word - 1].span.end < words[word].span.begin ? " " : "", words[word].text);
  return shortened(text, kLongestSignature);
}

std::string_view withoutMarks(std::string_view comment) {
  if (comment.starts_with("/*") && comment.ends_with("*/")) comment.remove_suffix(2);
  return trimmed(comment.substr(std::min(comment.find_first_not_of("/*"), comment.size())));
}

std::string commentOf(Resolver& resolver, const Symbol& symbol) {
  const Span extent = extentOf(resolver, symbol);
  const Sources& sources = resolver.model.sources();
  const Words& words = resolver.wordsOf(extent.file);
  const auto lineEndsIn = [&](Index begin, Index end) {
    return std::ranges::count(sources.text({extent.file, begin, end}), '\n');
  };
  const Index first = words.from(extent.begin);
  const auto after = std::ranges::lower_bound(words.comments, extent.begin, {}, &Span::begin);

  // A comment that ends an earlier declaration's line is that one's.
  std::string text;
  Index below = extent.begin;
  for (auto comment = after; comment != words.comments.begin() && words[first].startsLine; below = comment->begin) {
    --comment;
    const Index code = first == 0 ? 0 : words[first - 1].span.end;
    if (comment->begin < code || (first > 0 && lineEndsIn(code, comment->begin) == 0) ||
        lineEndsIn(comment->end, below) > 1)
      break;
    text = concat(withoutMarks(sources.text(*comment)), text.empty() ? "" : "\n", text);
  }
  const bool endsLine = after != words.comments.end() && lineEndsIn(extent.begin, after->begin) == 0;
  if (endsLine && (words[first].startsLine || !words[words.from(extent.end)].isName()) &&
      symbol.kind != NameKind::Parameter)
    append(text, text.empty() ? "" : "\n", withoutMarks(sources.text(*after)));
  return text;
}

}  // namespace

Span extentOf(Resolver& resolver, const Symbol& symbol) {
  const Span& name = symbol.name.span;
  return isAmong(symbol, kindsOf(NameKind::Local, NameKind::Parameter)) ? name
                                                                        : resolver.wordsOf(name.file).itemAround(name);
}

std::string signatureOf(Resolver& resolver, const Symbol& symbol) {
  const Span extent = extentOf(resolver, symbol);
  const Words& words = resolver.wordsOf(extent.file);
  const Index name = words.from(symbol.name.span.begin);
  Index end = words.from(extent.end);
  if (symbol.kind == NameKind::Parameter) {
    while (end < words.size() && !words[end].isAnyOf({",", ")"})) end = words[end].opens ? words.endOf(end) : end + 1;
    // The comma of `list<T, 4>` is in no bracket.
    if (!symbol.type->element.empty() && words[end].is(","))
      end = std::min(words.from(symbol.type->capacity->span.end) + 1, words.size());
  }
  const bool hasBlock = symbol.value == nullptr && !isAmong(symbol, kindsOf(NameKind::Field, NameKind::Part));
  for (Index word = name; hasBlock && word < end; ++word) {
    if (words[word].is("{") || words[word].kind == Word::Kind::Fence) end = word;
  }

  // A signal's type is the word after its title.
  const bool isSignal = words[name - 1].isAnyOf({"in", "out"}) && symbol.kind == NameKind::Quantity;
  const bool lacksType = symbol.type == nullptr && !isSignal && !words[name + 1].is(":");
  const std::string type = lacksType || symbol.kind == NameKind::Local
                               ? inferredType(resolver.model.unit(), resolver.model.checked().names, symbol)
                               : "";
  const Index first = words.from(extent.begin);
  if (type.empty()) return joined(words, first, end);
  return concat(joined(words, first, name + 1), ": ", type, name + 1 < end ? " " : "", joined(words, name + 1, end));
}

std::string summaryOf(Resolver& resolver, const Symbol& symbol) {
  std::string text = signatureOf(resolver, symbol);
  const Symbol* owner =
      symbol.kind == NameKind::Part ? resolver.symbols.find(kindsOf(NameKind::Component), *symbol.of) : &symbol;
  if (owner == nullptr) return text;
  SymbolList members = among(owner->children, kindsOf(NameKind::Field, NameKind::EnumValue, NameKind::Quantity));
  if (owner->component != nullptr) {
    members = among(resolver.symbols.membersOf(owner), kindsOf(NameKind::Param, NameKind::Port, NameKind::Quantity));
  }
  if (members.empty()) return text;
  if (owner != &symbol) append(text, "\n\n", signatureOf(resolver, *owner));
  text += " {\n";
  for (std::size_t i = 0; i < std::min(members.size(), kMostMembers); ++i)
    append(text, "  ", signatureOf(resolver, *members[i]), '\n');
  if (members.size() > kMostMembers) append(text, "  // and ", members.size() - kMostMembers, " more\n");
  return text + '}';
}

std::string documentationOf(Resolver& resolver, const Symbol& symbol) {
  if (isAmong(symbol, kindsOf(NameKind::Local, NameKind::Parameter))) return "";
  std::string text = commentOf(resolver, symbol);
  const Symbol* component =
      symbol.kind == NameKind::Part ? resolver.symbols.find(kindsOf(NameKind::Component), *symbol.of) : nullptr;
  const std::string more = component == nullptr ? "" : commentOf(resolver, *component);
  return concat(text, text.empty() || more.empty() ? "" : "\n\n", more);
}

}  // namespace arche
