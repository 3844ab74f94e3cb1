// The top-level names of one kind. A user's name hides a library's; a name in two libraries needs its library.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/syntax/body_tree.h"

namespace arche {

struct Unit;

class Symbols {
 public:
  explicit Symbols(std::string_view noun) : noun_(noun) {}

  // Throws a SourceError when the name is taken.
  void declare(const Unit& unit, const Name& name, Index value);
  // kNone when there is no such name. Throws a SourceError when it is ambiguous.
  [[nodiscard]] Index find(const Unit& unit, const Name& name) const;
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  struct Entry {
    std::string_view library;
    Span span;
    Index value;
  };

  std::string_view noun_;
  std::map<std::string, std::vector<Entry>, std::less<>> entries_;
};

// The error for a second declaration of a name.
[[nodiscard]] std::string alreadyDeclared(const Unit& unit, std::string_view name, const Span& first);

}  // namespace arche
