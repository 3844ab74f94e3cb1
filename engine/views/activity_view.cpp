// These are asked for at every frame, so each gives only as many rows as a person would read.
#include "engine/views/activity_view.h"

#include <algorithm>
#include <cmath>

#include "engine/base/json_writer.h"
#include "engine/base/text.h"
#include "engine/program/sequences.h"
#include "engine/run/storage.h"
#include "engine/views/numbering.h"

namespace arche {
namespace {

constexpr Index kShownElements = 32;
constexpr Index kShownLists = 32;
constexpr Index kBars = 32;
constexpr Index kShownParts = 100;

void writeLists(JsonWriter& json, const Run& run, const std::string& name, Index typeIndex, const Slot* value,
                Index& room) {
  const Program& program = run.program();
  const Type& type = program.types[typeIndex];
  for (const Field& field : type.fields)
    writeLists(json, run, joinPath(name, field.name), field.type, value + field.offset, room);
  if (type.kind == TypeKind::Array && !program.types[type.element].isScalar()) {
    for (Index i = 0; i < std::min(type.length, kShownLists); ++i)
      writeLists(json, run, concat(name, '[', i, ']'), type.element, value + offsetOfElement(program, type, value, i),
                 room);
  }
  if (type.kind != TypeKind::List || room == 0) return;
  --room;
  json.beginObject();
  json.key("name").value(name);
  json.key("length").value(elementCount(type, value));
  json.key("capacity").value(type.length);
  json.key("elements").beginArray();
  for (Index i = 0; i < std::min(elementCount(type, value), kShownElements); ++i) {
    std::string text;
    run.values().appendJson(text, type.element, value + offsetOfElement(program, type, value, i),
                            ValuePrinter::Durations::WithUnits);
    json.value(text);
  }
  json.endArray();
  json.endObject();
}

// A few whole numbers, such as the lengths of a queue, get a bar each.
void writeHistogram(JsonWriter& json, const Statistic& statistic, const std::vector<Tally::Bucket>& buckets) {
  const double low = buckets.empty() ? 0 : buckets.front().value;
  const double high = buckets.empty() ? 0 : buckets.back().value;
  const bool isWhole =
      std::ranges::all_of(buckets, [](const Tally::Bucket& next) { return next.value == std::floor(next.value); });
  const double width = isWhole || high == low ? std::floor((high - low) / kBars) + 1 : (high - low) / kBars;
  std::vector<double> weights;
  for (const auto& [value, weight] : buckets) {
    const double steps = (value - low) / width;
    const auto bar = static_cast<std::size_t>(steps < kBars ? steps : kBars - 1);
    weights.resize(bar + 1);
    weights[bar] += weight;
  }
  json.beginObject();
  json.key("name").value(statistic.name);
  json.key("isOverTime").value(statistic.isOverTime());
  json.key("isDuration").value(statistic.isOfDurations);
  json.key("low").value(low);
  json.key("high").value(high);
  json.key("width").value(width);
  json.key("weights").array(weights);
  json.endObject();
}

const Pending& pendingOf(const Run& run, const PartState& part) {
  static const Pending kNothing;
  return part.component->keepsPending() ? run.state().pendingOf(part) : kNothing;
}

void writeBody(JsonWriter& json, const Run& run, const PartState& part, TaskKind kind) {
  const Program& program = run.program();
  const Task& task = part.task(kind);
  std::vector<std::string> awaited;
  std::vector<std::string> held;
  Time deadline = kNever;
  for (const Wait& wait : pendingOf(run, part).waits) {
    if (wait.waiter.task != kind) continue;
    const bool hasText = wait.awaitable != kNone && wait.kind == Awaitable::Kind::Condition;
    (wait.holdsLock() ? held : awaited)
        .push_back(awaitedText(program, *part.component,
                               hasText ? program.awaitables[wait.awaitable]
                                       : Awaitable{wait.kind, wait.member, wait.message, "a condition"}));
    deadline = std::min(deadline, wait.deadline);
  }
  if (task.reason == WaitReason::Core) awaited = {"its time on a core"};
  if (task.reason == WaitReason::Transition) awaited = {"its `goto`"};
  if (awaited.empty()) awaited = {"time to pass"};

  json.beginObject();
  const bool isOfMessage = kind == TaskKind::Job && run.state().events[part.job.event].as<event::Arrival>() != nullptr;
  json.key("body").value(kind == TaskKind::Main ? "main"
                         : isOfMessage          ? "the job of " + program.messages[part.job.inlet->message].name
                                                : "its job");
  json.key("awaited").array(awaited);
  json.key("held").array(held);
  json.key("deadline");
  deadline == kNever ? json.null() : json.value(timeAsNumber(deadline));
  // The instruction before the next is the one that stopped.
  json.key("at").value(
      task.body == kNone
          ? ""
          : program.placeText(
                program.codePlaces[SuspendedBody::continuationOf(run.state().heap.at(task.body)).next - 1]));
  json.endObject();
}

}  // namespace

std::string describeCollections(const Run& run, Index part) {
  const Component& component = run.program().componentOf(part);
  JsonWriter json;
  json.beginObject();
  json.key("lists").beginArray();
  Index room = kShownLists;
  for (const Variable& variable : component.variables)
    writeLists(json, run, variable.name, variable.type, run.state().dataOf(run.state().parts[part]) + variable.offset,
               room);
  json.endArray();
  json.key("histograms").beginArray();
  for (Index i = 0; i < component.statistics.size(); ++i)
    writeHistogram(json, component.statistics[i], run.state().tallyOf(part, i).buckets(run.now()));
  json.endArray();
  json.endObject();
  return json.take();
}

std::string describeWaits(const Run& run) {
  JsonWriter json;
  json.beginObject();
  json.key("parts").beginArray();
  Index count = 0;
  const auto write = [&](const PartState& part) {
    const std::vector<Deferral>& deferrals = pendingOf(run, part).deferrals;
    const auto waits = [](const Task& task) { return task.reason != WaitReason::None; };
    const bool hasAny = std::ranges::any_of(part.tasks, waits) || std::ranges::any_of(deferrals, &Deferral::count);
    if (!hasAny || ++count > kShownParts) return;
    json.beginObject();
    json.key("part").value(toView(part.index));
    json.key("bodies").beginArray();
    for (const TaskKind kind : {TaskKind::Main, TaskKind::Job}) {
      if (waits(part.task(kind))) writeBody(json, run, part, kind);
    }
    json.endArray();
    json.key("deferred").beginArray();
    for (const Deferral& deferral : deferrals) {
      if (deferral.count > 0)
        json.value(concat(deferral.count, " \u00D7 ", run.program().messages[deferral.message].name));
    }
    json.endArray();
    json.endObject();
  };
  // Parts that only ever wait for time come last.
  for (const bool keepsPending : {true, false}) {
    for (const PartState& part : run.state().parts) {
      if (part.component->keepsPending() == keepsPending) write(part);
    }
  }
  json.endArray();
  json.key("more").value(count - std::min(count, kShownParts));
  json.endObject();
  return json.take();
}

}  // namespace arche
