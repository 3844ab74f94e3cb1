// The text rounds to five digits, which is more than a few seeds can tell.
#include "tools/archec/sweeping/sweep_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "engine/replay/series_table.h"
#include "engine/run/platform/summary.h"

namespace arche {
namespace {

std::string rounded(double value, bool isDuration) {
  if (!std::isfinite(value)) return concat(value);
  if (!isDuration) return fmt::format("{:.5g}", value);
  for (const std::string_view unit : {"s", "ms", "us"}) {
    const double count = value / static_cast<double>(*durationUnit(unit));
    if (std::fabs(count) >= 1) return fmt::format("{:.5g}{}", count, unit);
  }
  return fmt::format("{:.5g}ns", value);
}

// Calls `visit` with each point, the name of each of its cases, and that case's cell.
template <typename Visit>
void forEachRow(const Sweep& sweep, Visit visit) {
  for (const Sweep::Point& point : sweep.finished()) {
    for (std::size_t i = 0; i < point.cells.size(); ++i) visit(point, sweep.request().cases[i]->id(), point.cells[i]);
  }
}

}  // namespace

std::string sweepText(const Sweep& sweep) {
  const SeedRange seeds = sweep.request().seeds;
  bool showsPasses = sweep.hasCases();
  forEachRow(sweep, [&](const auto& /*point*/, const auto& /*name*/, const Sweep::Cell& cell) {
    showsPasses = showsPasses || cell.passes < cell.runs;
  });

  SummaryTable table(1);
  for (const SweepAxis& axis : sweep.request().axes) table[0].push_back(axis.name);
  if (sweep.hasCases()) table[0].emplace_back("case");
  if (showsPasses) table[0].emplace_back(sweep.hasCases() ? "passed" : "without error");
  for (const Sweep::Watched& value : sweep.watched()) {
    table[0].push_back(value.name);
    if (seeds.count() > 1) table[0].emplace_back("95% interval");
  }
  forEachRow(sweep, [&](const Sweep::Point& point, const std::string& name, const Sweep::Cell& cell) {
    std::vector<std::string>& row = table.emplace_back();
    for (const std::string& text : point.texts) appendPrintable(row.emplace_back(), text);
    if (sweep.hasCases()) row.push_back(name);
    if (showsPasses) row.push_back(concat(cell.passes == cell.runs ? "✓ " : "✗ ", cell.passes, " of ", cell.runs));
    for (std::size_t i = 0; i < cell.estimates.size(); ++i) {
      const Estimate::Summary summary = cell.estimates[i].summary();
      const auto shown = [&](double figure) { return rounded(figure, sweep.watched()[i].isDuration); };
      row.push_back(summary.mean ? shown(*summary.mean) : "-");
      if (seeds.count() == 1) continue;
      row.push_back(summary.low && summary.high ? concat(shown(*summary.low), " to ", shown(*summary.high)) : "-");
    }
  });
  const std::string under = seeds.count() > 1 ? concat("the seeds ", seeds.first, "..", seeds.last)
                                              : concat("the seed ", seeds.first, "; add --seeds 1..10 for intervals");
  return concat("Sweep of ", counted(std::ssize(sweep.finished()), "point"), ", under ", under, '\n',
                alignedText(table));
}

std::string sweepCsv(const Sweep& sweep) {
  std::string out;
  for (const SweepAxis& axis : sweep.request().axes) {
    appendCsvCell(out, axis.name);
    out += ',';
  }
  out += sweep.hasCases() ? "case,runs,failed" : "runs,failed";
  for (const Sweep::Watched& value : sweep.watched()) {
    for (const std::string_view figure : {"mean", "low", "high", "min", "max"}) {
      out += ',';
      appendCsvCell(out, concat(value.name, ' ', figure));
    }
  }
  out += '\n';
  forEachRow(sweep, [&](const Sweep::Point& point, const std::string& name, const Sweep::Cell& cell) {
    for (std::size_t i = 0; i < point.json.size(); ++i) {
      const bool isNumber = point.json[i].find_first_of("-0123456789") == 0;
      isNumber ? append(out, point.json[i]) : appendCsvCell(out, point.texts[i]);
      out += ',';
    }
    if (sweep.hasCases()) appendCsvCell(out, name);
    append(out, sweep.hasCases() ? "," : "", cell.runs, ',', cell.runs - cell.passes);
    for (const Estimate& estimate : cell.estimates) {
      const Estimate::Summary summary = estimate.summary();
      for (const std::optional<double> figure : {summary.mean, summary.low, summary.high, summary.min, summary.max})
        append(out, ',', figure ? concat(*figure) : "");
    }
    out += '\n';
  });
  return out;
}

}  // namespace arche
