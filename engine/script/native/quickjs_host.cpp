// QuickJS, with all of its memory in an arena. Nothing in it needs freeing: the arena goes as a whole.
#include "engine/script/native/quickjs_host.h"

#include <quickjs/quickjs.h>

#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "engine/base/text.h"
#include "engine/script/memory.h"
#include "engine/script/native/arena.h"

namespace arche {
namespace {

// A promise job takes as long as many branches, so jobs are counted too. web/src/script/host.ts has the same number.
constexpr std::size_t kJobsInPoll = 400;

class QuickJsHost final : public ScriptHost {
 public:
  // QuickJS collects when its memory has grown by half, which may be past the limit. So the limit is on what is left
  // after a collection, and there is room above it for garbage.
  QuickJsHost(std::size_t stackBytes, std::size_t mostBytes)
      : arena_(3 * mostBytes), stackBytes_(stackBytes), mostBytes_(mostBytes), crowdedBytes_(mostBytes / 4 * 5) {}

  void start(const std::string& source) override {
    static constexpr JSMallocFunctions kAllocator{allocate, release, reallocate, usableSize};
    arena_.clear();
    isCrowded_ = ranOut_ = false;
    runtime_ = JS_NewRuntime2(&kAllocator, this);
    JS_SetMaxStackSize(runtime_, stackBytes_);
    JS_SetInterruptHandler(runtime_, poll, this);
    context_ = JS_NewContext(runtime_);
    JS_SetContextOpaque(context_, this);
    const JSValue connect = started(JS_Eval(context_, source.c_str(), source.size(), kSourceName, JS_EVAL_FLAG_STRICT));
    // JavaScript is not told how to free them.
    constexpr std::size_t kBytes = kSharedNumbers * sizeof(double);
    numbers_ = static_cast<std::uint8_t*>(std::memset(arena_.allocate(kBytes), 0, kBytes));
    std::array ways{JS_NewCFunction(context_, request, "request", 4), JS_NewCFunction(context_, drain, "drain", 0),
                    JS_NewArrayBuffer(context_, numbers_, kBytes, nullptr, nullptr, 0)};
    entry_ = started(JS_Call(context_, connect, JS_UNDEFINED, ways.size(), ways.data()));
  }

  std::optional<std::string> enter(ScriptServices& services, double action, double first, double second) override {
    ScriptServices* const outer = std::exchange(services_, &services);
    // A run may move to another thread between calls.
    if (outer == nullptr) JS_UpdateStackTop(runtime_);
    std::array arguments{JS_NewFloat64(context_, action), JS_NewFloat64(context_, first),
                         JS_NewFloat64(context_, second)};
    const JSValue result = JS_Call(context_, entry_, JS_UNDEFINED, arguments.size(), arguments.data());
    std::optional<std::string> trace;
    if (JS_IsException(result) != 0) trace = takeExceptionProperty("stack");
    JS_FreeValue(context_, result);
    if (outer == nullptr) runJobs();
    JS_SetMaxStackSize(runtime_, stackBytes_);
    services_ = outer;
    return trace;
  }

  void putNumbers(std::span<const double> numbers) override {
    std::memcpy(numbers_, numbers.data(), numbers.size_bytes());
  }
  void getNumbers(std::span<double> numbers) override { std::memcpy(numbers.data(), numbers_, numbers.size_bytes()); }

  bool ranOutOfMemory() override {
    if (isCrowded_) collectGarbage();
    return std::exchange(ranOut_, false) || std::exchange(isCrowded_, false);
  }

  void collectGarbage() override { JS_RunGC(runtime_); }

  std::shared_ptr<const ScriptImage> save() override {
    auto image = std::make_shared<Image>();
    image->memory.assign(arena_.used().begin(), arena_.used().end());
    return image;
  }

  // No image outlives the start that it follows, so the runtime, the context and the entry are at the same place in
  // all.
  void load(const ScriptImage& image) override {
    arena_.restore(static_cast<const Image&>(image).memory);
    isCrowded_ = ranOut_ = false;
  }

  [[nodiscard]] std::size_t bytes() const override { return arena_.used().size(); }

 private:
  struct Image final : ScriptImage {
    std::vector<std::byte> memory;
    [[nodiscard]] std::size_t bytes() const override { return memory.size(); }
  };

  static QuickJsHost& hostOf(JSContext* context) { return *static_cast<QuickJsHost*>(JS_GetContextOpaque(context)); }
  static std::size_t usableSize(const void* pointer) { return pointer == nullptr ? 0 : Arena::usableSize(pointer); }
  static void* allocate(JSMallocState* state, std::size_t size) { return reallocate(state, nullptr, size); }

  static void release(JSMallocState* state, void* pointer) {
    if (pointer == nullptr) return;
    auto& host = *static_cast<QuickJsHost*>(state->opaque);
    state->malloc_size -= usableSize(pointer);
    host.arena_.release(pointer);
    if (state->malloc_size <= host.mostBytes_) host.isCrowded_ = false;
  }

  // QuickJS times its collections by `malloc_size`.
  static void* reallocate(JSMallocState* state, void* pointer, std::size_t size) {
    auto& host = *static_cast<QuickJsHost*>(state->opaque);
    if (size == 0 && pointer != nullptr) {
      release(state, pointer);
      return nullptr;
    }
    const std::size_t before = usableSize(pointer);
    void* result = nullptr;
    if (size < host.mostBytes_)
      result = pointer == nullptr ? host.arena_.allocate(size) : host.arena_.reallocate(pointer, size);
    if (result == nullptr) {
      host.ranOut_ = true;
      return nullptr;
    }
    state->malloc_size += usableSize(result) - before;
    // It is not safe to collect here. With this threshold, QuickJS does so when it next makes an object.
    if (state->malloc_size > host.crowdedBytes_ && !std::exchange(host.isCrowded_, true))
      JS_SetGCThreshold(host.runtime_, 0);
    return result;
  }

  static int poll(JSRuntime* runtime, void* opaque) {
    ScriptServices* services = static_cast<QuickJsHost*>(opaque)->services_;
    const ScriptVerdict verdict = services == nullptr ? ScriptVerdict::GoOn : services->poll();
    // With no stack, every call fails, and so does every promise job.
    if (verdict == ScriptVerdict::Halt) JS_SetMaxStackSize(runtime, 1);
    return verdict == ScriptVerdict::GoOn ? 0 : 1;
  }

  static JSValue request(JSContext* context, JSValue /*self*/, int count, JSValue* arguments) {
    QuickJsHost& host = hostOf(context);
    std::array<double, 4> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (JS_ToFloat64(context, &numbers[i], arguments[i]) != 0) return JS_EXCEPTION;
    }
    ScriptRequest asked{numbers[0], numbers[1], numbers[2], numbers[3]};
    if (count > 4) asked.value = host.textOf(arguments[4]);
    const std::optional<ScriptValue> answer = host.services_ == nullptr ? std::nullopt : host.services_->answer(asked);
    if (!answer) return JS_Throw(context, JS_NULL);
    if (const auto* text = std::get_if<std::string>(&*answer))
      return JS_NewStringLen(context, text->data(), text->size());
    return JS_NewFloat64(context, std::get<double>(*answer));
  }

  static JSValue drain(JSContext* context, JSValue /*self*/, int /*count*/, JSValue* /*arguments*/) {
    hostOf(context).runJobs();
    return JS_UNDEFINED;
  }

  void runJobs() {
    JSContext* unused = nullptr;
    for (std::size_t done = 0; JS_IsJobPending(runtime_) != 0; ++done) {
      if (done > 0 && done % kJobsInPoll == 0) poll(runtime_, this);
      if (JS_ExecutePendingJob(runtime_, &unused) < 0) JS_FreeValue(context_, JS_GetException(context_));
    }
  }

  std::string textOf(JSValue value) {
    const char* characters = JS_ToCString(context_, value);
    if (characters == nullptr) return "";
    std::string text(characters);
    JS_FreeCString(context_, characters);
    return text;
  }

  std::string takeExceptionProperty(const char* name) {
    const JSValue thrown = JS_GetException(context_);
    const JSValue property = JS_IsObject(thrown) != 0 ? JS_GetPropertyStr(context_, thrown, name) : JS_UNDEFINED;
    std::string text = JS_IsString(property) != 0 ? textOf(property) : "";
    JS_FreeValue(context_, property);
    JS_FreeValue(context_, thrown);
    return text;
  }

  JSValue started(JSValue result) {
    if (JS_IsException(result) == 0) return result;
    throw Refusal(concat("the model's TypeScript could not start: ", takeExceptionProperty("message")));
  }

  Arena arena_;
  std::size_t stackBytes_;
  std::size_t mostBytes_;
  std::size_t crowdedBytes_;
  JSRuntime* runtime_ = nullptr;
  JSContext* context_ = nullptr;
  JSValue entry_{};
  std::uint8_t* numbers_ = nullptr;
  ScriptServices* services_ = nullptr;
  bool ranOut_ = false;
  bool isCrowded_ = false;  // it has passed `crowdedBytes_`, and has not been within the limit since
};

}  // namespace

std::unique_ptr<ScriptHost> makeQuickJsHost(std::size_t stackBytes, std::size_t mostBytes) {
  return std::make_unique<QuickJsHost>(stackBytes, mostBytes);
}

std::shared_ptr<SharedHost> findScriptHost() {
  constexpr std::size_t kStackBytes = 2U << 20U;
  thread_local std::shared_ptr<SharedHost> latest;
  if (latest.use_count() != 1) latest = shareHost(makeQuickJsHost(kStackBytes, ScriptHost::kMemoryBytes));
  return latest;
}

}  // namespace arche
