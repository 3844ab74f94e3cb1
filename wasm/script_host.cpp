// The script host of the page. QuickJS is a WebAssembly module of its own there, which web/src/script/host.ts drives;
// it is given to this module as `scriptHost`.
#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <utility>

#include "engine/base/basics.h"
#include "engine/script/memory.h"

namespace arche {
namespace {

using emscripten::val;

// Those of the innermost `enter`.
ScriptServices* currentServices = nullptr;

val toJavaScript(const std::optional<ScriptValue>& answer) {
  if (!answer) return val::undefined();
  const auto* text = std::get_if<std::string>(&*answer);
  return text != nullptr ? val(*text) : val(std::get<double>(*answer));
}

val answerNumber(double kind, double first, double second, double value) {
  return toJavaScript(currentServices->answer({kind, first, second, value}));
}

val answerText(double kind, double first, double second, std::string value) {
  return toJavaScript(currentServices->answer({kind, first, second, std::move(value)}));
}

int poll() { return static_cast<int>(currentServices == nullptr ? ScriptVerdict::GoOn : currentServices->poll()); }

class PageHost final : public ScriptHost {
 public:
  explicit PageHost(val host) : host_(std::move(host)) {}

  void start(const std::string& source) override {
    host_.call<void>("connect", val::module_property("answerScriptNumber"), val::module_property("answerScriptText"),
                     val::module_property("pollScript"));
    const auto problem = host_.call<std::string>("start", source);
    if (!problem.empty()) throw Refusal("the model's TypeScript could not start: " + problem);
  }

  std::optional<std::string> enter(ScriptServices& services, double action, double first, double second) override {
    ScriptServices* const outer = std::exchange(currentServices, &services);
    const val trace = host_.call<val>("enter", action, first, second);
    currentServices = outer;
    if (trace.isUndefined()) return std::nullopt;
    if (trace.isNull()) throw Refusal("this TypeScript nests too deeply for the browser's stack, so the run ends");
    return trace.as<std::string>();
  }

  void putNumbers(std::span<const double> numbers) override {
    host_.call<void>("putNumbers", emscripten::typed_memory_view(numbers.size(), numbers.data()));
  }
  void getNumbers(std::span<double> numbers) override {
    host_.call<void>("getNumbers", emscripten::typed_memory_view(numbers.size(), numbers.data()));
  }

  bool ranOutOfMemory() override { return host_.call<bool>("ranOutOfMemory"); }
  void collectGarbage() override { host_.call<void>("collectGarbage"); }
  std::shared_ptr<const ScriptImage> save() override { return std::make_shared<Image>(host_.call<val>("save")); }
  void load(const ScriptImage& image) override { host_.call<void>("load", static_cast<const Image&>(image).memory); }
  [[nodiscard]] std::size_t bytes() const override { return host_["imageBytes"].as<std::size_t>(); }

 private:
  struct Image final : ScriptImage {
    explicit Image(val saved) : memory(std::move(saved)) {}
    [[nodiscard]] std::size_t bytes() const override { return memory["bytes"].as<std::size_t>(); }

    val memory;
  };

  val host_;
};

}  // namespace

// A module cannot be instantiated without waiting, so every run shares the one that was made beforehand.
std::shared_ptr<SharedHost> findScriptHost() {
  static std::shared_ptr<SharedHost> shared;
  if (shared) return shared;
  val host = val::module_property("scriptHost");
  if (host.isUndefined()) throw Refusal("this model has TypeScript, but the engine was loaded without a script host");
  shared = shareHost(std::make_unique<PageHost>(std::move(host)));
  return shared;
}

EMSCRIPTEN_BINDINGS(script_host) {
  emscripten::function("answerScriptNumber", answerNumber);
  emscripten::function("answerScriptText", answerText);
  emscripten::function("pollScript", poll);
}

}  // namespace arche
