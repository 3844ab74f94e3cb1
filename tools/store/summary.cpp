// What the manifest says wins. The model fills in what it left out, and adds traits such as the languages and libraries
// that it uses.
#include "tools/store/summary.h"

#include <set>

#include "engine/base/text.h"

namespace arche {
namespace {

// The first paragraph of the `//` comments at the top. An indented line, such as a command, ends it too.
std::string openingComment(std::string_view text) {
  std::string paragraph;
  for (text = trimmed(text); text.starts_with("//") && !text.starts_with("//  ");) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::string_view words = trimmed(line.substr(std::min(line.find_first_not_of('/'), line.size())));
    if (words.empty()) break;
    append(paragraph, paragraph.empty() ? "" : " ", words);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return paragraph;
}

}  // namespace

void summarise(const PackageModel& model, Listing& listing) {
  const Unit& unit = model.unit();
  if (listing.about.description.empty()) listing.about.description = openingComment(unit.sources.text(0));
  std::set<std::string> traits;
  for (const FileTree& file : unit.files) {
    if (const std::optional<PackageName>& origin = model.origin(file.file)) listing.imports.insert(*origin);
    if (!file.library.empty()) traits.insert("std." + file.library);
    if (!model.owns(file.file)) continue;
    if (!file.testPlans.empty()) traits.insert("test plans");
    for (const ComponentDecl& component : file.components) {
      listing.components.push_back(component.name.text);
      if (component.machine) traits.insert("state machines");
      if (component.fmuBlock != nullptr) traits.insert("FMUs");
      if (component.plant) traits.insert(component.plant->isWebots ? "Webots" : "MuJoCo");
      if (component.guardLanguage == Language::Python) traits.insert("Python");
      if (component.guardLanguage == Language::TypeScript) traits.insert("TypeScript");
      const bool isRun = component.kind == ComponentKind::System && component.name.text == listing.runs;
      if (isRun && listing.about.title.empty()) listing.about.title = component.title;
    }
  }
  for (const std::string& keyword : listing.about.keywords) traits.erase(keyword);
  listing.traits.assign(traits.begin(), traits.end());
}

}  // namespace arche
