// What the functions of FMI 2.0 and 3.0 have in common. No exception gets past it: a call gives a status, which has the
// same number in both versions, and logs why it failed.
#pragma once

#include <cfenv>
#include <deque>
#include <functional>
#include <type_traits>

#include "engine/base/thread_locale.h"
#include "tools/fmi/contents/c_values.h"
#include "tools/fmi/contents/log_categories.h"
#include "tools/fmi/library/simulation.h"

namespace arche {

enum FmuStatus : std::uint8_t { kFmuOk = 0, kFmuWarning = 1, kFmuError = 3 };

using FmuLogger = std::function<void(FmuStatus status, const char* category, const std::string& message)>;

// The importer's process may round otherwise, flush tiny numbers to zero or write decimal commas.
class PlainEnvironment {
 public:
  PlainEnvironment() {
    std::fegetenv(&earlier_);
    std::fesetenv(FE_DFL_ENV);
  }
  PlainEnvironment(const PlainEnvironment&) = delete;
  PlainEnvironment& operator=(const PlainEnvironment&) = delete;
  ~PlainEnvironment() { std::fesetenv(&earlier_); }

 private:
  std::fenv_t earlier_{};
  ThreadLocale locale_;
};

class FmuInstance final : public TraceSink {
 public:
  // Null, and logged, when it cannot be made. `resources` is a path.
  static FmuInstance* make(const char* token, const std::string& resources, bool logsEvents, const FmuLogger& log);

  // Runs `work` on the instance that a handle stands for.
  template <typename Work>
  static FmuStatus call(void* handle, Work work) {
    if (handle == nullptr) return kFmuError;
    FmuInstance& instance = *static_cast<FmuInstance*>(handle);
    const PlainEnvironment environment;
    instance.status_ = kFmuOk;
    try {
      work(instance);
      return instance.status_;
    } catch (const std::exception& failure) {
      instance.log(LogCategory::Error, failure.what());
      return kFmuError;
    }
  }

  Simulation& simulation() { return *simulation_; }
  void reset() { simulation_.emplace(model_); }
  void setLogging(bool isOn, std::span<const char* const> categories);

  template <typename Value>
  void set(FmiType type, std::span<const std::uint32_t> references, const Value* values) {
    for (const std::uint32_t reference : references) {
      const Value value = *values++;
      if constexpr (std::is_pointer_v<Value>) {
        simulation_->set(reference, type, {0, wellFormed(value)});
      } else {
        simulation_->set(reference, type, {type == FmiType::Boolean ? Slot{value != 0} : slotOfC(value)});
      }
    }
  }

  template <typename Value>
  void get(FmiType type, std::span<const std::uint32_t> references, Value* values) {
    if (type == FmiType::String) strings_.clear();
    for (const std::uint32_t reference : references) {
      if constexpr (std::is_pointer_v<Value>) {
        *values++ = strings_.emplace_back(simulation_->get(reference, type).text).c_str();
      } else {
        *values++ = slotToC<Value>(simulation_->get(reference, type).slot);
      }
    }
  }

  // A state's handle that is not null is used again.
  void getState(void** state);
  void setState(void* state);
  void freeState(void** state);
  std::size_t serializedSize(void* state);
  void serialize(void* state, std::span<char> bytes);
  void deserialize(std::string_view bytes, void** state);

 private:
  FmuInstance(const char* token, const std::string& resources, FmuLogger log)
      : log_(std::move(log)), model_(resources, token), simulation_(std::in_place, model_) {}

  static std::string wellFormed(const char* text);
  void log(LogCategory category, const std::string& message);
  void write(const TraceEvent& event) override;
  [[nodiscard]] bool wantsEverything() const override { return logsEvents_; }
  Simulation& stateAt(void* state);
  void keep(Simulation saved, void** state);

  FmuLogger log_;
  bool logsEvents_ = false;
  FmuStatus status_ = kFmuOk;  // of the call under way
  ExportedModel model_;
  std::optional<Simulation> simulation_;
  std::map<void*, std::unique_ptr<std::optional<Simulation>>> states_;  // by handle
  std::deque<std::string> strings_;                                     // those that the importer got last
};

}  // namespace arche
