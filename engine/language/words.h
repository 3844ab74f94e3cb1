// A file as a flat list of words, each with the bracket around it. The parser's trees leave out what has an error, and
// the line that is being typed always has one. So the editor's services find their way by these, in all three
// languages.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "engine/syntax/layout.h"
#include "engine/syntax/model_tree.h"

namespace arche {

struct Word {
  enum class Kind : std::uint8_t {
    Name,
    Number,
    Text,  // a string, or a piece of one between the values that it fills in
    Symbol,
    Fence,  // an opening one has its language
    Quote,  // around a string that may name something: `"Idle"`, or `"after` and `"`
  };

  Kind kind = Kind::Symbol;
  Span span;
  std::string_view text;
  bool startsLine = false;
  bool opens = false;
  bool closes = false;
  Index opener = kNone;   // the bracket, fence or quote around it
  Index partner = kNone;  // the other end of a bracket, if it has one

  [[nodiscard]] bool isName() const { return kind == Kind::Name; }
  [[nodiscard]] bool is(std::string_view wanted) const { return text == wanted; }
  [[nodiscard]] bool isAnyOf(std::initializer_list<std::string_view> wanted) const;
};

class Words {
 public:
  Words(const Sources& sources, Index file);

  [[nodiscard]] Index size() const { return sizeOf(words_); }
  // Outside the list there is an empty word, so that looking at a neighbour needs no test.
  [[nodiscard]] const Word& operator[](Index word) const { return word < size() ? words_[word] : none_; }
  // The first word that starts at this byte or later.
  [[nodiscard]] Index from(Index offset) const;
  // The name that a cursor is in or just after, or kNone.
  [[nodiscard]] Index nameAt(Index offset) const;
  // The word before, or when that closes a bracket, the one that opens it.
  [[nodiscard]] Index stepBack(Index word) const;
  // Just past the bracket that `opener` starts.
  [[nodiscard]] Index endOf(Index opener) const;
  // The first name of the path whose last word is `last`, as of `node[i].rx`; or kNone.
  [[nodiscard]] Index startOfPath(Index last) const;
  // The last word of the path that starts at `first`.
  [[nodiscard]] Index endOfPath(Index first) const;
  // Whether a cursor is in a comment, or in a string that names nothing.
  [[nodiscard]] bool isInProse(Index offset) const;
  // The innermost declaration, member or line that holds the span; or the span itself.
  [[nodiscard]] Span itemAround(const Span& span) const;

  Layout layout;
  std::vector<Span> comments;

 private:
  std::vector<Word> words_;
  Word none_;
};

Language languageOf(const Word& fence);

}  // namespace arche
