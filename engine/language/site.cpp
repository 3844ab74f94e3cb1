// Goes in through the brackets around the cursor. The first word of the statement that has a brace says what it opens.
#include "engine/language/site.h"

#include <algorithm>
#include <optional>

#include "engine/base/limits.h"

namespace arche {
namespace {

bool commasSeparate(BlockKind block) {
  return block != BlockKind::Component && block != BlockKind::States && block != BlockKind::Code;
}

bool wantsMore(const Words& words, const Word& word, bool commaSeparates) {
  if (word.isName()) return word.isAnyOf({"and", "or", "not", "if", "then", "else", "in"});
  if (word.kind != Word::Kind::Symbol || word.closes || word.is(";")) return false;
  return word.is(",") ? !commaSeparates : !word.is(">") || !words.layout.angles.contains(word.span.begin);
}

Index startOfStatement(const Words& words, Index word, bool startsLine, Index opener, BlockKind block) {
  for (Index at = word; at > 0 && at - 1 != opener;) {
    const Word& before = words[at - 1];
    // The parser starts an item at a word that it cannot place, so it is not asked about the one that is being typed.
    const bool startsItem = at != word && words.layout.items.contains(words[at].span.begin);
    const bool followsSeparator = before.is(";") || (before.is(",") && commasSeparate(block));
    if (followsSeparator || ((startsLine || startsItem) && !wantsMore(words, before, commasSeparate(block)))) return at;
    at = words.stepBack(at);
    startsLine = words[at].startsLine;
    word = kNone;
  }
  return opener + 1;
}

BlockKind blockOfDeclaration(const Word& head) {
  if (head.isAnyOf({"component", "sensor", "actuator", "system"})) return BlockKind::Component;
  if (head.isAnyOf({"record", "message"})) return BlockKind::Fields;
  if (head.isAnyOf({"active", "deployment"})) return BlockKind::Deployment;
  if (head.is("connector")) return BlockKind::Connector;
  if (head.is("test-plan")) return BlockKind::Plan;
  return head.is("enum") ? BlockKind::Other : BlockKind::PropertyList;
}

BlockKind blockOfMember(const Word& head) {
  if (head.is("states")) return BlockKind::States;
  if (head.isAnyOf({"equations", "initial"})) return BlockKind::Equations;
  if (head.isAnyOf({"in", "out"})) return BlockKind::Port;
  if (head.is("part")) return BlockKind::Part;
  if (head.is("keyframe")) return BlockKind::Keyframe;
  if (head.is("plant")) return BlockKind::Plant;
  return head.is("for") ? BlockKind::Links : BlockKind::PropertyList;
}

// Nothing when the brace belongs to a value.
std::optional<BlockKind> blockOfBrace(BlockKind around, const Word& head) {
  if (head.isAnyOf({"const", "param", "var", "persistent", "source", "quantity", "invariant"}) &&
      around != BlockKind::Fields)
    return std::nullopt;
  switch (around) {
    case BlockKind::File:
      return blockOfDeclaration(head);
    case BlockKind::Component:
    case BlockKind::Links:
      return blockOfMember(head);
    case BlockKind::States:
    case BlockKind::Equations:
      return around;
    case BlockKind::Fields:
      return BlockKind::PropertyList;
    case BlockKind::Deployment:
      return head.is("for") ? around : blockOfDeclaration(head);
    case BlockKind::Plan:
    case BlockKind::Case:
      if (head.is("case")) return BlockKind::Case;
      return head.is("for") ? std::optional(around) : std::nullopt;
    default:
      return around == BlockKind::PropertyList && head.is("frame") ? std::optional(around) : std::nullopt;
  }
}

// A brace on a line of its own belongs to the statement above.
Index headOf(const Words& words, Index opener, BlockKind around) {
  return startOfStatement(words, opener, false, words[opener].opener, around);
}

Site locate(const Words& words, Site site) {
  std::vector<Index> openers;
  for (Index at = site.opener; at != kNone && openers.size() < limits::kNesting; at = words[at].opener)
    openers.push_back(at);
  Index inBlock = site.word;
  for (; !openers.empty(); openers.pop_back()) {
    const Index opener = openers.back();
    const Word& word = words[opener];
    const Index head = headOf(words, opener, site.block);
    std::optional<BlockKind> block = word.is("{") ? blockOfBrace(site.block, words[head]) : std::nullopt;
    const bool isCondition = site.block == BlockKind::States && (word.is("[") || word.is("\"after"));
    if (word.kind == Word::Kind::Fence || isCondition) block = BlockKind::Code;
    if (!block) {
      inBlock = opener;
      break;
    }
    site.outer = std::exchange(site.block, *block);
    site.outerHead = std::exchange(site.head, head);
    site.blockOpener = opener;
    if (site.declaration == kNone) site.declaration = head;
  }
  site.statement =
      startOfStatement(words, inBlock, inBlock == site.word && site.startsLine, site.blockOpener, site.block);
  if (site.declaration == kNone) site.declaration = site.statement;
  return site;
}

}  // namespace

Language Site::language() const {
  return at(blockOpener).kind == Word::Kind::Fence ? languageOf(at(blockOpener)) : Language::Arche;
}

bool Site::needsValue() const {
  if (word - 1 == blockOpener) return false;
  return wantsMore(*words, before(), !isInBrackets() && commasSeparate(block));
}

Index Site::find(Index first, std::string_view text) const {
  for (Index next = first; next < word; next = at(next).opens ? words->endOf(next) : next + 1) {
    if (at(next).is(text)) return next;
  }
  return kNone;
}

Site siteOf(const Words& words, Index word) {
  return locate(words, {&words, words[word].span.file, word, words[word].startsLine, words[word].opener});
}

Site siteBetweenWords(const Words& words, const Sources& sources, Index file, Index offset) {
  const Index next = words.from(offset);
  const Word& before = words[next - 1];
  const bool startsLine =
      next == 0 ||
      sources.text(file).substr(before.span.end, offset - before.span.end).find('\n') != std::string_view::npos;
  return locate(words, {&words, file, next, startsLine, before.opens ? next - 1 : before.opener});
}

}  // namespace arche
