// All FMUs take their inputs before any gives its outputs (Jacobi's scheme), so their order changes nothing, and they
// step side by side with each other and with the model.
#include "tools/fmi/import/fmu_launcher.h"

#include <algorithm>
#include <cmath>
#include <system_error>

#include "engine/base/text.h"
#include "engine/compile/unit.h"
#include "tools/fmi/import/fmu_process.h"
#include "tools/host/console.h"

namespace arche {

class ProcessCosimulation final : public Cosimulation {
 public:
  ProcessCosimulation(FmuLauncher& launcher, const Program& program, Time end)
      : launcher_(launcher), program_(program), end_(end), members_(program.fmus.size()) {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      Member& member = members_[i];
      member.settings = &program.fmus[i];
      member.fmu = &launcher.fmuOf(program.parts[member.part()]);
      const std::vector<Variable>& variables = program.componentOf(member.part()).variables;
      member.outputCount = static_cast<Index>(std::ranges::count(variables, VariableKind::OutSignal, &Variable::kind));
      member.inputCount = static_cast<Index>(std::ranges::count(variables, VariableKind::InSignal, &Variable::kind));
    }
  }

  [[nodiscard]] Time nextTime() const override { return nextTime_; }

  std::span<const Input> finishSteps(const Run& run) override {
    given_.clear();
    now_ = run.now();
    if (now_ == 0) initialize(run);
    nextTime_ = kNever;
    for (Member& member : members_) {
      if (member.next == now_ && !hasFailed_) finishStep(member, run);
      nextTime_ = std::min(nextTime_, member.next);
    }
    if (hasFailed_) nextTime_ = kNever;
    return given_;
  }

  void beginSteps(Run& run) override {
    if (run.now() != now_ || hasFailed_) return;
    for (Member& member : members_) {
      if (!std::exchange(member.awaitsInputs, false)) continue;
      takeInputs(member, run);
      // A multiple of the step, as other importers have it, since a sum would drift.
      FmuChannel::Header& header = member.process->header();
      const Time stepsTaken = now_ / member.settings->step;
      header.step = inSeconds(member.settings->step);
      header.time = static_cast<double>(stepsTaken) * header.step;
      member.process->request(Request::Step);
    }
  }

  std::span<const Input> stop(const Run& run) override {
    given_.clear();
    now_ = run.now();
    // One that is in the middle of a step has nothing more to give, and is simply killed.
    for (Member& member : members_) {
      if (member.process && member.next == kNever && !hasFailed_) ask(member, Request::Stop, "as it was stopped");
    }
    return given_;
  }

 private:
  using Request = FmuChannel::Request;
  using Outcome = FmuChannel::Outcome;

  static constexpr Index kMostNotes = 10;
  // Of passing first values round, beyond those that a chain of all the FMUs needs.
  static constexpr Index kSpareRounds = 100;

  struct Member {
    const FmuPart* settings = nullptr;
    const LoadedFmu* fmu = nullptr;
    std::optional<FmuProcess> process;
    Index outputCount = 0;
    Index inputCount = 0;
    Time next = 0;  // its next communication point, or kNever
    bool awaitsInputs = false;
    Index notes = 0;

    [[nodiscard]] Index part() const { return settings->part; }
    [[nodiscard]] std::span<const Slot> outputs() const { return {process->values(), outputCount}; }
  };

  [[nodiscard]] const Slot* dataOf(const Member& member, const Run& run) const {
    return run.state().data.data() + program_.parts[member.part()].data;
  }

  void note(Member& member, const std::string& text) {
    if (++member.notes > kMostNotes) return;
    given_.push_back({now_, FmuInput{.part = member.part(),
                                     .message = concat(
                                         text, member.notes == kMostNotes ? "; no more of its notes are shown" : "")}});
  }

  void fail(const Member& member, std::string_view when, std::string_view why) {
    hasFailed_ = true;
    // After Ctrl-C the run stops by itself.
    if (wasInterrupted()) return;
    given_.push_back({now_, FmuInput{member.part(), {}, concat(member.fmu->path, " failed ", when, ": ", why), true}});
  }

  Outcome take(Member& member, std::string_view when) {
    const FmuProcess::Answer answer = member.process->await(launcher_.timeout_);
    if (answer.outcome == Outcome::Failed) {
      fail(member, when, answer.message);
    } else if (!answer.message.empty()) {
      note(member, concat(member.fmu->path, " warns: ", answer.message));
    }
    return answer.outcome;
  }

  void ask(Member& member, Request request, std::string_view when = "at the start") {
    member.process->request(request);
    take(member, when);
  }

  // Says whether any has changed.
  bool takeInputs(const Member& member, Run& run) const {
    if (member.inputCount == 0) return false;
    // Reading one value of a part brings all of them up to date.
    const Index first = program_.parts[member.part()].data + member.outputCount;
    const std::span inputs(run.read({Probe::Kind::Continuous, member.part(), kFloat64, first}).slots,
                           member.inputCount);
    Slot* const shared = member.process->values() + member.outputCount;
    const bool differ = !std::equal(inputs.begin(), inputs.end(), shared);
    std::ranges::copy(inputs, shared);
    return differ;
  }

  static std::string_view cureFor(const std::error_code& code) {
    if (code == std::errc::too_many_files_open) return "each FMU keeps two open, so raise `ulimit -n`";
    if (code == std::errc::resource_unavailable_try_again) return "each FMU is a process, so raise `ulimit -u`";
    return "see that TMPDIR names a folder that can be written, and has room";
  }

  void launch(Member& member, const Run& run) {
    const Slot* values = dataOf(member, run);
    std::size_t count = 0;
    std::string texts;
    for (const FmuVariable& variable : member.fmu->description.variables) {
      for (std::size_t i = 0; i < variable.startTexts.size(); ++i)
        append(texts, run.values().string(values[count + i]).c_str(), '\0');
      count += variable.start.size();
    }
    try {
      member.process.emplace(launcher_.unpack(*member.fmu), program_.parts[member.part()].path,
                             std::span(values, count), texts);
    } catch (const Refusal& refusal) {
      return fail(member, "to start", refusal.what());
    } catch (const std::system_error& error) {
      return fail(member, "to start", withCure(error.what(), cureFor(error.code())));
    }
    member.process->header().tolerance = member.settings->tolerance;
    member.process->request(Request::Start);
  }

  template <typename Act>
  void forEachWhileSound(Act act) {
    for (Member& member : members_) {
      if (!hasFailed_) act(member);
    }
  }

  // One FMU's first outputs may be another's first inputs. A copy of the run passes them on, until nothing changes.
  void initialize(Run trial) {
    forEachWhileSound([&](Member& member) { launch(member, trial); });
    forEachWhileSound([&](Member& member) { take(member, "to start"); });
    Member* changed = members_.data();
    for (Index round = 0; changed != nullptr && round < members_.size() + kSpareRounds; ++round) {
      std::vector<Member*> due;
      forEachWhileSound([&](Member& member) {
        if (takeInputs(member, trial) || round == 0) due.push_back(&member);
      });
      for (Member* member : due) {
        if (!hasFailed_) ask(*member, Request::Initialize);
        trial.apply({0, FmuInput{member->part(), {member->outputs().begin(), member->outputs().end()}}}, nullptr);
      }
      changed = due.empty() ? nullptr : due[0];
    }
    if (changed != nullptr && !hasFailed_) {
      note(*changed,
           "its first outputs lead back to its inputs, and do not settle, so its start may be wrong; "
           "put a state in that loop");
    }
    forEachWhileSound([&](Member& member) { member.process->request(Request::Ready); });
  }

  void noteWrongAssumptions(Member& member, const Run& run) {
    for (const Index output : member.settings->assumedOutputs) {
      const double assumed = asFloat(dataOf(member, run)[output]);
      const double actual = asFloat(member.outputs()[output]);
      if (std::fabs(assumed - actual) <= 1e-6 * std::fabs(actual)) continue;
      const std::string& name = program_.componentOf(member.part()).variables[output].name;
      note(member,
           concat("the FMU starts `", name, "` at ", actual, ", where the model has taken it to be ", assumed,
                  "; give the part `{ ", name, ": ", actual, " }`, or set the params that the FMU works it out from"));
    }
  }

  void finishStep(Member& member, const Run& run) {
    const Outcome outcome = take(member, now_ == 0 ? "at the start" : "in its step to this time");
    if (outcome == Outcome::Failed) return;
    if (now_ == 0) noteWrongAssumptions(member, run);
    const std::span<const Slot> outputs = member.outputs();
    if (!std::equal(outputs.begin(), outputs.end(), dataOf(member, run)))
      given_.push_back({now_, FmuInput{member.part(), {outputs.begin(), outputs.end()}}});
    if (outcome == Outcome::AsksToEnd) {
      member.notes = 0;
      note(member, concat(member.fmu->path, " has ended its simulation, so its outputs keep their last values"));
    }
    const Time next = later(now_, member.settings->step);
    member.awaitsInputs = outcome == Outcome::Done && next <= end_;
    member.next = member.awaitsInputs ? next : kNever;
  }

  FmuLauncher& launcher_;
  const Program& program_;
  Time end_;
  std::vector<Member> members_;
  std::vector<Input> given_;
  Time now_ = 0;  // the last communication point of any
  Time nextTime_ = 0;
  bool hasFailed_ = false;
};

std::unique_ptr<Cosimulation> FmuLauncher::launch(const Program& program, Time end) {
  return std::make_unique<ProcessCosimulation>(*this, program, end);
}

const LoadedFmu& FmuLauncher::fmuOf(const Part& part) const {
  return *model_.unit().components[part.component].decl->fmuBlock->fmu;
}

const UnpackedFmu& FmuLauncher::unpack(const LoadedFmu& fmu) {
  const std::scoped_lock lock(unpacking_);
  return unpacked_.try_emplace(&fmu, fmu).first->second;
}

}  // namespace arche
