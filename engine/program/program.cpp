// The few things that a Program's tables spell out for users: places and paths.
#include "engine/program/program.h"

#include "engine/base/text.h"

namespace arche {

std::string Program::placeText(Index place) const {
  const Place& at = places[place];
  return concat(files[at.file], ':', at.line, ':', at.column);
}

std::string joinPath(std::string_view outer, std::string_view name) {
  return outer.empty() ? std::string(name) : concat(outer, '.', name);
}

}  // namespace arche
