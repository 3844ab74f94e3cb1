// The failing run is made again here, so a batch keeps nothing of its runs but their results.
#include "tools/archec/testing/investigation.h"

#include "engine/base/text.h"
#include "engine/drive/experiments/shrinking.h"
#include "engine/replay/causes/explanation.h"
#include "tools/archec/single_run.h"

namespace arche {
namespace {

void addWhy(TestReport& report, const CaseResult& result, const RunSpec& recording, bool isShrunk) {
  const TestCase& testCase = *result.testCase;
  const std::optional<Question> question = questionOf(result);
  if (!question)
    return printMessage("warning", "--why has nothing to explain; the run did not start, or its plant failed");
  const Explanation why = explain(Cursor(*testCase.program, recording), recording.inputs, *question);
  const Failure failure = result.firstFailure();
  const std::string subject = failure.check != nullptr
                                  ? concat(failure.check->check->place, ": ", shortened(failure.check->check->text))
                                  : shortened(failure.incident->text, 200);
  std::string text = concat("Why ", testCase.id, " failed at ", timeText(question->at.time), ", under the seed ",
                            result.seed, isShrunk ? " and shrunk" : "", "\n  ");
  appendPrintable(text, subject);
  report.addSection("why", concat(text, '\n', why.text()), [&](JsonWriter& json) { why.write(json); });
}

}  // namespace

Investigation::Investigation(const LoadedModel& loaded, const SimOptions& options)
    : loaded_(loaded), options_(options) {
  if (!options.test.shrink.empty()) file_.emplace(options.test.shrink);
  const bool searches = file_ || (options.test.seeds && options.test.seeds->count() > 1);
  if (searches && !options.html.empty() && !options.recordsRun()) page_.emplace(options.html);
}

void Investigation::addTo(TestReport& report, const CaseRunner& runner) {
  if (wasInterrupted() || (!file_ && !options_.test.why && !page_)) return;
  const std::optional<CaseResult>& failed = report.firstFailure();
  if (!failed)
    return printMessage(
        "note", concat("nothing failed, so there is nothing to ", file_ ? "shrink" : (page_ ? "show" : "explain")));
  const std::optional<SavedInputs> shrunk = file_ ? shrinkRun(report, runner, *failed) : std::nullopt;
  if (options_.test.why || page_) replay(report, runner, *failed, shrunk ? &*shrunk : nullptr);
}

void Investigation::replay(TestReport& report, const CaseRunner& runner, const CaseResult& failed,
                           const SavedInputs* shrunk) {
  RunSpec recording;
  std::string page;
  const auto record = [&](Harness& harness) {
    recording = harness.recording();
    if (page_ && !wasInterrupted()) page = recordedPage(loaded_, harness, options_, failed.testCase);
  };
  const CaseResult result = runner.run(*failed.testCase, failed.seed, [] { return !wasInterrupted(); },
                                       {.inputs = shrunk, .keepsRecording = true, .atEnd = record});
  if (options_.test.why && !wasInterrupted()) addWhy(report, result, recording, shrunk != nullptr);
  // A case that cannot start has no page.
  if (!page_ || page.empty() || wasInterrupted()) return;
  page_->write(page);
  page_->commit();
  printMessage("note", concat(options_.html, " shows ", failed.testCase->id, " under the seed ", failed.seed,
                              shrunk != nullptr ? ", shrunk" : ""));
}

std::optional<SavedInputs> Investigation::shrinkRun(TestReport& report, const CaseRunner& runner,
                                                    const CaseResult& failed) {
  Shrunk shrunk;
  try {
    ProgressLine progress;
    shrunk = shrink(runner, failed, [&](const Shrunk& sofar) {
      if (progress.isDue()) {
        progress.show(1 - static_cast<double>(sofar.entriesLeft) / static_cast<double>(sofar.entriesBefore),
                      concat("shrinking: ", sofar.entriesLeft, " of ", sofar.entriesBefore, " left after ",
                             counted(sofar.runs, "run")));
      }
      return !wasInterrupted();
    });
  } catch (const Refusal& refusal) {
    printMessage("error", concat("--shrink: ", refusal.what()));
    return std::nullopt;
  }
  if (wasInterrupted()) return std::nullopt;
  const TestCase& testCase = *failed.testCase;
  file_->write(writeSavedInputs(*testCase.program, shrunk.inputs));
  file_->commit();

  // The file holds all that the flags gave.
  SimOptions replay = options_;
  replay.inputsFile = options_.test.shrink;
  replay.sends = replay.pushes = replay.faults = {};
  const std::string command = reproducingCommand(replay, testCase, failed.seed, report.ambiguous());
  const CaseResult result = runner.run(testCase, failed.seed, [] { return true; }, {.inputs = &shrunk.inputs});
  std::string text = concat("Shrunk ", testCase.id, " under the seed ", failed.seed, ": ", shrunk.entriesLeft, " of ",
                            shrunk.entriesBefore, " inputs, faults, losses and jitters are left, after ",
                            counted(shrunk.runs, "run"), '\n');
  if (!shrunk.isMinimal) text += "    That is the limit on runs, so more of them might go; shrink the file again\n";
  if (shrunk.entriesLeft == 0) text += "    It fails with none of them\n";
  report.addSection("shrunk", text + failureLines(result, command), [&](JsonWriter& json) {
    json.beginObject();
    json.key("file").value(options_.test.shrink);
    json.key("before").value(shrunk.entriesBefore);
    json.key("left").value(shrunk.entriesLeft);
    json.key("runs").value(shrunk.runs);
    json.key("minimal").value(shrunk.isMinimal);
    json.key("reason").value(result.reason());
    json.key("reproduce").value(command);
    json.endObject();
  });
  return shrunk.inputs;
}

}  // namespace arche
