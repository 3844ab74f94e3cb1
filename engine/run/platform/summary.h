// The table of measurements that ends `archec run`, and that the page shows.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/run/state.h"

namespace arche {

// Rows of cells. The first row has the headings.
using SummaryTable = std::vector<std::vector<std::string>>;

// A table that is shown has no more, under its headings.
inline constexpr std::size_t kMostSummaryRows = 256;

// One for the threads, the CPUs, the buses, their frames and the memories, as far as there are any.
std::vector<SummaryTable> summarise(const Executable& executable, const RunState& state);
// The headings, and as many rows as a table that is shown may have.
std::span<const std::vector<std::string>> shownRows(const SummaryTable& table);
// In aligned columns. A long table is cut short, and says so.
std::string summaryText(const std::vector<SummaryTable>& tables);
// Every row, with the first column to the left and the rest to the right.
std::string alignedText(std::span<const std::vector<std::string>> rows);

}  // namespace arche
