// Other tools may keep keys of their own in the file, so an unknown key is passed over, with a warning only when it
// looks like a slip.
#include "tools/store/manifest.h"

#include <algorithm>

#include "engine/base/encoding.h"
#include "engine/base/json.h"
#include "engine/base/text.h"

namespace arche {
namespace {

std::string textOf(const Json& value, std::string_view what) {
  if (!value.is_string()) throw Refusal(concat(what, " is ", describeJson(value), "; write it as text, in quotes"));
  return std::string(trimmed(value.get_ref<const std::string&>()));
}

std::vector<std::string> keywordsOf(const Json& value) {
  if (!value.is_array()) {
    throw Refusal(concat("`keywords` is ", describeJson(value), R"(; write a list, such as ["motor", "control"])"));
  }
  std::vector<std::string> keywords;
  for (const Json& item : value) keywords.push_back(textOf(item, "a keyword"));
  std::erase(keywords, "");
  return keywords;
}

// Other tools have a key of this name too, so another form is no reason to leave the package out.
std::vector<std::string> filesOf(const Json& value, std::vector<std::string>& warnings) {
  if (value.is_array() && std::ranges::all_of(value, &Json::is_string)) return value.get<std::vector<std::string>>();
  warnings.emplace_back(R"(the store reads `files` only as a list of paths, such as ["plant.py"])");
  return {};
}

}  // namespace

Manifest readManifest(std::string_view bytes, std::vector<std::string>& warnings) {
  const DecodedText decoded = decodeText(bytes, NoBreakSpaces::KeepInStrings);
  if (decoded.firstFault) throw Refusal("this is not UTF-8 text; save the file as UTF-8");
  const Json document = parseJson(decoded.text);
  if (!document.is_object()) {
    throw Refusal(concat("this is ", describeJson(document), R"(; write an object, such as { "description": "…" })"));
  }

  Manifest manifest;
  // The keys that hold plain text come first, in the order of `texts`.
  const std::vector<std::string> keys{"title", "description", "version", "license", "keywords", "files"};
  const std::vector<std::string*> texts{&manifest.title, &manifest.description, &manifest.version, &manifest.license};
  for (const auto& [key, value] : document.items()) {
    const auto position = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
    if (position < texts.size()) {
      *texts[position] = textOf(value, concat('`', key, '`'));
    } else if (key == "keywords") {
      manifest.keywords = keywordsOf(value);
    } else if (key == "files") {
      manifest.files = filesOf(value, warnings);
    } else if (const std::optional<std::string> near = nearestName(key, keys)) {
      warnings.push_back(concat("the store does not read `", key, "`; did you mean `", *near, "`?"));
    }
  }
  return manifest;
}

}  // namespace arche
