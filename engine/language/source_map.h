// Where the things of a built system stand in the text, so that a click in a view can go there and a cursor can light
// them.
#pragma once

#include <string>
#include <vector>

#include "engine/language/resolver.h"

namespace arche {

struct NamedPlace {
  std::string name;
  Span span;
};

// A `send`, a `reply` or a `log`, in any language.
struct OutputStatement {
  bool isLog = false;
  Span span;
  std::vector<std::string> words;  // the names in it; for a log, the text between its values
};

// Each span is a whole declaration.
struct ComponentPlaces {
  std::string firstPart;  // the path of a part that has this component; empty for the system
  Span span;
  std::vector<NamedPlace> parts;
  std::vector<NamedPlace> ports;
  std::vector<Span> states;       // beside the Program's, less the root
  std::vector<Span> transitions;  // likewise
  std::vector<OutputStatement> outputs;
};

std::vector<ComponentPlaces> mapSource(Resolver& resolver, const Instance& built);

}  // namespace arche
