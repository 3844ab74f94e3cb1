// The first replay finds how the steps follow from each other, and keeps the latest of them. The nearest to the
// question are chosen, and a second replay puts only those into words.
#include "engine/replay/causes/explanation.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/base/text.h"
#include "engine/replay/causes/narrator.h"

namespace arche {
namespace {

// With its heading and the values, an explanation fits in 30 lines.
constexpr std::size_t kMostSteps = 24;
constexpr StepNumber kStepsKept = 1 << 18;

std::vector<Question::Value> involvedAmong(const ValuesRead& values) {
  std::vector<Question::Value> involved;
  for (const ValueRead& value : values) {
    if (value.isInvolved) involved.push_back({value.name(), value.text, value.observed->part});
  }
  return involved;
}

void replay(Cursor& cursor, std::span<const Input> inputs, Time until, StepFollower& follower) {
  for (Index part = 0; part < cursor.run.program().parts.size(); ++part) cursor.run.observe(part);
  cursor.drive({inputs}, until, &follower);
  follower.endStep();
}

// Follows a replay as far as the question, and finds the steps that it starts from.
class Surveyor final : public StepFollower {
 public:
  Surveyor(Run& followed, Question question) : StepFollower(followed), question_(std::move(question)), run_(followed) {}

  void findRoots() {
    if (std::exchange(hasArrived_, true)) return;
    const Names names(run_.program());
    for (const Question::Value& value : question_.values) {
      const bool isCount = value.name.starts_with("count(");
      roots.push_back(lastChangeOf(isCount ? Probe{Probe::Kind::PortField} : names.probe(value.name), value.part));
    }
    // With nothing to go by, the last that happened is the best start.
    if (subject_ == kNoStep && std::ranges::count(roots, kNoStep) == std::ssize(roots)) subject_ = lastEnded_;
    roots.push_back(subject_);
  }

  // The nearest first, and of those as near, the latest.
  [[nodiscard]] std::vector<StepNumber> choose() const {
    constexpr std::array kDistances{2, 3, 5, 6};  // in the order of Cause::Kind
    std::vector<std::pair<int, StepNumber>> frontier;
    frontier.reserve(roots.size());
    for (const StepNumber root : roots) frontier.emplace_back(0, -root);
    std::vector<StepNumber> chosen;
    while (!frontier.empty() && chosen.size() < kMostSteps) {
      const auto nearest = std::ranges::min_element(frontier);
      const auto [distance, negated] = *nearest;
      frontier.erase(nearest);
      const StepNumber step = -negated;
      if (step == kNoStep || std::ranges::count(chosen, step) > 0) continue;
      chosen.insert(std::ranges::upper_bound(chosen, step), step);
      if (step <= lastEnded_ - kStepsKept) continue;
      for (const Cause& cause : causes_[static_cast<std::size_t>(step % kStepsKept)])
        frontier.emplace_back(distance + kDistances[static_cast<std::size_t>(cause.kind)], -cause.step);
    }
    return chosen;
  }

  [[nodiscard]] const std::vector<Question::Value>& values() const { return question_.values; }

  std::vector<StepNumber> roots;  // beside the values, and then the step of the record

 private:
  void began(const Event* /*event*/, const Input* /*input*/) override {
    const RunPoint& at = question_.at;
    const ReplayStep& step = present();
    const bool isPast = question_.isOfRecord
                            ? step.firstRecord >= at.eventsTraced
                            : step.handledBefore >= at.eventsHandled && step.firstRecord >= at.eventsTraced;
    if (isPast) findRoots();
  }

  // A broken invariant is explained by what it read, as a check is.
  void recorded(EventNumber number, const TraceEvent& event) override {
    if (!question_.isOfRecord || number + 1 != question_.at.eventsTraced) return;
    subject_ = present().number;
    const auto* error = event.as<trace::Error>();
    for (const Invariant& invariant : run_.program().invariants) {
      if (error == nullptr || error->place != invariant.place || !isAbout(*error, invariant)) continue;
      try {
        question_.values = involvedAmong(evidenceAgainst(invariant.condition, run_));
      } catch (const Refusal&) {
        question_.values = involvedAmong(valuesRead(invariant.condition, run_));
      }
      subject_ = kNoStep;
    }
  }

  // The parts of one component share the place of its invariant.
  static bool isAbout(const trace::Error& error, const Invariant& invariant) {
    const std::size_t at = error.text.find(invariant.name);
    return at != std::string_view::npos && error.text.substr(at + invariant.name.size()).find_first_of(" :") == 0;
  }

  void ended() override {
    if (hasArrived_) return;
    lastEnded_ = present().number;
    if (lastEnded_ < kStepsKept) causes_.emplace_back();
    causes_[static_cast<std::size_t>(lastEnded_ % kStepsKept)] = present().causes;
  }

  Question question_;
  Run& run_;
  bool hasArrived_ = false;
  StepNumber subject_ = kNoStep;
  StepNumber lastEnded_ = kNoStep;
  std::vector<std::vector<Cause>> causes_;  // of the latest steps, in a ring
};

}  // namespace

std::optional<Question> questionOf(const CaseResult& result) {
  const Failure failure = result.firstFailure();
  if (failure.check != nullptr) return Question{failure.at(), false, involvedAmong(failure.check->values)};
  if (failure.incident == nullptr || failure.at().time == kNever) return std::nullopt;
  return Question{failure.at(), failure.incident->hasRecord};
}

Explanation explain(const Cursor& start, std::span<const Input> inputs, const Question& question) {
  Cursor cursor = start;
  Surveyor surveyor(cursor.run, question);
  replay(cursor, inputs, question.at.time, surveyor);
  surveyor.findRoots();

  cursor = start;
  Narrator narrator(cursor.run, surveyor.choose());
  replay(cursor, inputs, question.at.time, narrator);
  Explanation explanation{{}, narrator.takeLines()};
  for (std::size_t i = 0; i < surveyor.values().size(); ++i) {
    const Question::Value& value = surveyor.values()[i];
    explanation.values.push_back(
        {concat(value.name, " = ", shortened(value.text)), narrator.positionOf(surveyor.roots[i])});
  }
  return explanation;
}

std::string Explanation::text() const {
  constexpr std::size_t kMostValues = 12;
  std::string read;
  for (const Value& value : std::span(values).first(std::min(values.size(), kMostValues))) {
    append(read, read.empty() ? "  It read " : ", ", value.text);
    if (value.step != kNone) append(read, " (#", value.step + 1, ')');
  }
  if (values.size() > kMostValues) append(read, " and ", values.size() - kMostValues, " more");
  std::string out;
  appendPrintable(out, read);
  if (!out.empty()) out += '\n';
  std::size_t width = 0;
  for (const Line& line : steps) width = std::max(width, timeText(line.time).size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Line& line = steps[i];
    const std::string time = timeText(line.time);
    appendPrintable(
        out, concat(i < 9 ? "   #" : "  #", i + 1, std::string(width + 2 - time.size(), ' '), time, "  ", line.text));
    if (!line.place.empty()) appendPrintable(out, concat(" (", line.place, ')'));
    out += '\n';
  }
  return steps.empty() ? out + "  Nothing had happened by then.\n" : out;
}

void Explanation::write(JsonWriter& json) const {
  json.beginObject();
  json.key("values").array(values, [&](const Value& value) {
    json.beginObject();
    json.key("text").value(value.text);
    json.key("step");
    value.step == kNone ? json.null() : json.value(value.step + 1);
    json.endObject();
  });
  json.key("steps").array(steps, [&](const Line& line) {
    json.beginObject();
    json.key("t").exactInteger(line.time);
    json.key("text").value(line.text);
    json.key("at").valueOrNull(line.place);
    json.key("events").array(line.records);
    json.endObject();
  });
  json.endObject();
}

}  // namespace arche
