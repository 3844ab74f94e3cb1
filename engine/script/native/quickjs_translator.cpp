// Runs the translator in a QuickJS of its own, so that archec needs no Node.js.
#include <span>

#include "engine/base/embedded_file.h"
#include "engine/base/text.h"
#include "engine/script/native/quickjs_host.h"
#include "engine/script/translator.h"

namespace arche {

std::span<const EmbeddedFile> translatorFiles();

namespace {

// The translator asks for the job, then hands over the result.
class Exchange final : public ScriptServices {
 public:
  explicit Exchange(const std::string& job) : job_(job) {}

  std::optional<ScriptValue> answer(const ScriptRequest& request) override {
    const auto* text = std::get_if<std::string>(&request.value);
    if (text == nullptr) return job_;
    result = *text;
    return 0.0;
  }

  // The translator bounds its own work.
  ScriptVerdict poll() override { return ScriptVerdict::GoOn; }

  // Only a body past the limit of translator/refusal.ts uses up the memory, and so gets no answer.
  std::string result = R"({"error":{"line":0,"column":-1,"message":)"
                       R"("this body is too large: the limit is 200000 words and symbols; split it"}})";

 private:
  const std::string& job_;
};

}  // namespace

std::string translateTypeScript(const std::string& job) {
  constexpr std::size_t kStackBytes = 6U << 20U;
  constexpr std::size_t kMemoryBytes = 384U << 20U;
  thread_local std::unique_ptr<ScriptHost> host;
  if (!host) {
    host = makeQuickJsHost(kStackBytes, kMemoryBytes);
    host->start(concat("(translate => request => () => request(0, 0, 0, 0, translate(request(0, 0, 0, 0))))(",
                       translatorFiles().front().content, ')'));
  }
  Exchange exchange(job);
  if (host->enter(exchange, 0, 0, 0) || host->ranOutOfMemory()) host.reset();
  return exchange.result;
}

}  // namespace arche
