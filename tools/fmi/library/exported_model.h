// The model inside an exported FMU, and its Program for any values of its params.
#pragma once

#include <memory>
#include <optional>

#include "engine/run/executable.h"
#include "tools/fmi/contents/bundle.h"
#include "tools/fmi/contents/variables.h"

namespace arche {

struct Build {
  explicit Build(Program built) : program(std::move(built)) {}

  Program program;
  std::shared_ptr<const Executable> executable = std::make_shared<const Executable>(program);
  // By value reference, as this Program has them.
  std::vector<ExportedVariable> variables;
};

// Each function throws a Refusal.
class ExportedModel {
 public:
  // `resources` is the FMU's folder of that name.
  ExportedModel(const std::string& resources, std::string_view token);

  [[nodiscard]] const std::string& token() const { return token_; }
  // As it was exported, and as its description has it.
  [[nodiscard]] const Build& original() const { return *original_; }
  // Settings are as for `--set`.
  std::shared_ptr<const Build> buildWith(const std::vector<std::string>& settings);

 private:
  Program compile(const std::vector<std::string>& settings);

  std::string token_;
  Bundle bundle_;
  std::shared_ptr<const Build> original_;
  std::optional<Model> model_;
  std::shared_ptr<const Build> latest_;
  std::vector<std::string> latestSettings_;
};

}  // namespace arche
