// A model that has been read, as JavaScript sees it. web/package/native.ts declares these members.
#pragma once

#include <emscripten/val.h>

#include <optional>
#include <string>
#include <vector>

#include "engine/compile/whole_model.h"
#include "engine/language/resolver.h"

namespace arche {

class ReadModel {
 public:
  ReadModel() = default;
  ReadModel(const ReadModel&) = delete;
  ReadModel& operator=(const ReadModel&) = delete;
  virtual ~ReadModel() = default;

  // Reads the files, and gives their names. What is wrong with them comes out of `check` and `build`.
  emscripten::val read(const std::string& file, const emscripten::val& reader);
  // What `archec check` finds.
  emscripten::val check(bool isForEditor);
  // The diagnostics; and unless one is an error, what an Engine loads.
  emscripten::val build(const emscripten::val& request, bool mapsSource);
  // The files of the MuJoCo plant that the last `build` needs.
  [[nodiscard]] emscripten::val world(const emscripten::val& reader) const;
  // What `archec sim --html` writes, from these templates.
  [[nodiscard]] emscripten::val page(const emscripten::val& request, const emscripten::val& templates) const;

  [[nodiscard]] const Model& model() const { return *model_; }
  Resolver& resolver() { return resolver_ ? *resolver_ : resolver_.emplace(*model_); }

 protected:
  // Those of the last `build`.
  [[nodiscard]] const std::vector<CheckedCase>& cases() const { return cases_; }
  virtual void forgetCases() {}

 private:
  std::optional<Model> model_;
  std::optional<Resolver> resolver_;
  std::vector<CheckedCase> cases_;
  std::optional<PlantBindings> plant_;
};

}  // namespace arche
