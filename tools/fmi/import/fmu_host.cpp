#include "tools/fmi/import/fmu_host.h"

#include <fcntl.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <thread>

#include "engine/base/text.h"
#include "engine/fmi/native/xml.h"
#include "tools/fmi/import/channel.h"
#include "tools/fmi/import/fmi_calls.h"
#include "tools/host/files.h"

namespace arche {
namespace {

// A signal as a value of the variable's own type. An integer takes the nearest.
Slot fromSignal(const FmuVariable& variable, double signal) {
  const FmiType type = variable.type;
  if (isFloat(type)) return floatSlot(signal);
  if (type == FmiType::Boolean && !std::isnan(signal)) return signal != 0 ? 1 : 0;
  if (const std::optional<Slot> whole = type == FmiType::Boolean ? std::nullopt : integerOf(type, std::round(signal)))
    return *whole;
  throw Refusal(
      concat("its ", nameOf(type), " `", variable.name, "` cannot take ", signal, "; keep the signal in range"));
}

// If archec is killed, the input closes. This process then takes with it whatever the FMU has started, which the signal
// that a child gets for its parent's death would not.
void endGroupWithParent() {
  const int lifeline = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  std::thread([lifeline] {
    char unused = 0;
    while (read(lifeline, &unused, 1) != 0) continue;
    kill(0, SIGKILL);
  }).detach();
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, 0);
#endif
}

class FmuHost {
 public:
  FmuHost(const std::string& channelPath, std::string name)
      : channel_(channelPath), folder_(std::filesystem::path(channelPath).parent_path()), name_(std::move(name)) {}

  void serve() {
    FmuChannel::Header& header = channel_.header();
    std::chrono::microseconds spin{};
    for (bool goesOn = true; goesOn;) {
      if (spin.count() == 0 || !FmuChannel::spinFor(header.requested, spin)) {
        while (sem_wait(&header.requested) != 0) continue;
      }
      spin = header.spin;
      log_.clear();
      channel_.setMessage("");
      try {
        header.outcome = answer(header);
      } catch (const std::exception& failure) {
        header.outcome = FmuChannel::Outcome::Failed;
        channel_.setMessage(concat(failure.what(), log_.empty() ? "" : ": ", log_));
      }
      goesOn = header.outcome != FmuChannel::Outcome::Failed && header.request != FmuChannel::Request::Stop;
      if (!goesOn) std::fflush(nullptr);
      sem_post(&header.answered);
    }
  }

 private:
  // A batch, with the variable and the slot of each of its values.
  struct Crossing {
    FmiBatch batch;
    std::vector<std::pair<const FmuVariable*, Slot*>> places;
  };
  using Crossings = std::map<FmiType, Crossing>;

  FmuChannel::Outcome answer(const FmuChannel::Header& header) {
    using Request = FmuChannel::Request;
    bool goesOn = true;
    if (header.request == Request::Start) start(header.tolerance);
    if (header.request == Request::Initialize || header.request == Request::Step) set(inputs_);
    if (header.request == Request::Ready) calls_->exitInitialization();
    if (header.request == Request::Step) goesOn = calls_->doStep(header.time, header.step);
    if (header.request == Request::Stop) calls_->terminate();
    if (header.request != Request::Start && header.request != Request::Stop) getOutputs();
    return goesOn ? FmuChannel::Outcome::Done : FmuChannel::Outcome::AsksToEnd;
  }

  // The channel has it at once, in case the FMU crashes next.
  void log(std::string_view text) {
    if (log_.size() >= channel_.header().message.size()) return;
    append(log_, log_.empty() ? "" : "; ", trimmed(text));
    channel_.setMessage(log_);
  }

  static void add(Crossings& crossings, const FmuVariable& variable, Slot* first) {
    auto& [batch, places] = crossings[variable.type];
    batch.type = variable.type;
    batch.references.push_back(variable.valueReference);
    for (std::size_t i = 0; i < variable.start.size(); ++i) places.emplace_back(&variable, first + i);
    batch.values.resize(places.size());
  }

  // An FMU may work one start value out from another, so those that are as it describes them are left alone.
  static bool differsFromStart(const FmuVariable& variable, const Slot* values) {
    for (std::size_t i = 0; i < variable.start.size(); ++i) {
      if (variable.type == FmiType::String) {
        if (std::bit_cast<const char*>(values[i]) != variable.startTexts[i]) return true;
        continue;
      }
      const bool isSignal = variable.causality != Causality::Parameter;
      const Slot value = isSignal || isFloat(variable.type) ? canonicalSlot(asFloat(values[i])) : values[i];
      if (value != (isSignal ? floatSlot(signalOf(variable.type, variable.start[i])) : variable.start[i])) return true;
    }
    return false;
  }

  void start(double tolerance) {
    fmu_ = describeFmu(parseDescriptionXml(readFile((folder_ / kDescriptionFile).string())));
    Crossings starts;
    Slot* values = channel_.values();
    const char* text = channel_.texts();
    for (const FmuVariable& variable : fmu_.variables) {
      for (std::size_t i = 0; i < variable.startTexts.size(); ++i)
        values[i] = std::bit_cast<Slot>(std::exchange(text, text + std::strlen(text) + 1));
      if (variable.causality != Causality::Parameter)
        add(variable.causality == Causality::Input ? inputs_ : outputs_, variable, values);
      if (variable.causality != Causality::Input && variable.takesStart && differsFromStart(variable, values))
        add(starts, variable, values);
      values += variable.start.size();
    }
    calls_ = FmiCalls::load(fmu_, folder_, name_, [this](std::string_view message) { log(message); });
    set(starts);
    calls_->enterInitialization(tolerance);
  }

  void set(Crossings& crossings) {
    for (auto& [type, crossing] : crossings) {
      std::ranges::transform(crossing.places, crossing.batch.values.begin(), [](const auto& place) {
        const auto& [variable, slot] = place;
        return variable->causality == Causality::Parameter ? *slot : fromSignal(*variable, asFloat(*slot));
      });
      calls_->set(crossing.batch);
    }
  }

  void getOutputs() {
    for (auto& [type, crossing] : outputs_) {
      calls_->get(crossing.batch);
      for (std::size_t i = 0; i < crossing.places.size(); ++i)
        *crossing.places[i].second = floatSlot(signalOf(type, crossing.batch.values[i]));
    }
  }

  FmuChannel channel_;
  std::filesystem::path folder_;
  std::string name_;
  FmuDescription fmu_;
  std::unique_ptr<FmiCalls> calls_;
  Crossings inputs_;
  Crossings outputs_;
  std::string log_;  // of the present request
};

}  // namespace

void hostFmu(const std::string& channelPath, const std::string& instanceName) {
  // What the FMU prints must not end up in a trace or a JSON result.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  FmuHost host(channelPath, instanceName);
  endGroupWithParent();
  host.serve();
  // The library's own exit handlers could only hang or crash.
  _exit(0);
}

}  // namespace arche
