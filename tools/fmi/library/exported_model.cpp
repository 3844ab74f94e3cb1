#include "tools/fmi/library/exported_model.h"

#include <fstream>
#include <sstream>

#include "engine/base/text.h"
#include "engine/drive/experiments/case_runner.h"
#include "engine/program/stored_form.h"

namespace arche {

// The bundle holds another FMU's description ready, so this library needs none for zip or XML.
std::vector<XmlElement> readDescriptionXml(std::string_view archive) { return readXmlElements(archive); }

ExportedModel::ExportedModel(const std::string& resources, std::string_view token) : token_(token) {
  const std::string path = concat(resources, '/', kBundleFile);
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw Refusal(concat("cannot read ", path, "; unpack the whole FMU, and pass its resources folder"));
  const std::string text = (std::ostringstream() << file.rdbuf()).str();
  if (tokenOf(text) != token)
    throw Refusal(concat(path, " does not belong to the token ", token, "; the FMU's files are damaged or mixed up"));
  bundle_ = readBundle(text);
  const auto build = std::make_shared<Build>(readProgramText(bundle_.program));
  build->variables = exportedVariables(build->program, bundle_.version, bundle_.watch);
  original_ = build;
}

Program ExportedModel::compile(const std::vector<std::string>& settings) {
  if (!model_) {
    model_.emplace(bundle_.mainFile, [&](const std::string& path) {
      const auto found = bundle_.files.find(plainPath(path));
      if (found == bundle_.files.end()) throw Refusal("the FMU does not hold it; import it by one path only");
      return SourceFile{found->first, found->second};
    });
  }
  Instance instance = instantiate(*model_, {original_->program.system, "", settings, PlatformIs::On});
  refuseErrors(instance);
  return *instance.takeProgram();
}

std::shared_ptr<const Build> ExportedModel::buildWith(const std::vector<std::string>& settings) {
  if (settings.empty()) return original_;
  if (settings == latestSettings_) return latest_;
  const auto build = std::make_shared<Build>(compile(settings));

  // A param may set the length of an array, so variables are found again by name.
  std::map<std::string, ExportedVariable> byName;
  for (ExportedVariable& variable : exportedVariables(build->program, bundle_.version, bundle_.watch))
    byName.emplace(variable.name, std::move(variable));
  for (const ExportedVariable& described : original_->variables) {
    const auto found = byName.find(described.name);
    if (found == byName.end() && !described.isParameter())
      throw Refusal(concat("with these parameters the model has no `", described.name,
                           "`; change them in the model, and export it again"));
    build->variables.push_back(found == byName.end() ? ExportedVariable() : std::move(found->second));
  }
  latestSettings_ = settings;
  return latest_ = build;
}

}  // namespace arche
