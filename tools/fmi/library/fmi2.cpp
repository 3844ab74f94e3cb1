// The functions of FMI 2.0 for co-simulation. unsupported.cpp has the rest.
#include <FMI2/fmi2Functions.h>

#include "tools/fmi/contents/file_uri.h"
#include "tools/fmi/library/fmu_instance.h"

namespace {

using arche::FmiType;
using arche::FmuInstance;

template <typename Work>
fmi2Status callTwo(fmi2Component component, Work work) {
  return static_cast<fmi2Status>(FmuInstance::call(component, work));
}

// A message is a format for printf, in which `#` also starts a reference to a variable.
std::string asFormat(const std::string& message) {
  std::string format;
  for (const char c : message) format.append(c == '%' || c == '#' ? 2 : 1, c);
  return format;
}

}  // namespace

const char* fmi2GetTypesPlatform() { return fmi2TypesPlatform; }

const char* fmi2GetVersion() { return fmi2Version; }

fmi2Component fmi2Instantiate(fmi2String name, fmi2Type type, fmi2String guid, fmi2String resources,
                              const fmi2CallbackFunctions* callbacks, fmi2Boolean /*visible*/, fmi2Boolean loggingOn) {
  if (callbacks == nullptr) return nullptr;
  const auto log = [given = *callbacks, name = std::string(name == nullptr ? "" : name)](
                       arche::FmuStatus status, const char* category, const std::string& message) {
    if (given.logger != nullptr)
      given.logger(given.componentEnvironment, name.c_str(), static_cast<fmi2Status>(status), category,
                   asFormat(message).c_str());
  };
  if (type == fmi2CoSimulation)
    return FmuInstance::make(guid, arche::pathOfUri(resources == nullptr ? "" : resources), loggingOn != fmi2False,
                             log);
  log(arche::kFmuError, nameOf(arche::LogCategory::Error), "this FMU is for co-simulation only");
  return nullptr;
}

void fmi2FreeInstance(fmi2Component component) { delete static_cast<FmuInstance*>(component); }

fmi2Status fmi2SetDebugLogging(fmi2Component component, fmi2Boolean loggingOn, size_t count,
                               const fmi2String categories[]) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.setLogging(loggingOn != fmi2False, {categories, count}); });
}

// The model's own `solver` block sets its tolerance, and a run has no end that it must know of.
fmi2Status fmi2SetupExperiment(fmi2Component component, fmi2Boolean /*hasTolerance*/, fmi2Real /*tolerance*/,
                               fmi2Real startTime, fmi2Boolean /*hasStopTime*/, fmi2Real /*stopTime*/) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.simulation().setStartTime(startTime); });
}

fmi2Status fmi2EnterInitializationMode(fmi2Component component) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.simulation().enterInitialization(); });
}

fmi2Status fmi2ExitInitializationMode(fmi2Component component) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.simulation().exitInitialization(&fmu); });
}

fmi2Status fmi2DoStep(fmi2Component component, fmi2Real time, fmi2Real step, fmi2Boolean /*neverGoesBack*/) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.simulation().step(time, step, &fmu); });
}

fmi2Status fmi2Terminate(fmi2Component component) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.simulation().terminate(); });
}

fmi2Status fmi2Reset(fmi2Component component) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.reset(); });
}

#define ARCHE_FMI2_ACCESSORS(Name, type)                                                                 \
  fmi2Status fmi2Get##Name(fmi2Component component, const fmi2ValueReference references[], size_t count, \
                           fmi2##Name values[]) {                                                        \
    return callTwo(component, [&](FmuInstance& fmu) { fmu.get(type, {references, count}, values); });    \
  }                                                                                                      \
  fmi2Status fmi2Set##Name(fmi2Component component, const fmi2ValueReference references[], size_t count, \
                           const fmi2##Name values[]) {                                                  \
    return callTwo(component, [&](FmuInstance& fmu) { fmu.set(type, {references, count}, values); });    \
  }

ARCHE_FMI2_ACCESSORS(Real, FmiType::Float64)
ARCHE_FMI2_ACCESSORS(Integer, FmiType::Int32)
ARCHE_FMI2_ACCESSORS(Boolean, FmiType::Boolean)
ARCHE_FMI2_ACCESSORS(String, FmiType::String)

fmi2Status fmi2GetFMUstate(fmi2Component component, fmi2FMUstate* state) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.getState(state); });
}

fmi2Status fmi2SetFMUstate(fmi2Component component, fmi2FMUstate state) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.setState(state); });
}

fmi2Status fmi2FreeFMUstate(fmi2Component component, fmi2FMUstate* state) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.freeState(state); });
}

fmi2Status fmi2SerializedFMUstateSize(fmi2Component component, fmi2FMUstate state, size_t* size) {
  return callTwo(component, [&](FmuInstance& fmu) { *size = fmu.serializedSize(state); });
}

fmi2Status fmi2SerializeFMUstate(fmi2Component component, fmi2FMUstate state, fmi2Byte bytes[], size_t size) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.serialize(state, {bytes, size}); });
}

fmi2Status fmi2DeSerializeFMUstate(fmi2Component component, const fmi2Byte bytes[], size_t size, fmi2FMUstate* state) {
  return callTwo(component, [&](FmuInstance& fmu) { fmu.deserialize({bytes, size}, state); });
}

// A status that is not available gives fmi2Discard.
fmi2Status fmi2GetRealStatus(fmi2Component component, const fmi2StatusKind kind, fmi2Real* value) {
  if (kind != fmi2LastSuccessfulTime) return fmi2Discard;
  return callTwo(component, [&](FmuInstance& fmu) { *value = fmu.simulation().time(); });
}

fmi2Status fmi2GetBooleanStatus(fmi2Component /*component*/, const fmi2StatusKind kind, fmi2Boolean* value) {
  *value = fmi2False;
  return kind == fmi2Terminated ? fmi2OK : fmi2Discard;
}

fmi2Status fmi2GetStatus(fmi2Component, const fmi2StatusKind, fmi2Status*) { return fmi2Discard; }

fmi2Status fmi2GetIntegerStatus(fmi2Component, const fmi2StatusKind, fmi2Integer*) { return fmi2Discard; }

fmi2Status fmi2GetStringStatus(fmi2Component, const fmi2StatusKind, fmi2String*) { return fmi2Discard; }
