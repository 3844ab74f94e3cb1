// The standard wants every function to be there, also those of the capabilities that the description does not claim.
// They read only their first argument, so they are written without the rest, and this file is compiled by itself.
#include "engine/base/text.h"
#include "tools/fmi/library/fmu_instance.h"

#define ARCHE_UNSUPPORTED(name) \
  extern "C" [[gnu::visibility("default")]] int name(void* instance) { return refuse(instance, #name); }

namespace {

int refuse(void* instance, std::string_view function) {
  return arche::FmuInstance::call(instance, [&](arche::FmuInstance& /*fmu*/) {
    throw arche::Refusal(arche::concat("this FMU does not support ", function));
  });
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void* fmi3InstantiateModelExchange() { return nullptr; }
extern "C" [[gnu::visibility("default")]] void* fmi3InstantiateScheduledExecution() { return nullptr; }

ARCHE_UNSUPPORTED(fmi2GetDirectionalDerivative)
ARCHE_UNSUPPORTED(fmi2SetRealInputDerivatives)
ARCHE_UNSUPPORTED(fmi2GetRealOutputDerivatives)
ARCHE_UNSUPPORTED(fmi2CancelStep)

ARCHE_UNSUPPORTED(fmi3EnterEventMode)
ARCHE_UNSUPPORTED(fmi3GetBinary)
ARCHE_UNSUPPORTED(fmi3GetClock)
ARCHE_UNSUPPORTED(fmi3SetBinary)
ARCHE_UNSUPPORTED(fmi3SetClock)
ARCHE_UNSUPPORTED(fmi3GetNumberOfVariableDependencies)
ARCHE_UNSUPPORTED(fmi3GetVariableDependencies)
ARCHE_UNSUPPORTED(fmi3GetDirectionalDerivative)
ARCHE_UNSUPPORTED(fmi3GetAdjointDerivative)
ARCHE_UNSUPPORTED(fmi3EnterConfigurationMode)
ARCHE_UNSUPPORTED(fmi3ExitConfigurationMode)
ARCHE_UNSUPPORTED(fmi3GetIntervalDecimal)
ARCHE_UNSUPPORTED(fmi3GetIntervalFraction)
ARCHE_UNSUPPORTED(fmi3GetShiftDecimal)
ARCHE_UNSUPPORTED(fmi3GetShiftFraction)
ARCHE_UNSUPPORTED(fmi3SetIntervalDecimal)
ARCHE_UNSUPPORTED(fmi3SetIntervalFraction)
ARCHE_UNSUPPORTED(fmi3SetShiftDecimal)
ARCHE_UNSUPPORTED(fmi3SetShiftFraction)
ARCHE_UNSUPPORTED(fmi3EvaluateDiscreteStates)
ARCHE_UNSUPPORTED(fmi3UpdateDiscreteStates)
ARCHE_UNSUPPORTED(fmi3EnterContinuousTimeMode)
ARCHE_UNSUPPORTED(fmi3CompletedIntegratorStep)
ARCHE_UNSUPPORTED(fmi3SetTime)
ARCHE_UNSUPPORTED(fmi3SetContinuousStates)
ARCHE_UNSUPPORTED(fmi3GetContinuousStateDerivatives)
ARCHE_UNSUPPORTED(fmi3GetEventIndicators)
ARCHE_UNSUPPORTED(fmi3GetContinuousStates)
ARCHE_UNSUPPORTED(fmi3GetNominalsOfContinuousStates)
ARCHE_UNSUPPORTED(fmi3GetNumberOfEventIndicators)
ARCHE_UNSUPPORTED(fmi3GetNumberOfContinuousStates)
ARCHE_UNSUPPORTED(fmi3EnterStepMode)
ARCHE_UNSUPPORTED(fmi3GetOutputDerivatives)
ARCHE_UNSUPPORTED(fmi3ActivateModelPartition)
