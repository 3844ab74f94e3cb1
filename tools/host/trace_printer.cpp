#include "tools/host/trace_printer.h"

#include <set>

#include "engine/base/text.h"
#include "engine/run/trace_printing.h"
#include "engine/syntax/diagnostics.h"
#include "tools/host/unsimulated.h"

namespace arche {

TracePrinter::TracePrinter(Run& run, const Sources& sources, Style style, std::uint64_t seed)
    : run_(run), sources_(sources), style_(style) {
  if (!style.json) return;
  const Program& program = run.program();
  std::string& out = output_.text();
  append(out, R"({"format":1,"system":")", program.system, R"(","seed":)");
  const auto seedSlot = static_cast<Slot>(seed);
  run.values().appendJson(out, kUint64, &seedSlot);
  out += R"(,"notSimulated":)";
  appendUnsimulatedJson(out, program, program.listedUnsimulated);
  out += ",\n\"events\":[";
}

void TracePrinter::write(const TraceEvent& event) {
  if (style_.json && !style_.quiet) {
    output_.text() += std::exchange(isFirstEvent_, false) ? "\n" : ",\n";
    appendEventJson(output_.text(), run_.program(), run_.values(), event);
  } else if (!style_.quiet) {
    appendTraceLine(output_.text(), run_.program(), run_.values(), event);
  }
  output_.written();
  // What is not simulated is on standard error already.
  const auto* note = event.as<trace::Note>();
  const bool isUnseenNote = note != nullptr && style_.quiet && note->unsimulated == kNone;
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
  if (!style_.json) {
    for (const NamedProbe& value : watched) {
      append(out, value.name, " = ");
      run_.appendJson(out, value.probe);
      out += '\n';
    }
    return output_.flush();
  }

  append(out, "],\n\"end\":", run_.now(), ",\n\"final\":{");
  std::set<std::string, std::less<>> unwritten;
  for (const NamedProbe& value : watched) unwritten.insert(value.name);
  std::string_view separator = "\n";
  const auto writeValue = [&](const NamedProbe& value) {
    out += std::exchange(separator, ",\n");
    appendJsonString(out, value.name);
    out += ':';
    run_.appendJson(out, value.probe);
    output_.written();
    unwritten.erase(value.name);
  };
  for (Index part = 0; part < run_.program().parts.size(); ++part) {
    for (const NamedProbe& value : finalProbes(run_.program(), part)) writeValue(value);
  }
  for (const NamedProbe& value : watched) {
    if (unwritten.contains(value.name)) writeValue(value);
  }
  out += "}}\n";
  output_.flush();
}

}  // namespace arche
