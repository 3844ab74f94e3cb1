// One instance of an FMU's shared library, with FMI 2.0 and 3.0 behind one interface. Only an FMU's own process uses
// it.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/fmi/description.h"

namespace arche {

// Variables of one type, which cross in one call.
struct FmiBatch {
  FmiType type = FmiType::Float64;
  std::vector<std::uint32_t> references;
  std::vector<Slot> values;  // one for each element: a float64's bits, an integer, or the address of a string
};

// A call that fails throws a Refusal that names it.
class FmiCalls {
 public:
  // Gets the FMU's warnings and errors.
  using Logger = std::function<void(std::string_view)>;

  // Loads the library that is unpacked in `folder`, and makes an instance. Neither is ever unloaded.
  static std::unique_ptr<FmiCalls> load(const FmuDescription& fmu, const std::filesystem::path& folder,
                                        const std::string& name, Logger log);

  FmiCalls() = default;
  FmiCalls(const FmiCalls&) = delete;
  FmiCalls& operator=(const FmiCalls&) = delete;
  virtual ~FmiCalls() = default;

  virtual void set(const FmiBatch& batch) = 0;
  virtual void get(FmiBatch& batch) = 0;
  // A tolerance of 0 is none.
  virtual void enterInitialization(double tolerance) = 0;
  virtual void exitInitialization() = 0;
  // False when the FMU asks for the simulation to end.
  virtual bool doStep(double time, double step) = 0;
  virtual void terminate() = 0;
};

}  // namespace arche
