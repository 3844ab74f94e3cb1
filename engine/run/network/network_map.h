// Which islands each part has to do with. It is made once for a Program, so that an event costs only what it touches.
#pragma once

#include <span>
#include <vector>

#include "engine/program/program.h"

namespace arche {

class NetworkMap {
 public:
  // One of these has a value.
  struct Home {
    Index slot = 0;
    Index island = kNone;
    Index at = 0;
    Index total = kNone;
  };

  struct Contacts {
    std::vector<Index> read;  // the islands that give its quantities and signals
    std::vector<Index> fed;   // those that have its vars, sources or commands as inputs
    std::vector<Index> totals;
    Index watched = kNone;  // the one that its `when` conditions read
  };

  explicit NetworkMap(const Program& program);

  [[nodiscard]] const Contacts& contactsOf(Index part) const { return contacts_[contacts_.size() == 1 ? 0 : part]; }
  // Null for a value that never changes.
  [[nodiscard]] const Home* homeOf(Index slot) const;

 private:
  std::vector<Contacts> contacts_;  // with no islands, one empty row serves all parts
  std::vector<Home> homes_;         // by slot
};

}  // namespace arche
