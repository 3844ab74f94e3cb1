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

std::string awaitedText(const Program& program, const Component& component, const Awaitable& awaited) {
  if (awaited.kind == Awaitable::Kind::Condition) return awaited.text;
  if (awaited.kind == Awaitable::Kind::Lock) return "the lock " + component.locks[awaited.member];
  const bool isReply = awaited.kind == Awaitable::Kind::Reply;
  std::string what = isReply ? "a reply" : "a message";
  if (awaited.message != kNone) what = (isReply ? "the reply " : "") + program.messages[awaited.message].name;
  return concat(what, " on ", component.ports[awaited.member].name);
}

}  // namespace arche
