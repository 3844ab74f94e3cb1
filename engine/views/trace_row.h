// One event as a row of the trace panel. web/src/view/frame.ts declares the shape of this JSON.
#pragma once

#include <string>

#include "engine/replay/cursor.h"

namespace arche {

// Replaces `text` with the row's whole text.
void printRow(std::string& text, const Program& program, const ValuePrinter& printer, const TraceEvent& event);

std::string describeRow(const Program& program, const ValuePrinter& printer, const TraceEvent& event,
                        EventNumber number);

}  // namespace arche
