#include "engine/compile/symbols.h"

#include "engine/base/text.h"
#include "engine/compile/unit.h"

namespace arche {

std::string alreadyDeclared(const Unit& unit, std::string_view name, const Span& first) {
  return concat('`', name, "` is already declared at ", unit.sources.name(first.file), ':',
                unit.sources.place(first.file, first.begin).line, "; rename one of them");
}

void Symbols::declare(const Unit& unit, const Name& name, Index value) {
  const std::string_view library = unit.libraryOf(name.span);
  std::vector<Entry>& entries = entries_[name.text];
  for (const Entry& entry : entries) {
    if (entry.library == library) throw SourceError(name.span, alreadyDeclared(unit, name.text, entry.span));
  }
  entries.push_back({library, name.span, value});
}

Index Symbols::find(const Unit& unit, const Name& name) const {
  std::string_view plain = name.text;
  std::string_view library = unit.libraryOf(name.span);
  if (const std::size_t dot = plain.rfind('.'); dot != std::string_view::npos) {
    library = plain.substr(0, dot);
    if (library.starts_with("std.")) library.remove_prefix(4);
    plain.remove_prefix(dot + 1);
  }
  const auto found = entries_.find(plain);
  if (found == entries_.end()) return kNone;
  for (const Entry& entry : found->second) {
    if (entry.library == library) return entry.value;
  }
  if (!library.empty()) return kNone;
  if (found->second.size() == 1) return found->second.front().value;

  std::string choices;
  for (const Entry& entry : found->second)
    append(choices, choices.empty() ? "`" : " or `", entry.library, '.', plain, '`');
  throw SourceError(name.span, concat("more than one library has a ", noun_, ' ', plain, "; write ", choices));
}

std::vector<std::string> Symbols::names() const {
  std::vector<std::string> all;
  all.reserve(entries_.size());
  for (const auto& entry : entries_) all.push_back(entry.first);
  return all;
}

}  // namespace arche
