// web/src/view/experiments.ts has the types of these.
#include "engine/views/experiment_view.h"

#include <algorithm>

#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/drive/core/case_json.h"
#include "engine/replay/causes/explanation.h"
#include "engine/replay/event_reader.h"

namespace arche {
namespace {

// A list is plotted by its length. Empty for what cannot be plotted.
std::string plotOf(const Program& program, const Observed& observed) {
  if (observed.kind == Observed::Kind::Count || observed.probe.kind == Probe::Kind::Param) return "";
  if (observed.probe.type == kNone || program.types[observed.probe.type].isScalar()) return observed.name;
  return program.types[observed.probe.type].kind == TypeKind::List ? observed.name + ".length" : "";
}

void writeQuestion(JsonWriter& json, const Question& question) {
  json.beginArray();
  json.value(question.at.time);
  json.value(question.at.eventsHandled);
  json.value(question.at.eventsTraced);
  json.value(question.isOfRecord);
  json.array(question.values, [&](const Question::Value& value) {
    json.value(value.name);
    json.value(value.text);
    json.value(value.part);
  });
  json.endArray();
}

Question readQuestion(const Json& row) {
  Question question{{row.at(0).get<Time>(), row.at(1).get<std::int64_t>(), row.at(2).get<std::int64_t>()},
                    row.at(3) == true};
  const Json& values = row.at(4);
  for (std::size_t i = 0; i < values.size(); i += 3)
    question.values.push_back(
        {values.at(i).get<std::string>(), values.at(i + 1).get<std::string>(), values.at(i + 2).get<Index>()});
  return question;
}

}  // namespace

std::string describeCases(const Workbench& workbench) {
  JsonWriter json;
  json.array(workbench.setup().cases, [&](const TestCase& each) {
    json.beginObject();
    json.key("plan").value(each.plan);
    json.key("id").value(each.id);
    json.key("title").value(each.title);
    json.endObject();
  });
  return json.take();
}

std::string describeOutcome(const CaseResult& result) {
  JsonWriter json;
  json.beginObject();
  appendCaseJson(json.key("result").next(), result, "");
  if (const std::optional<Question> question = questionOf(result)) {
    const Failure failure = result.firstFailure();
    json.key("failure").beginObject();
    json.key("t").value(timeAsNumber(question->at.time));
    json.key("text").value(failure.check != nullptr ? failure.check->check->text : failure.incident->text);
    json.key("at").value(failure.check != nullptr ? failure.check->check->place : failure.incident->place);
    json.key("values").array(question->values, [&](const Question::Value& value) {
      json.value(concat(value.name, " = ", shortened(value.text)));
    });
    json.key("plots").array(failure.check != nullptr ? std::span(failure.check->values) : std::span<const ValueRead>(),
                            [&](const ValueRead& value) {
                              const std::string name = plotOf(*result.testCase->program, *value.observed);
                              if (value.isInvolved && !name.empty()) json.value(name);
                            });
    JsonWriter text;
    writeQuestion(text, *question);
    json.key("question").value(text.take());
    json.endObject();
  }
  json.endObject();
  return json.take();
}

std::string describeParams(const Workbench& workbench, std::string_view filter) {
  constexpr int kMostListed = 60;
  const Timeline& timeline = workbench.timeline();
  const Program& program = timeline.program();
  const Run& run = timeline.snapshots().origin().run;
  int count = 0;
  JsonWriter json;
  json.beginObject();
  json.key("rows").beginArray();
  for (Index part = 0; part < program.parts.size(); ++part) {
    for (const Variable& variable : program.componentOf(part).variables) {
      if (variable.kind != VariableKind::Param) continue;
      const std::string name = joinPath(program.parts[part].path, variable.name);
      if (name.find(filter) == std::string::npos || ++count > kMostListed) continue;
      const Type& type = program.types[variable.type];
      const Slot* const value = &run.state().data[program.parts[part].data + variable.offset];
      std::string text;
      type.isScalar() && type.kind != TypeKind::Duration
          ? run.values().appendText(text, variable.type, value)
          : run.values().appendJson(text, variable.type, value, ValuePrinter::Durations::WithUnits);
      json.beginObject();
      json.key("name").value(name);
      json.key("text").value(text);
      json.key("choices").array(variable.type == kBool ? std::vector<std::string>{"false", "true"} : type.values);
      json.key("isFixed").value(isFixed(program, workbench.paramUses(), part, variable));
      json.endObject();
    }
  }
  json.endArray();
  json.key("more").value(std::max(count - kMostListed, 0));
  json.endObject();
  return json.take();
}

std::string describeComparison(const Comparison& comparison) {
  JsonWriter json;
  json.beginObject();
  json.key("sameUntil").value(timeAsNumber(comparison.sameUntil()));
  json.key("difference");
  if (const std::optional<Comparison::Difference>& difference = comparison.difference()) {
    json.beginObject();
    json.key("t").value(timeAsNumber(difference->time));
    json.key("pinned").value(difference->pinned);
    json.key("present").value(difference->present);
    json.endObject();
  } else {
    json.null();
  }
  json.endObject();
  return json.take();
}

std::string describeCauses(const Timeline& timeline, std::string_view question) {
  // Looking no further back than this keeps the answer quick, however long the run.
  constexpr EventNumber kHorizon = 30'000;
  Question asked = readQuestion(parseJson(question));
  if (asked.isOfRecord) {
    const EventNumber number = asked.at.eventsTraced - 1;
    if (number < 0 || number >= timeline.furthest().events())
      throw Refusal(concat("the run so far has no event of the number ", number));
    std::int64_t work = Run::kUnlimitedWork;
    EventReader().read(timeline, number, number + 1, work,
                       [&](EventNumber each, const TraceEvent& event, const ValuePrinter& /*printer*/) {
                         if (each == number) asked.at.time = event.time;
                       });
  }
  const EventNumber first = asked.at.eventsTraced - kHorizon;
  const Cursor& start = first <= 0 ? timeline.snapshots().origin() : timeline.snapshots().atEvent(first);
  JsonWriter json;
  json.beginObject();
  json.key("since").value(timeAsNumber(start.run.now()));
  explain(start, timeline.spec().inputs, asked).write(json.key("why"));
  json.endObject();
  return json.take();
}

}  // namespace arche
