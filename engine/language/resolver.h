// What may stand at a site, and what the words that stand there mean. Completion asks the first. The second serves
// where the compiler's index has nothing: in TypeScript, in test plans and platform blocks, and in text that has an
// error.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/compile/model.h"
#include "engine/language/site.h"
#include "engine/language/symbols.h"

namespace arche {

// Where two have one name, the earlier hides the later.
struct Expected {
  SymbolList labels;  // fields or params, which `labelMark` and a value follow
  std::string_view labelMark = ": ";
  SymbolList symbols;
  std::string prefix;   // of the names of those two, which is written already
  Kinds topLevel = 0;   // the kinds of top-level declaration
  std::string library;  // that they are to come from
  std::vector<std::string> properties;
  std::vector<std::string> keywords;
  std::vector<std::string> functions;  // built in

  // Separated by spaces.
  Expected& addKeywords(std::string_view words);
};

class Resolver {
 public:
  // The model must outlive this.
  explicit Resolver(const Model& checked) : model(checked), symbols(checked.checked()) {}

  const Words& wordsOf(Index file);

  // expectations.cpp
  Expected expectedAt(const Site& site);

  // Several for a field of whichever message, and for a part of whichever system. None for any other word than a name
  // of the model's.
  SymbolList meaningsOf(Index file, Index word);
  // The same by the rules here, whatever the index says.
  SymbolList resolve(const Site& site);
  // Whether the compiler's index may lack the names at a site.
  bool isBeyondIndex(const Site& site);
  // A TypeScript `{ n }`, which is both a field and a value.
  bool isShorthand(const Site& site);

  const Model& model;
  Symbols symbols;

 private:
  friend class Expectations;

  // The component or the system that a site is in, or the system of its deployment; or null.
  [[nodiscard]] const Symbol* componentAt(const Site& site) const;
  // The messages that may have started the body at a site, and whether their fields may be named bare.
  std::pair<SymbolList, bool> triggersAt(const Site& site);
  // What the path that ends at this word leads to. `self` leads to the component, and `msg` to the messages.
  SymbolList follow(const Site& site, Index last);
  // What may follow a dot after it.
  SymbolList membersOf(const Symbol& owner);
  // The record, the message or the enum that a value has, or that its elements have.
  SymbolList typesOf(const Symbol& value);
  // The records whose fields the bracket at `opener` gives values to.
  SymbolList recordsAt(const Site& site, Index opener);

  std::map<Index, Words> words_;
  Index depth_ = 0;
};

}  // namespace arche
