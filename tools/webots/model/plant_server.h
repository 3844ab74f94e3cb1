// The plant's side of the protocol in docs/plants.md, on standard input and output.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/compile/model.h"
#include "tools/webots/model/webots_plant.h"

namespace arche::webots {

class PlantServer {
 public:
  // Takes standard output for the answers. Whatever else writes there, as libController may, goes to standard error.
  PlantServer(const Model& model, Selection selection);

  // Answers until `stop`, the end of the input or a signal. False when the last answer was an error.
  bool serve(Robot& robot);
  void answerWithError(std::string_view why) const;

 private:
  std::optional<std::string> nextLine();
  void send(std::string_view line) const;
  std::string start(Robot& robot, const nlohmann::json& request);
  std::string step(const nlohmann::json& request);

  const Model& model_;
  Selection selection_;
  int answers_;
  std::string received_;
  // Those of the run under way.
  std::optional<Program> program_;
  std::optional<Names> names_;
  PlantBindings bindings_;
  std::unique_ptr<WebotsPlant> plant_;
  Time period_ = 0;
  Time now_ = 0;
};

}  // namespace arche::webots
