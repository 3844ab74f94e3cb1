// Trace records as JSON and as text. Every output goes through here, so the terminal, the page and the package agree.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "engine/program/values.h"
#include "engine/run/trace.h"

namespace arche {

// In the order of TraceKind.
constexpr std::array<std::string_view, std::variant_size_v<decltype(TraceEvent::what)>> kTraceKindNames{
    "send",  "state", "ignored", "drop",     "input", "log",     "note",
    "error", "drive", "push",    "deadline", "fault", "deferred"};

// A record as a JSON object or as a line of the text trace. `values` must know the strings of the run that wrote it.
void appendEventJson(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event);
// Without its time or a line end.
void appendEventText(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event);
// With both.
void appendTraceLine(std::string& out, const Program& program, const ValuePrinter& values, const TraceEvent& event);

std::string logText(const Program& program, const ValuePrinter& values, const trace::Log& log);

// The names of `leaves`, joined by ", ".
void appendLeaves(std::string& out, const Machine& machine, std::span<const Slot> leaves);
// That as a JSON string, or null when there are none.
void appendLeavesJson(std::string& out, const Machine& machine, std::span<const Slot> leaves);

}  // namespace arche
