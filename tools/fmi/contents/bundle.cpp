#include "tools/fmi/contents/bundle.h"

#include <fmt/format.h>

#include <filesystem>

#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/program/stored_form.h"

namespace arche {
namespace {
constexpr int kFormat = 1;
}

std::string plainPath(const std::string& path) { return std::filesystem::path(path).lexically_normal().string(); }

std::string writeBundle(const Bundle& bundle) {
  JsonWriter json;
  json.beginObject();
  json.key("format").value(kFormat);
  json.key("fmi").value(static_cast<int>(bundle.version));
  json.key("watch").array(bundle.watch);
  json.key("main").value(bundle.mainFile);
  json.key("files").beginObject();
  for (const auto& [path, text] : bundle.files) json.newLine().key(path).value(text);
  json.endObject();
  json.newLine().key("program").value(bundle.program);
  json.endObject();
  return json.take();
}

Bundle readBundle(std::string_view text) {
  const Json json = parseJson(text);
  if (json.at("format") != kFormat) throw Refusal("its format is not this library's");
  Bundle bundle{static_cast<FmiVersion>(json.at("fmi").get<int>())};
  json.at("program").get_to(bundle.program);
  json.at("watch").get_to(bundle.watch);
  json.at("main").get_to(bundle.mainFile);
  json.at("files").get_to(bundle.files);
  return bundle;
}

std::string tokenOf(std::string_view bundleText) {
  // In the form of a GUID, which some importers expect.
  std::string token = "{00000000-0000-4000-";
  for (const char byte : checksumOf(bundleText))
    token += fmt::format("{}{:02x}", token.size() == 24 ? "-" : "", static_cast<unsigned char>(byte));
  return token + '}';
}

}  // namespace arche
