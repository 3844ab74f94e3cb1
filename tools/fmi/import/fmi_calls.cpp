// A function is looked up when it is first needed, so an FMU that lacks one which is never called still runs.
#include "tools/fmi/import/fmi_calls.h"

#include <FMI2/fmi2FunctionTypes.h>
#include <FMI3/fmi3FunctionTypes.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "tools/fmi/contents/c_values.h"
#include "tools/fmi/contents/file_uri.h"
#include "tools/fmi/contents/platform.h"

namespace arche {
namespace {

namespace fs = std::filesystem;

// Calls `use` with a value of the C type that stands for an FmiType. The versions differ only in their Boolean.
template <typename Boolean, typename Use>
void withCType(FmiType type, Use use) {
  using Types = std::tuple<float, double, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                           std::uint32_t, std::int64_t, std::uint64_t, Boolean, const char*>;
  std::size_t position = 0;
  std::apply([&](auto... each) { ((position++ == static_cast<std::size_t>(type) ? use(each) : void()), ...); },
             Types{});
}

// What the two versions share. Their statuses have the same numbers.
class LoadedLibrary : public FmiCalls {
 protected:
  struct Function {
    std::string name;
    void* address = nullptr;
  };

  LoadedLibrary(const FmuDescription& fmu, const fs::path& folder, Logger logger)
      : log(std::move(logger)), prefix_(concat("fmi", static_cast<int>(fmu.version))) {
    library_ = dlopen((folder / binaryPath(fmu.version, fmu.identifier)).c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (library_ == nullptr) {
      std::string why = dlerror();
      if (why.starts_with(folder.string())) why.erase(0, folder.string().size() + 1);
      throw Refusal(concat("its binary cannot be loaded: ", why));
    }
    for (const std::string& category : fmu.statusCategories) categories.push_back(category.c_str());
  }

  [[nodiscard]] Function find(std::string_view name) const {
    Function function{concat(prefix_, name)};
    function.address = dlsym(library_, function.name.c_str());
    if (function.address == nullptr) throw Refusal(concat("its binary lacks ", function.name));
    return function;
  }

  template <typename Type, typename... Arguments>
  int attempt(const Function& function, Arguments... arguments) const {
    return reinterpret_cast<Type*>(function.address)(instance, arguments...);
  }

  void check(const Function& function, int status) const {
    constexpr std::array kStatuses{"OK", "Warning", "Discard", "Error", "Fatal", "Pending"};
    if (status == fmi3OK) return;
    const bool isKnown = status > 0 && status < std::ssize(kStatuses);
    const std::string text = concat(function.name, " gave ",
                                    isKnown ? prefix_ + kStatuses[static_cast<std::size_t>(status)] : concat(status));
    if (status != fmi3Warning) throw Refusal(text);
    log(text);
  }

  template <typename Type, typename... Arguments>
  void call(const Function& function, Arguments... arguments) const {
    check(function, attempt<Type>(function, arguments...));
  }

  // FMI 3.0 also passes the count of values, in `more`.
  template <typename Boolean, typename... More>
  void setAll(const FmiBatch& batch, std::string_view typeName, More... more) {
    const Function& function = accessor(setters_, "Set", batch.type, typeName);
    withCType<Boolean>(batch.type, [&]<typename Value>(Value) {
      auto* const values = scratch<Value>(batch);
      std::ranges::transform(batch.values, values, slotToC<Value>);
      call<int(void*, const std::uint32_t*, std::size_t, const Value*, More...)>(
          function, batch.references.data(), batch.references.size(), values, more...);
    });
  }

  template <typename Boolean, typename... More>
  void getAll(FmiBatch& batch, std::string_view typeName, More... more) {
    const Function& function = accessor(getters_, "Get", batch.type, typeName);
    withCType<Boolean>(batch.type, [&]<typename Value>(Value) {
      auto* const values = scratch<Value>(batch);
      call<int(void*, const std::uint32_t*, std::size_t, Value*, More...)>(function, batch.references.data(),
                                                                           batch.references.size(), values, more...);
      for (std::size_t i = 0; i < batch.values.size(); ++i)
        batch.values[i] = batch.type == FmiType::Boolean ? Slot{values[i] != Value{}} : slotOfC(values[i]);
    });
  }

  void requireInstance(const Function& maker) const {
    if (instance == nullptr) throw Refusal(concat(maker.name, " gave no instance"));
  }

  Logger log;
  void* instance = nullptr;
  std::vector<const char*> categories;

 private:
  using Accessors = std::array<Function, kFmiTypeNames.size()>;

  const Function& accessor(Accessors& known, std::string_view verb, FmiType type, std::string_view typeName) const {
    Function& function = known[static_cast<std::size_t>(type)];
    if (function.address == nullptr) function = find(concat(verb, typeName));
    return function;
  }

  template <typename Value>
  Value* scratch(const FmiBatch& batch) {
    scratch_.resize(std::max(scratch_.size(), batch.values.size() * sizeof(Value)));
    return reinterpret_cast<Value*>(scratch_.data());
  }

  std::string prefix_;
  void* library_ = nullptr;
  Accessors setters_;
  Accessors getters_;
  std::vector<std::byte> scratch_;
};

class Fmi2Calls final : public LoadedLibrary {
 public:
  Fmi2Calls(const FmuDescription& fmu, const fs::path& folder, const std::string& name, Logger logger)
      : LoadedLibrary(fmu, folder, std::move(logger)), resources_(fileUri((folder / "resources").string())) {
    const Function maker = find("Instantiate");
    instance = reinterpret_cast<fmi2InstantiateTYPE*>(maker.address)(
        name.c_str(), fmi2CoSimulation, fmu.token.c_str(), resources_.c_str(), &callbacks_, fmi2False, fmi2False);
    requireInstance(maker);
    if (!categories.empty())
      attempt<fmi2SetDebugLoggingTYPE>(find("SetDebugLogging"), fmi2True, categories.size(), categories.data());
  }

  void set(const FmiBatch& batch) override { setAll<fmi2Boolean>(batch, fmi2NameOf(batch.type)); }
  void get(FmiBatch& batch) override { getAll<fmi2Boolean>(batch, fmi2NameOf(batch.type)); }

  void enterInitialization(double tolerance) override {
    call<fmi2SetupExperimentTYPE>(find("SetupExperiment"), tolerance > 0 ? fmi2True : fmi2False, tolerance, 0.0,
                                  fmi2False, 0.0);
    call<fmi2EnterInitializationModeTYPE>(find("EnterInitializationMode"));
  }

  void exitInitialization() override { call<fmi2ExitInitializationModeTYPE>(find("ExitInitializationMode")); }

  bool doStep(double time, double step) override {
    const int status = attempt<fmi2DoStepTYPE>(doStep_, time, step, fmi2True);
    fmi2Boolean asksToEnd = fmi2False;
    if (status == fmi2Discard) attempt<fmi2GetBooleanStatusTYPE>(find("GetBooleanStatus"), fmi2Terminated, &asksToEnd);
    if (asksToEnd == fmi2False) check(doStep_, status);
    return asksToEnd == fmi2False;
  }

  void terminate() override {
    call<fmi2TerminateTYPE>(find("Terminate"));
    reinterpret_cast<fmi2FreeInstanceTYPE*>(find("FreeInstance").address)(instance);
  }

 private:
  // Not every FMU passes its environment back, and a process holds only one.
  static inline const Logger* onlyLog = nullptr;

  // NOLINTNEXTLINE(modernize-avoid-variadic-functions): the standard's own signature
  static void onLog(void* /*environment*/, const char* /*name*/, fmi2Status status, const char* /*category*/,
                    const char* format, ...) {
    if (status == fmi2OK || format == nullptr) return;
    std::array<char, 2000> text{};
    std::va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(text.data(), text.size(), format, arguments);
    va_end(arguments);
    (*onlyLog)(text.data());
  }

  std::string resources_;
  fmi2CallbackFunctions callbacks_{onLog, std::calloc, std::free, nullptr, const_cast<Logger*>(onlyLog = &log)};
  Function doStep_ = find("DoStep");
};

class Fmi3Calls final : public LoadedLibrary {
 public:
  Fmi3Calls(const FmuDescription& fmu, const fs::path& folder, const std::string& name, Logger logger)
      : LoadedLibrary(fmu, folder, std::move(logger)), resources_((folder / "resources/").string()) {
    const Function maker = find("InstantiateCoSimulation");
    // With no event mode and no early return, the FMU deals with its own events inside a step.
    instance = reinterpret_cast<fmi3InstantiateCoSimulationTYPE*>(maker.address)(
        name.c_str(), fmu.token.c_str(), resources_.c_str(), false, false, false, false, nullptr, 0, &log, onLog,
        nullptr);
    requireInstance(maker);
    if (!categories.empty())
      attempt<fmi3SetDebugLoggingTYPE>(find("SetDebugLogging"), true, categories.size(), categories.data());
  }

  void set(const FmiBatch& batch) override { setAll<fmi3Boolean>(batch, nameOf(batch.type), batch.values.size()); }
  void get(FmiBatch& batch) override { getAll<fmi3Boolean>(batch, nameOf(batch.type), batch.values.size()); }

  void enterInitialization(double tolerance) override {
    call<fmi3EnterInitializationModeTYPE>(find("EnterInitializationMode"), tolerance > 0, tolerance, 0.0, false, 0.0);
  }

  void exitInitialization() override { call<fmi3ExitInitializationModeTYPE>(find("ExitInitializationMode")); }

  bool doStep(double time, double step) override {
    bool hasEvent = false;
    bool asksToEnd = false;
    bool returnedEarly = false;
    double reached = 0;
    const int status =
        attempt<fmi3DoStepTYPE>(doStep_, time, step, true, &hasEvent, &asksToEnd, &returnedEarly, &reached);
    if (!asksToEnd || status != fmi3Discard) check(doStep_, status);
    if (returnedEarly && !asksToEnd) throw Refusal("fmi3DoStep returned early, which it was not allowed to");
    return !asksToEnd;
  }

  void terminate() override {
    call<fmi3TerminateTYPE>(find("Terminate"));
    reinterpret_cast<fmi3FreeInstanceTYPE*>(find("FreeInstance").address)(instance);
  }

 private:
  static void onLog(void* logger, fmi3Status status, const char* /*category*/, const char* message) {
    if (status != fmi3OK && message != nullptr) (*static_cast<Logger*>(logger))(message);
  }

  std::string resources_;
  Function doStep_ = find("DoStep");
};

}  // namespace

std::unique_ptr<FmiCalls> FmiCalls::load(const FmuDescription& fmu, const fs::path& folder, const std::string& name,
                                         Logger log) {
  if (fmu.version == FmiVersion::Two) return std::make_unique<Fmi2Calls>(fmu, folder, name, std::move(log));
  return std::make_unique<Fmi3Calls>(fmu, folder, name, std::move(log));
}

}  // namespace arche
