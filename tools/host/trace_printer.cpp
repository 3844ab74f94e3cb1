// Each event is printed as it comes, and JSON has one to a line, so a trace of any length takes no memory and can be
// piped to line tools.
#include "tools/host/trace_printer.h"

#include <set>

#include "engine/base/text.h"
#include "engine/program/measures.h"
#include "engine/program/unsimulated.h"
#include "engine/run/network/statistics.h"
#include "engine/run/platform/summary.h"
#include "engine/run/trace_printing.h"
#include "engine/syntax/diagnostics.h"

namespace arche {

TracePrinter::TracePrinter(Run& run, const Sources& sources, Style style, std::uint64_t seed)
    : run_(run), sources_(sources), style_(std::move(style)) {
  if (!style_.json) return;
  const Program& program = run.program();
  json_.beginObject();
  json_.key("format").value(1);
  json_.key("system").value(program.system);
  json_.key("seed").exactInteger(seed);
  appendUnsimulatedJson(json_.key("notSimulated").next(), program, program.listedUnsimulated);
  json_.newLine().key("events").beginArray();
}

void TracePrinter::write(const TraceEvent& event) {
  const bool isPrinted = !style_.quiet && style_.filter.passes(run_.program(), event);
  if (style_.json && isPrinted) {
    appendEventJson(json_.newLine().next(), run_.program(), run_.values(), event);
  } else if (isPrinted) {
    appendTraceLine(output_.text(), run_.program(), run_.values(), event);
  }
  output_.written();
  // What is not simulated is on standard error already.
  const auto* note = event.as<trace::Note>();
  const bool isUnseenNote = note != nullptr && !isPrinted && note->unsimulated == kNone;
  if (event.kind() == TraceKind::Error || isUnseenNote) reportProblem(event);
}

void TracePrinter::reportProblem(const TraceEvent& event) {
  if (!style_.json) output_.flush();
  const Program& program = run_.program();
  const std::string& part = program.parts[event.part].path;
  const trace::Problem& problem = *event.asProblem();
  const Severity severity = event.kind() == TraceKind::Error ? Severity::Error : Severity::Note;
  const std::string message =
      concat("at ", timeText(event.time), part.empty() ? "" : ", in ", part, ": ", problem.text);
  std::string text = renderDiagnostic(sources_, {severity, sources_.spanAt(program.places[problem.place]), message},
                                      errorsHaveColour());
  // The line and its caret are shown once.
  if (!placesShown_.insert(problem.place).second) text.resize(text.find('\n') + 1);
  printError(text);
}

void TracePrinter::finish(std::span<const NamedProbe> watched) {
  std::string& out = output_.text();
  const std::optional<SolverStatistics> statistics = statisticsOf(run_.program(), run_.solver());
  if (style_.json) {
    json_.endArray();
    json_.newLine().key("end").exactInteger(run_.now());
    json_.newLine().key("final");
    writeFinalValues(watched);
    if (statistics) statistics->write(json_.newLine().key("solver"));
    json_.endObject();
    out += '\n';
  } else {
    for (const NamedProbe& value : watched) {
      append(out, value.name, " = ");
      run_.appendJson(out, value.probe);
      out += '\n';
    }
  }
  output_.flush();
  if (statistics && !style_.json && style_.reportsFigures) printError(concat("solver: ", statistics->text(), '\n'));
  if (style_.reportsFigures) printError(summaryText(summarise(*run_.executable(), run_.state())));
}

// Every part's values and the platform's, then the watched ones that are not among them, such as a field of a port.
void TracePrinter::writeFinalValues(std::span<const NamedProbe> watched) {
  std::set<std::string, std::less<>> unwritten;
  for (const NamedProbe& value : watched) unwritten.insert(value.name);
  const auto writeValue = [&](const NamedProbe& value) {
    run_.appendJson(json_.newLine().key(value.name).next(), value.probe);
    output_.written();
    unwritten.erase(value.name);
  };
  json_.beginObject();
  for (Index part = 0; part < run_.program().parts.size(); ++part) {
    for (const NamedProbe& value : finalProbes(run_.program(), part)) writeValue(value);
  }
  for (const NamedProbe& value : finalMeasures(run_.program(), run_.state().platform.faults.count > 0))
    writeValue(value);
  for (const NamedProbe& value : watched) {
    if (unwritten.contains(value.name)) writeValue(value);
  }
  json_.endObject();
}

}  // namespace arche
