#include "tools/fmi/export/fmu_writer.h"

#include <algorithm>

#include "engine/base/embedded_file.h"
#include "engine/base/text.h"
#include "engine/check/fmu_component.h"
#include "engine/compile/unit.h"
#include "engine/fmi/native/zip.h"
#include "engine/program/stored_form.h"
#include "tools/fmi/contents/bundle.h"
#include "tools/fmi/contents/platform.h"
#include "tools/fmi/export/model_description.h"
#include "tools/host/naming.h"

namespace arche {

// The library of tools/fmi/library. A build with the sanitizers has none.
std::span<const EmbeddedFile> fmuLibraryFiles();

namespace {

// It must be a name in C too.
std::string identifierOf(std::string name) {
  std::ranges::replace_if(name, [](char c) { return static_cast<unsigned char>(c) >= 0x80; }, '_');
  return name;
}

void refuseInnerFmus(const LoadedModel& loaded) {
  const auto& components = loaded.model.unit().components;
  for (const Part& part : loaded.program.parts) {
    if (part.component < components.size() && components[part.component].decl->fmuBlock != nullptr) {
      throw Refusal(concat('`', part.path,
                           "` is an FMU, and an exported FMU cannot hold another; "
                           "export a system without it, and join the two in the importer"));
    }
  }
}

Bundle bundleOf(const LoadedModel& loaded, FmiVersion version) {
  const Sources& sources = loaded.model.sources();
  Bundle bundle{.version = version, .program = writeProgramText(loaded.program), .mainFile = sources.name(0)};
  for (const FileTree& file : loaded.model.checked().files) {
    if (!file.library.empty()) continue;
    bundle.files[plainPath(sources.name(file.file))] =
        file.fmuBlock == nullptr ? std::string(sources.text(file.file))
                                 : writeXmlElements(readDescriptionXml(file.fmuBlock->fmu->archive));
  }
  return bundle;
}

std::string summaryOf(FmiVersion version, const std::vector<ExportedVariable>& variables) {
  const auto count = [&](auto isOfKind, std::string_view noun) {
    return counted(std::ranges::count_if(variables, isOfKind), noun);
  };
  const auto isOutput = [](const ExportedVariable& variable) {
    return variable.role == ExportedVariable::Role::Output;
  };
  return concat("FMI ", static_cast<int>(version), ".0, with ", count(&ExportedVariable::isInput, "input"), ", ",
                count(isOutput, "output"), " and ", count(&ExportedVariable::isParameter, "parameter"));
}

}  // namespace

ExportedFmu writeFmu(const LoadedModel& loaded, FmiVersion version, const std::vector<std::string>& watch,
                     std::string_view notices) {
  refuseInnerFmus(loaded);
  const Program& program = loaded.program;
  Bundle bundle = bundleOf(loaded, version);
  for (const std::string& name : watch) bundle.watch.emplace_back(trimmed(name));
  const std::vector<ExportedVariable> variables =
      naming("--watch", [&] { return exportedVariables(program, version, bundle.watch); });
  if (fmuLibraryFiles().empty())
    throw Refusal("this archec was built with the sanitizers, and carries no library for an FMU");

  const std::string identifier = identifierOf(program.system);
  const std::string resource = writeBundle(bundle);
  const std::string description = writeModelDescription(program, version, identifier, tokenOf(resource), variables);
  const std::vector<ZipEntry> entries{{std::string(kDescriptionFile), description},
                                      {binaryPath(version, identifier), fmuLibraryFiles()[0].content},
                                      {concat("resources/", kBundleFile), resource},
                                      {"documentation/licenses/license.txt", notices}};
  return {program.system + ".fmu", writeZip(entries), summaryOf(version, variables)};
}

}  // namespace arche
