// player/src/sweep/data.ts has the types of what is written here.
#include "tools/archec/sweeping/sweep_page.h"

#include "engine/program/stored_form.h"
#include "tools/archec/input_flags.h"
#include "tools/host/page/page.h"
#include "tools/host/page_contents.h"

namespace arche {
namespace {

PageContents contentsAt(const Sweep& sweep, std::size_t point, const LoadedModel& loaded, const SimOptions& options) {
  const Selection selection = sweep.selectionAt(point);
  BuiltSystem built = buildWholeModel(loaded.model, selection, options.plantIs());
  if (sweep.hasCases()) {
    built.cases.clear();
    for (const CheckedCase* each : sweep.request().cases) built.cases.push_back(*each);
  }
  PageContents page = pageContents(loaded.model, selection, std::move(built), options.length);
  const SavedInputs given = gatherInputs(*page.program, options);
  RunSpec& spec = page.setup.spec;
  spec = {.seed = sweep.request().seeds.first,
          .end = spec.end,
          .inputs = given.inputs,
          .chance = given.chance,
          .mujoco = spec.mujoco};
  page.setup.caseInputs = writeSavedInputs(*page.program, given);
  for (const Sweep::Watched& value : sweep.watched()) page.setup.plots.push_back(value.name);
  return page;
}

}  // namespace

SweepPage::SweepPage(const Sweep& sweep, const LoadedModel& loaded, const SimOptions& options)
    : sweep_(sweep),
      title_(loaded.program.title.empty() ? loaded.program.system : loaded.program.title),
      file_(options.html) {
  constexpr std::size_t kMostMegabytes = 100;
  const SweepRequest& request = sweep.request();
  json_.beginObject();
  json_.key("seeds").array(std::vector{concat(request.seeds.first), concat(request.seeds.last)});
  json_.key("axes").array(request.axes, [&](const SweepAxis& axis) {
    json_.beginObject();
    json_.key("name").value(axis.name);
    json_.key("texts").array(axis.values);
    json_.endObject();
  });
  json_.key("watched").array(sweep.watched(), [&](const Sweep::Watched& value) {
    json_.beginObject();
    json_.key("name").value(value.name);
    json_.key("isDuration").value(value.isDuration);
    json_.endObject();
  });
  PageContents page = contentsAt(sweep, 0, loaded, options);
  page.setup.world = options.world;
  json_.key("page").value(renderPage(*page.program, page.setup));
  json_.key("runs").beginArray();
  for (std::size_t point = 0; point < sweep.pointCount(); ++point) {
    if (point > 0) page = contentsAt(sweep, point, loaded, options);
    const std::size_t before = json_.size();
    json_.array(std::vector{writeProgramText(*page.program), writeSetup(*page.program, page.setup)});
    if (json_.size() + (json_.size() - before) * (sweep.pointCount() - point - 1) > kMostMegabytes << 20U)
      throw Refusal(concat("--html: a page that opens each of these points would pass ", kMostMegabytes,
                           " MB; take fewer, or use --csv"));
  }
  json_.endArray();
}

void SweepPage::commit() {
  sweep_.write(json_.key("result"));
  json_.endObject();
  file_.write(renderSweepPage(title_, json_.take()));
  file_.commit();
}

}  // namespace arche
