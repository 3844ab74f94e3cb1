// An FMU for both versions, whose outputs show exactly what it was given and when, and which can be told to misbehave.
// Its state is global, as a careless FMU's is. stand-in.ts has its description.
#include <FMI2/fmi2Functions.h>
#include <FMI3/fmi3Functions.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <string>

#include "tools/fmi/contents/file_uri.h"

namespace {

enum Reference : unsigned {
  kU,
  kY,
  kT,
  kX,
  kGain,
  kAt,
  kN,
  kTwice,
  kOn,
  kOff,
  kStored,
  kPair,
  kProduct,
  kMatrix,
  kCount
};

struct StandIn {
  std::array<std::array<double, 4>, kCount> values{};
  std::string mishap;
  std::function<void(int, const char*)> log;
  bool isInitializing = false;

  double& operator[](unsigned reference) { return values[reference][0]; }
};

StandIn& only() {
  static StandIn fmu;
  return fmu;
}

std::size_t lengthOf(unsigned reference) { return reference == kMatrix ? 4 : (reference >= kPair ? 2 : 1); }

void* instantiate(const std::string& resources, std::function<void(int, const char*)> log) {
  StandIn& fmu = only();
  fmu.log = std::move(log);
  fmu[kGain] = 1;
  fmu.values[kMatrix] = {1, 0, 0, 1};
  std::ifstream(resources + "/tables/größe.txt") >> fmu[kStored];
  return &fmu;
}

// Gives the status.
int misbehave(const std::string& when) {
  StandIn& fmu = only();
  const auto is = [&](const char* what) { return fmu.mishap == what + when; };
  if (is("crash")) fmu.log(1, "about to go"), std::raise(SIGSEGV);
  if (is("exit")) std::exit(3);
  if (is("print")) std::puts("a line of its own");
  if (is("hang") && fork() != 0) std::puts("hanging");
  while (is("hang")) pause();
  if (is("warn")) fmu.log(1, "100% \x1b[31munsure");
  if (is("error")) fmu.log(3, "the tank has burst");
  return is("error") ? 3 : (is("discard") || is("end") ? 2 : 0);
}

void compute() {
  StandIn& fmu = only();
  fmu[kY] = fmu[kGain] * fmu[kU];
  fmu[kTwice] = 2 * fmu[kN];
  fmu[kOff] = 1 - fmu[kOn];
  const auto& [matrix, pair] = std::tie(fmu.values[kMatrix], fmu.values[kPair]);
  fmu.values[kProduct] = {matrix[0] * pair[0] + matrix[1] * pair[1], matrix[2] * pair[0] + matrix[3] * pair[1]};
}

int step(double time, double length) {
  StandIn& fmu = only();
  compute();
  fmu[kT] = time + length;
  fmu[kX] += fmu[kU] * length;
  return fmu[kT] >= fmu[kAt] - 1e-12 ? misbehave("") : 0;
}

template <typename Status, typename Value>
Status get(const unsigned* references, std::size_t count, Value* values) {
  if (only().isInitializing) compute();
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t element = 0; element < lengthOf(references[i]); ++element)
      *values++ = static_cast<Value>(only().values[references[i]][element]);
  }
  return {};
}

template <typename Status, typename Value>
Status set(const unsigned* references, std::size_t count, const Value* values) {
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t element = 0; element < lengthOf(references[i]); ++element)
      only().values[references[i]][element] = *values++;
  }
  return {};
}

int initialize(bool isEntering) {
  only().isInitializing = isEntering;
  return isEntering ? 0 : misbehave(" at the start");
}

}  // namespace

void* fmi2Instantiate(fmi2String, fmi2Type, fmi2String guid, fmi2String uri, const fmi2CallbackFunctions* callbacks,
                      int, int) {
  const auto log = [callbacks](int status, const char* text) {
    callbacks->logger(nullptr, "", static_cast<fmi2Status>(status), "", "%s", text);
  };
  return std::string(guid) == "right" ? instantiate(arche::pathOfUri(uri), log) : nullptr;
}
void fmi2FreeInstance(void*) {}
fmi2Status fmi2SetupExperiment(void*, int, double, double, int, double) { return fmi2OK; }
fmi2Status fmi2EnterInitializationMode(void*) { return static_cast<fmi2Status>(initialize(true)); }
fmi2Status fmi2ExitInitializationMode(void*) { return static_cast<fmi2Status>(initialize(false)); }
fmi2Status fmi2Terminate(void*) { return static_cast<fmi2Status>(misbehave(" at the end")); }
fmi2Status fmi2DoStep(void*, double time, double length, int) { return static_cast<fmi2Status>(step(time, length)); }
fmi2Status fmi2GetBooleanStatus(void*, const fmi2StatusKind, int* value) {
  *value = only().mishap == "end";
  return fmi2OK;
}
fmi2Status fmi2SetString(void*, const unsigned*, size_t, const fmi2String* texts) {
  only().mishap = texts[0];
  return fmi2OK;
}

void* fmi3InstantiateCoSimulation(fmi3String, fmi3String token, fmi3String path, bool, bool, bool, bool,
                                  const unsigned*, size_t, void* environment, fmi3LogMessageCallback callback,
                                  fmi3IntermediateUpdateCallback) {
  const auto log = [=](int status, const char* text) {
    callback(environment, static_cast<fmi3Status>(status), "", text);
  };
  return std::string(token) == "right" ? instantiate(path, log) : nullptr;
}
void fmi3FreeInstance(void*) {}
fmi3Status fmi3EnterInitializationMode(void*, bool, double, double, bool, double) {
  return static_cast<fmi3Status>(initialize(true));
}
fmi3Status fmi3ExitInitializationMode(void*) { return static_cast<fmi3Status>(initialize(false)); }
fmi3Status fmi3Terminate(void*) { return static_cast<fmi3Status>(misbehave(" at the end")); }
fmi3Status fmi3DoStep(void*, double time, double length, bool, bool*, bool* asksToEnd, bool*, double*) {
  const int status = step(time, length);
  *asksToEnd = status != 0 && only().mishap == "end";
  return *asksToEnd ? fmi3OK : static_cast<fmi3Status>(status);
}
fmi3Status fmi3SetString(void*, const unsigned*, size_t, const fmi3String* texts, size_t) {
  only().mishap = texts[0];
  return fmi3OK;
}

#define ARCHE_ACCESSORS(version, Name, ...)                                                    \
  version##Status version##Get##Name(void*, const unsigned* references, size_t count,          \
                                     version##Name* values __VA_OPT__(, ) __VA_ARGS__) {       \
    return get<version##Status>(references, count, values);                                    \
  }                                                                                            \
  version##Status version##Set##Name(void*, const unsigned* references, size_t count,          \
                                     const version##Name* values __VA_OPT__(, ) __VA_ARGS__) { \
    return set<version##Status>(references, count, values);                                    \
  }

ARCHE_ACCESSORS(fmi2, Real)
ARCHE_ACCESSORS(fmi2, Integer)
ARCHE_ACCESSORS(fmi2, Boolean)
ARCHE_ACCESSORS(fmi3, Float64, size_t)
ARCHE_ACCESSORS(fmi3, Float32, size_t)
ARCHE_ACCESSORS(fmi3, Int32, size_t)
ARCHE_ACCESSORS(fmi3, Boolean, size_t)
