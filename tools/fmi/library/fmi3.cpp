// The functions of FMI 3.0 for co-simulation. unsupported.cpp has the rest.
#include <FMI3/fmi3Functions.h>

#include "tools/fmi/library/fmu_instance.h"

namespace {

using arche::FmiType;
using arche::FmuInstance;

template <typename Work>
fmi3Status callThree(fmi3Instance instance, Work work) {
  return static_cast<fmi3Status>(FmuInstance::call(instance, work));
}

std::span<const std::uint32_t> scalars(const fmi3ValueReference* references, size_t count, size_t valueCount) {
  if (valueCount != count) throw arche::Refusal("every variable is a scalar, so each reference takes one value");
  return {references, count};
}

}  // namespace

const char* fmi3GetVersion() { return fmi3Version; }

fmi3Instance fmi3InstantiateCoSimulation(fmi3String /*name*/, fmi3String token, fmi3String resources,
                                         fmi3Boolean /*visible*/, fmi3Boolean loggingOn, fmi3Boolean usesEventMode,
                                         fmi3Boolean /*allowsEarlyReturn*/,
                                         const fmi3ValueReference /*intermediates*/[], size_t /*intermediateCount*/,
                                         fmi3InstanceEnvironment environment, fmi3LogMessageCallback logMessage,
                                         fmi3IntermediateUpdateCallback /*update*/) {
  const auto log = [=](arche::FmuStatus status, const char* category, const std::string& message) {
    if (logMessage != nullptr) logMessage(environment, static_cast<fmi3Status>(status), category, message.c_str());
  };
  if (!usesEventMode) return FmuInstance::make(token, resources == nullptr ? "" : resources, loggingOn, log);
  log(arche::kFmuError, nameOf(arche::LogCategory::Error),
      "this FMU has no event mode; it handles its events inside each step");
  return nullptr;
}

void fmi3FreeInstance(fmi3Instance instance) { delete static_cast<FmuInstance*>(instance); }

fmi3Status fmi3SetDebugLogging(fmi3Instance instance, fmi3Boolean loggingOn, size_t count,
                               const fmi3String categories[]) {
  return callThree(instance, [&](FmuInstance& fmu) { fmu.setLogging(loggingOn, {categories, count}); });
}

fmi3Status fmi3EnterInitializationMode(fmi3Instance instance, fmi3Boolean /*hasTolerance*/, fmi3Float64 /*tolerance*/,
                                       fmi3Float64 startTime, fmi3Boolean /*hasStopTime*/, fmi3Float64 /*stopTime*/) {
  return callThree(instance, [&](FmuInstance& fmu) {
    fmu.simulation().setStartTime(startTime);
    fmu.simulation().enterInitialization();
  });
}

fmi3Status fmi3ExitInitializationMode(fmi3Instance instance) {
  return callThree(instance, [&](FmuInstance& fmu) { fmu.simulation().exitInitialization(&fmu); });
}

fmi3Status fmi3DoStep(fmi3Instance instance, fmi3Float64 time, fmi3Float64 step, fmi3Boolean /*neverGoesBack*/,
                      fmi3Boolean* hasEvent, fmi3Boolean* asksToEnd, fmi3Boolean* returnedEarly, fmi3Float64* reached) {
  return callThree(instance, [&](FmuInstance& fmu) {
    *hasEvent = *asksToEnd = *returnedEarly = false;
    *reached = time;
    fmu.simulation().step(time, step, &fmu);
    *reached = time + step;
  });
}

fmi3Status fmi3Terminate(fmi3Instance instance) {
  return callThree(instance, [&](FmuInstance& fmu) { fmu.simulation().terminate(); });
}

fmi3Status fmi3Reset(fmi3Instance instance) {
  return callThree(instance, [&](FmuInstance& fmu) { fmu.reset(); });
}

#define ARCHE_FMI3_ACCESSORS(Name)                                                                                    \
  fmi3Status fmi3Get##Name(fmi3Instance instance, const fmi3ValueReference references[], size_t count,                \
                           fmi3##Name values[], size_t valueCount) {                                                  \
    return callThree(                                                                                                 \
        instance, [&](FmuInstance& fmu) { fmu.get(FmiType::Name, scalars(references, count, valueCount), values); }); \
  }                                                                                                                   \
  fmi3Status fmi3Set##Name(fmi3Instance instance, const fmi3ValueReference references[], size_t count,                \
                           const fmi3##Name values[], size_t valueCount) {                                            \
    return callThree(                                                                                                 \
        instance, [&](FmuInstance& fmu) { fmu.set(FmiType::Name, scalars(references, count, valueCount), values); }); \
  }

ARCHE_FMI3_ACCESSORS(Float32)
ARCHE_FMI3_ACCESSORS(Float64)
ARCHE_FMI3_ACCESSORS(Int8)
ARCHE_FMI3_ACCESSORS(UInt8)
ARCHE_FMI3_ACCESSORS(Int16)
ARCHE_FMI3_ACCESSORS(UInt16)
ARCHE_FMI3_ACCESSORS(Int32)
ARCHE_FMI3_ACCESSORS(UInt32)
ARCHE_FMI3_ACCESSORS(Int64)
ARCHE_FMI3_ACCESSORS(UInt64)
ARCHE_FMI3_ACCESSORS(Boolean)
ARCHE_FMI3_ACCESSORS(String)

fmi3Status fmi3GetFMUState(fmi3Instance instance, fmi3FMUState* state) {
  return callThree(instance, [&](FmuInstance& fmu) { fmu.getState(state); });
}

fmi3Status fmi3SetFMUState(fmi3Instance instance, fmi3FMUState state) {
  return callThree(instance, [&](FmuInstance& fmu) { fmu.setState(state); });
}

fmi3Status fmi3FreeFMUState(fmi3Instance instance, fmi3FMUState* state) {
  return callThree(instance, [&](FmuInstance& fmu) { fmu.freeState(state); });
}

fmi3Status fmi3SerializedFMUStateSize(fmi3Instance instance, fmi3FMUState state, size_t* size) {
  return callThree(instance, [&](FmuInstance& fmu) { *size = fmu.serializedSize(state); });
}

fmi3Status fmi3SerializeFMUState(fmi3Instance instance, fmi3FMUState state, fmi3Byte bytes[], size_t size) {
  return callThree(instance, [&](FmuInstance& fmu) { fmu.serialize(state, {reinterpret_cast<char*>(bytes), size}); });
}

fmi3Status fmi3DeserializeFMUState(fmi3Instance instance, const fmi3Byte bytes[], size_t size, fmi3FMUState* state) {
  return callThree(instance,
                   [&](FmuInstance& fmu) { fmu.deserialize({reinterpret_cast<const char*>(bytes), size}, state); });
}
