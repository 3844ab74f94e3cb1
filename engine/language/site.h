// Where a cursor stands: in which kind of block, in which statement, and after which word.
#pragma once

#include <cstdint>

#include "engine/language/words.h"

namespace arche {

enum class BlockKind : std::uint8_t {
  File,
  Fields,  // of a record or a message
  Connector,
  Component,
  Links,  // in a loop
  States,
  Port,
  Part,
  PropertyList,
  Equations,
  Keyframe,
  Plant,
  Deployment,
  Plan,
  Case,
  Code,  // a body, a guard or a timeout
  Other,
};

// Words are named by their numbers.
struct Site {
  const Words* words = nullptr;
  Index file = kNone;
  Index word = kNone;  // the one at the cursor, or the next
  bool startsLine = false;
  Index opener = kNone;  // the innermost bracket

  // The innermost block. Between it and `opener` lie only the brackets of values.
  BlockKind block = BlockKind::File;
  BlockKind outer = BlockKind::File;
  Index blockOpener = kNone;
  Index head = kNone;         // the first word of the statement that has the block
  Index outerHead = kNone;    // likewise for the block around that
  Index declaration = kNone;  // and for the top-level one
  Index statement = kNone;    // the first word of the cursor's own statement in the block; `word` when it starts one

  [[nodiscard]] const Word& at(Index number) const { return (*words)[number]; }
  // From 1, for the word just before.
  [[nodiscard]] const Word& before(Index count = 1) const { return count > word ? at(kNone) : at(word - count); }
  [[nodiscard]] bool isInBrackets() const { return opener != blockOpener; }
  // That of the body that it is in. Outside a body it is the action language.
  [[nodiscard]] Language language() const;
  // Whether the word before needs something after it, as an operator does.
  [[nodiscard]] bool needsValue() const;
  // The first word that is `text`, among those of the statement from `first` that are in none of its brackets; or
  // kNone.
  [[nodiscard]] Index find(Index first, std::string_view text) const;
};

Site siteOf(const Words& words, Index word);
// For a cursor that is on no word.
Site siteBetweenWords(const Words& words, const Sources& sources, Index file, Index offset);

}  // namespace arche
