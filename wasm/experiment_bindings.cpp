// Other runs of the same model, as JavaScript sees them. web/src/experiment-engine.ts declares these members.
#include <emscripten/bind.h>

#include <string>

#include "engine/base/json.h"
#include "engine/views/experiment_view.h"
#include "wasm/bindings.h"

namespace arche {
namespace {

class Experiments {
 public:
  explicit Experiments(LoadedRun* run) : run_(*run), workbench_(run->workbench) {}

  Answer showModel(const std::string& variation) {
    return attempt([&] {
      workbench_.showModel(variationIn(variation));
      run_.followTimeline();
    });
  }
  Answer beginCase(unsigned row, const std::string& variation) {
    return attempt([&] { workbench_.beginCase(row, variationIn(variation)); });
  }
  bool continueCase(double work) { return workbench_.continueCase(asWork(work)); }
  std::string outcome() const { return describeOutcome(workbench_.caseResult()); }
  Answer showCase() {
    return attempt([&] {
      workbench_.showCase();
      run_.followTimeline();
    });
  }
  std::string cases() const { return describeCases(workbench_); }
  std::string firstOutcome() const { return workbench_.setup().outcome; }
  std::string params(const std::string& filter) const { return describeParams(workbench_, filter); }

  void pin() { workbench_.pin(); }
  void unpin() { workbench_.unpin(); }
  bool compare(double work) { return workbench_.comparison()->catchUp(run_.timeline(), asWork(work)); }
  std::string comparison() const { return describeComparison(*workbench_.comparison()); }

  Answer causes(const std::string& question) const {
    return attempt([&] { return describeCauses(run_.timeline(), question); });
  }

 private:
  // The seed, and then each setting.
  static Variation variationIn(const std::string& text) {
    const Json row = parseJson(text);
    Variation variation{row.at(0).get<std::uint64_t>()};
    for (std::size_t i = 1; i < row.size(); ++i) variation.settings.push_back(row.at(i).get<std::string>());
    return variation;
  }

  LoadedRun& run_;
  Workbench& workbench_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(arche_experiments) {
  emscripten::class_<Experiments>("Experiments")
      .constructor<LoadedRun*>()
      .function("showModel", &Experiments::showModel)
      .function("beginCase", &Experiments::beginCase)
      .function("continueCase", &Experiments::continueCase)
      .function("outcome", &Experiments::outcome)
      .function("showCase", &Experiments::showCase)
      .function("cases", &Experiments::cases)
      .function("firstOutcome", &Experiments::firstOutcome)
      .function("params", &Experiments::params)
      .function("pin", &Experiments::pin)
      .function("unpin", &Experiments::unpin)
      .function("compare", &Experiments::compare)
      .function("comparison", &Experiments::comparison)
      .function("causes", &Experiments::causes);
}

}  // namespace arche
