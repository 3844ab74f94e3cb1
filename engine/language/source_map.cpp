#include "engine/language/source_map.h"

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "engine/compile/unit.h"
#include "engine/language/descriptions.h"

namespace arche {
namespace {

OutputStatement outputAt(const Words& words, Index keyword) {
  OutputStatement output{words[keyword].isAnyOf({"log", "print"}), words[keyword].span};
  const Index scope = words[keyword].opener;
  for (Index word = keyword + 1; word < words.size() && word != words[scope].partner; ++word) {
    const Word& next = words[word];
    if (next.opener == scope && !next.closes && (next.startsLine || next.is(";"))) break;
    output.span.end = next.span.end;
    const bool isProse =
        next.kind == Word::Kind::Text || (next.isName() && words[next.opener].kind == Word::Kind::Quote);
    if (output.isLog ? !isProse : !next.isName()) continue;
    const std::size_t begin = std::min(next.text.find_first_not_of("\"'`"), next.text.size());
    output.words.emplace_back(next.text.substr(begin, next.text.find_last_not_of("\"'`$") + 1 - begin));
  }
  return output;
}

void addOutputs(const Words& words, const Span& extent, std::vector<OutputStatement>& outputs) {
  bool isInBody = false;
  for (Index word = words.from(extent.begin), end = words.from(extent.end); word < end; ++word) {
    if (words[word].kind == Word::Kind::Fence) isInBody = words[word].opens;
    const bool isValue = words[word - 1].isAnyOf({"send", "."}) && !words[word - 2].is("console");
    if (isInBody && !isValue && words[word].isAnyOf({"send", "reply", "call", "log", "print"}))
      outputs.push_back(outputAt(words, word));
  }
}

ComponentPlaces placesOf(Resolver& resolver, const Unit& unit, const Part& part) {
  const auto itemAt = [&](Index place) {
    const Span span = unit.spanOf(place);
    return resolver.wordsOf(span.file).itemAround(span);
  };
  const Component& component = unit.program.components[part.component];
  ComponentPlaces places{part.path, itemAt(component.place)};
  for (const Symbol* member : resolver.symbols.membersOf(resolver.symbols.declaredAt(unit.spanOf(component.place)))) {
    const Span extent = extentOf(resolver, *member);
    if (member->kind == NameKind::Part) places.parts.push_back({member->name.text, extent});
    if (member->kind == NameKind::Port) places.ports.push_back({member->name.text, extent});
    // What it inherits lies outside its own text.
    if (extent.file != places.span.file || extent.begin < places.span.begin || extent.begin > places.span.end)
      addOutputs(resolver.wordsOf(extent.file), extent, places.outputs);
  }
  addOutputs(resolver.wordsOf(places.span.file), places.span, places.outputs);
  const Machine& machine = component.machine;
  for (Index state = 1; state < machine.states.size(); ++state)
    places.states.push_back(itemAt(machine.states[state].place));
  for (const Transition& transition : machine.transitions) places.transitions.push_back(itemAt(transition.place));
  return places;
}

}  // namespace

std::vector<ComponentPlaces> mapSource(Resolver& resolver, const Instance& built) {
  std::vector<ComponentPlaces> all;
  std::set<Index> seen;
  for (const Part& part : built.program().parts) {
    if (seen.insert(part.component).second) all.push_back(placesOf(resolver, built.unit(), part));
  }
  return all;
}

}  // namespace arche
