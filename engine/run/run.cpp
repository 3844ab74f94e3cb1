// The clock, the budgets that keep a run from hanging, and the reporting of problems.
#include "engine/run/run.h"

#include <algorithm>

#include "engine/base/limits.h"
#include "engine/base/random.h"
#include "engine/base/text.h"

namespace arche {
namespace {

constexpr Index kFirstSweep = 4096;

// The paths of `parts`, each once, in declaration order.
std::string listParts(const Program& program, std::vector<Index> parts) {
  std::ranges::sort(parts);
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  std::vector<std::string> paths;
  paths.reserve(parts.size());
  for (const Index part : parts) paths.push_back(program.parts[part].path);
  return listed(paths);
}

}  // namespace

Run::Run(const Program& program, std::uint64_t seed, std::span<const Index> standIns)
    : program_(&program),
      shortcuts_(std::make_shared<Shortcuts>(program)),
      data_(program.data),
      activities_(program.parts.size()),
      threads_(program.threads.size()),
      noted_(program.unsimulated.size()),
      instantBudget_(limits::kInstantSteps + limits::kInstantStepsPerPart * sizeOf(program.parts)),
      nextSweep_(kFirstSweep),
      solver_(program) {
  for (const Stream& stream : program.streams) data_[stream.slot] = random::seededStream(seed, stream.key);
  for (const Index part : standIns) activities_[part].isStoodIn = true;
  for (const Index part : program.network.watchers) activities_[part].watchesNetwork = true;
  beginInstant(0);
  for (Index part = 0; part < program.parts.size(); ++part) {
    Activity& activity = activities_[part];
    activity.component = &program.componentOf(part);
    activity.part = part;
    activity.data = program.parts[part].data;
    activity.firstPort = program.parts[part].firstPort;
    if (activity.isStoodIn) continue;
    const Machine& machine = activity.component->machine;
    const std::vector<LeafReactions>& reactions = shortcuts_->reactions[program.parts[part].component];
    activity.reactions = reactions.empty() ? nullptr : reactions.data();
    activity.isDirect = !machine.exists() || !reactions.empty();
    activity.testsAfterJobs = !machine.whens.empty() || machine.hasUntriggered;
    if (machine.exists()) schedule({0, Happening::StartMachine, part});
    if (activity.component->main != kNone) schedule({0, Happening::StartMain, part});
  }
  for (Index i = 0; i < program.threads.size(); ++i) {
    const Thread& thread = program.threads[i];
    if (!activities_[thread.part].isStoodIn) schedule({later(0, thread.period), Happening::Release, thread.part, i});
  }
}

void Run::observe(Index part) { activities_[part].isObserved = activities_[part].testsAfterJobs = true; }

void Run::avoidDirectJobs() {
  for (Activity& activity : activities_) activity.isDirect = false;
}

Progress Run::advance(Time until, TraceSink* sink, std::int64_t work, const GoesOn* goesOn) {
  if (ended_) return Progress::Ended;
  attach(sink);
  until = std::min(until, kLongestRun);
  const std::int64_t workLimit = work_ + work;
  try {
    const bool hasNetwork = program_->network.exists;
    for (;;) {
      Time next = queue_.nextTime();
      if (hasNetwork && next != now_) {
        if (!followNetwork(std::min(next, until), workLimit, goesOn)) return Progress::Paused;
        next = queue_.nextTime();
      }
      if (next > until) break;
      if (work_ >= workLimit) return Progress::Paused;
      if (next != now_) beginInstant(next);
      handleInstant(workLimit);
    }
  } catch (const Ending&) {
    return Progress::Ended;
  } catch (const StepAbandoned&) {
    return Progress::Paused;
  }
  if (until > now_) beginInstant(until);
  return Progress::Reached;
}

void Run::apply(const Input& input, TraceSink* sink) {
  if (ended_) return;
  attach(sink);
  beginInstant(now_);
  const auto slotsOf = [&](Index part, const Literal& literal) {
    if (!literal.strings.empty()) collectStringsIfDue();
    std::vector<Slot> slots = literal.slots;
    for (const auto& [at, text] : literal.strings) slots[at] = intern(part, text);
    return slots;
  };
  try {
    if (const auto* pushed = std::get_if<PushInput>(&input.action)) return push(*pushed);
    if (const auto* assigned = std::get_if<AssignInput>(&input.action)) {
      const std::vector<Slot> value = slotsOf(assigned->part, assigned->value);
      std::ranges::copy(value, data_.begin() + assigned->slot);
      touchNetwork();
      return schedule({now_, Happening::When, assigned->part});
    }
    const auto& [port, message, literal] = *messageOf(input.action);
    std::vector<Slot> payload = slotsOf(program_->ports[port].part, literal);
    if (input.is<InjectInput>()) return inject(port, message, payload.data());
    const PortMessage& sent = *findPortMessage(program_->definitionOf(port).sends, message);
    if (input.is<EmitInput>()) return send(port, sent, payload.data());
    if (traces()) traceMessage(TraceKind::Input, port, kNone, message, payload.data());
    transmit(port, sent, payload.data());
  } catch (const Ending&) {
    return;
  }
}

std::size_t Run::bytes() const {
  return sizeof(Run) + (data_.size() + heap_.size()) * sizeof(Slot) + activities_.size() * sizeof(Activity) +
         queue_.bytes() + solver_.bytes() + 2 * strings_.bytes() +
         (scratch_.mayHoldStrings ? scratch_.stack.size() * sizeof(Slot) : 0) + scripts_.memory.bytes();
}

void Run::attach(TraceSink* sink) {
  prepareStack();
  sink_ = sink;
  tracing_ = sink != nullptr && sink->wantsEverything();
}

void Run::beginInstant(Time time) {
  now_ = time;
  instantSteps_ = instantBudget_;
  watchedParts_.clear();
}

void Run::handle(Index index) {
  const Event event = queue_[index];
  if (event.isMessage()) return arrive(index);
  if (event.what == Happening::Timeout || event.what == Happening::StartMachine) return offerJob(index);

  queue_.release(index);
  Activity& activity = activities_[event.part];
  switch (event.what) {
    case Happening::Release:
      return release(event);
    case Happening::ResumeJob:
      if (followJobBody(activity, resume({activity, activity.job}, event.detail))) work(activity);
      return;
    case Happening::StartMain:
    case Happening::ResumeMain: {
      const bool wasBusy = activity.job != kNone;
      const Caller main{activity, kNone};
      const bool starts = event.what == Happening::StartMain;
      followMain(activity, starts ? call(main, activity.component->main) : resume(main, event.detail));
      if (!wasBusy) work(activity);
      return;
    }
    default:
      if (activity.job == kNone && !activity.isStoodIn) work(activity);
  }
}

// A watchdog that is kicked often leaves a void timeout behind each time. They must not count as load.
[[gnu::noinline]] void Run::sweepQueue(Index part) {
  queue_.discard([this](const Event& event) { return event.what == Happening::Timeout && isVoid(event); });
  constexpr Index kSlack = limits::kQueuedEvents / 8;
  nextSweep_ = std::clamp(2 * queue_.size(), kFirstSweep, limits::kQueuedEvents + kSlack);
  if (queue_.size() <= limits::kQueuedEvents) return;

  std::vector<Index> counts(activities_.size());
  queue_.forEach([&](const Event& event) { ++counts[event.part]; });
  const Index most = *std::ranges::max_element(counts);
  std::vector<Index> busiest;
  for (Index i = 0; i < counts.size(); ++i) {
    if (counts[i] > most / 10) busiest.push_back(i);
  }
  endRun(part, activities_[part].component->place,
         concat("the queue has outgrown its limit of ", limits::kQueuedEvents, " events, waiting mostly for ",
                listParts(*program_, busiest), "; send more slowly, or take less time over each message"));
}

[[gnu::noinline]] Index Run::growHeap(Index part, Index slots) {
  const Index block = heap_.grow(slots);
  if (heap_.size() > limits::kHeapSlots) {
    endRun(part, activities_[part].component->place,
           concat("the queue of messages and waiting bodies has outgrown its limit of ",
                  (limits::kHeapSlots * sizeof(Slot)) >> 20U, " MB, in ", program_->parts[part].path));
  }
  return block;
}

[[gnu::noinline]] void Run::watchInstant(Index part) {
  watchedParts_.push_back(part);
  if (instantSteps_ > 0) return;
  endRun(part, activities_[part].component->place,
         concat("the instant at ", timeText(now_), " never ends: time does not pass in a cycle through ",
                listParts(*program_, watchedParts_), "; give the cycle a latency, a wait or an `after`"));
}

void Run::report(TraceKind kind, Index part, Index place, std::string_view text, Index unsimulated) {
  if (kind == TraceKind::Error) {
    // A cycle of errors should end sooner than a silent one, since each is printed.
    constexpr std::int64_t kStepsPerError = 30;
    instantSteps_ -= kStepsPerError;
    ++errorCount_;
  }
  ++eventsTraced_;
  if (sink_ == nullptr) return;
  sink_->write({.time = now_, .kind = kind, .part = part, .from = unsimulated, .subject = place, .text = text});
}

void Run::noteOnce(Index part, Index unsimulated) {
  if (noted_[unsimulated]) return;
  const Unsimulated& thing = program_->unsimulated[unsimulated];
  if (isRehearsing_) {
    owesNote_ = owesNote_ || thing.isCode;
    return;
  }
  noted_[unsimulated] = true;
  report(TraceKind::Note, part, thing.place, concat("not simulated: ", thing.text), unsimulated);
}

void Run::endRun(Index part, Index place, std::string_view text) {
  ended_ = true;
  report(TraceKind::Error, part, place, text);
  throw Ending{};
}

}  // namespace arche
