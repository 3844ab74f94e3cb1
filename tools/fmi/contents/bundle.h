// What an exported FMU holds of its model, in one file of its resources. It has the model's text beside the Program,
// since a param that an equation or a length reads takes another value only through the compiler.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/compile/model.h"
#include "engine/fmi/description.h"

namespace arche {

constexpr std::string_view kBundleFile = "model.json";

struct Bundle {
  FmiVersion version = FmiVersion::Two;
  std::string program;  // in its stored form
  std::vector<std::string> watch;
  std::string mainFile;
  // By their plain paths. Of an FMU that the model names, only the description is kept, as `writeXmlElements` gives it.
  std::map<std::string, std::string> files;
};

std::string plainPath(const std::string& path);

std::string writeBundle(const Bundle& bundle);
// Throws a Refusal.
Bundle readBundle(std::string_view text);
// The FMU's GUID or instantiation token, which changes whenever the bundle does.
std::string tokenOf(std::string_view bundleText);

}  // namespace arche
