// What the parser can tell of a file's text beyond its tree: where each item stands, and what the tokens are whose
// spelling does not say. The formatter and the editor's services read this, so they need no grammar of their own.
#pragma once

#include <map>
#include <set>

#include "engine/syntax/source.h"

namespace arche {

// All of it is by the offset at which a thing starts.
struct Layout {
  std::map<Index, Index> items;    // the end of each declaration, member, property or line
  std::map<Index, Index> words;    // of names with hyphens, and of symbols such as `--` that are two tokens
  std::map<Index, Index> foreign;  // of text that is not made of our tokens, or that has a syntax error
  std::set<Index> prefixes;        // operators that have only a right side
  std::set<Index> values;          // brackets that open a value, and not an index or a call's arguments
  std::set<Index> angles;          // those of `list<T, 4>`
  bool isWhole = true;             // false when the parser gave up
};

Layout layoutOf(const Sources& sources, Index file);

}  // namespace arche
