// The script host of the page. QuickJS is a WebAssembly module of its own there, which web/src/script/host.ts drives;
// it is given to this module as `scriptHost`.
#include <emscripten/bind.h>
#include <emscripten/em_js.h>
#include <emscripten/val.h>

#include <cmath>
#include <utility>

#include "engine/base/basics.h"
#include "engine/script/memory.h"

using QuickAnswer = double (*)(double kind, double first, double second, double value);

// These are called for every turn or request, and a call through embind takes longer than most of those do.
// clang-format off
// NOLINTBEGIN
EM_JS_DEPS(script_host, "$wasmTable");

EM_JS(void, archeConnectScript, (QuickAnswer answerQuickly), {
  const quickly = wasmTable.get(answerQuickly);
  const answer = (kind, first, second, value) => {
    const number = quickly(kind, first, second, value);
    return Number.isNaN(number) ? Module.lastScriptAnswer() : number;
  };
  Module.scriptHost.connect(answer, Module.answerScriptText, Module.pollScript);
});
EM_JS(bool, archeEnterScript, (double action, double first, double second), {
  Module.scriptTrace = Module.scriptHost.enter(action, first, second);
  return Module.scriptTrace === undefined;
});
EM_JS(void, archePutNumbers, (const double* numbers, size_t count), {
  Module.scriptHost.putNumbers(HEAPF64, numbers >>> 3, count);
});
EM_JS(void, archeGetNumbers, (double* numbers, size_t count), {
  Module.scriptHost.getNumbers(HEAPF64, numbers >>> 3, count);
});
EM_JS(bool, archeScriptRanOut, (), { return Module.scriptHost.ranOutOfMemory(); });
// NOLINTEND
// clang-format on

namespace arche {
namespace {

using emscripten::val;

// Those of the innermost `enter`.
ScriptServices* currentServices = nullptr;
std::optional<ScriptValue> lastAnswer;

val toJavaScript(const std::optional<ScriptValue>& answer) {
  if (!answer) return val::undefined();
  const auto* text = std::get_if<std::string>(&*answer);
  return text != nullptr ? val(*text) : val(std::get<double>(*answer));
}

// NaN says to ask for `lastAnswer`.
double answerQuickly(double kind, double first, double second, double value) {
  lastAnswer = currentServices->answer({kind, first, second, value});
  const double* number = lastAnswer ? std::get_if<double>(&*lastAnswer) : nullptr;
  return number != nullptr ? *number : std::nan("");
}

val takeLastAnswer() { return toJavaScript(std::exchange(lastAnswer, std::nullopt)); }

val answerText(double kind, double first, double second, std::string value) {
  return toJavaScript(currentServices->answer({kind, first, second, std::move(value)}));
}

int poll() { return static_cast<int>(currentServices == nullptr ? ScriptVerdict::GoOn : currentServices->poll()); }

class PageHost final : public ScriptHost {
 public:
  explicit PageHost(val host) : host_(std::move(host)) {}

  void start(const std::string& source) override {
    archeConnectScript(answerQuickly);
    const auto problem = host_.call<std::string>("start", source);
    if (!problem.empty()) throw Refusal("the model's TypeScript could not start: " + problem);
  }

  std::optional<std::string> enter(ScriptServices& services, double action, double first, double second) override {
    ScriptServices* const outer = std::exchange(currentServices, &services);
    const bool hasReturned = archeEnterScript(action, first, second);
    currentServices = outer;
    if (hasReturned) return std::nullopt;
    const val trace = val::module_property("scriptTrace");
    if (trace.isNull()) throw Refusal("this TypeScript nests too deeply for the browser's stack, so the run ends");
    return trace.as<std::string>();
  }

  void putNumbers(std::span<const double> numbers) override { archePutNumbers(numbers.data(), numbers.size()); }
  void getNumbers(std::span<double> numbers) override { archeGetNumbers(numbers.data(), numbers.size()); }

  bool ranOutOfMemory() override { return archeScriptRanOut(); }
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
  emscripten::function("lastScriptAnswer", takeLastAnswer);
  emscripten::function("answerScriptText", answerText);
  emscripten::function("pollScript", poll);
}

}  // namespace arche
