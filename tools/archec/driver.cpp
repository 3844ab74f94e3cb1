#include "tools/archec/driver.h"

#include <algorithm>

#include "engine/program/text.h"

namespace arche {

bool Driver::runTo(Time time) {
  const auto inputTime = [this] { return nextInput_ < inputs_.size() ? inputs_[nextInput_].time : kNever; };
  for (;;) {
    const Time sampleTime = series_.nextTime(run_, inputTime());
    const Time next = std::min({time, inputTime(), sampleTime});
    if (!advance(next)) return false;
    while (inputTime() == next) {
      run_.apply(inputs_[nextInput_++], &printer_);
      if (!advance(next)) return false;
    }
    // The caller may have more for this instant, so its sample waits for the next call.
    if (next == time) return true;
    if (next == sampleTime) series_.sample(run_, false);
  }
}

bool Driver::advance(Time time) {
  // A few milliseconds' worth.
  constexpr std::int64_t kSlice = 100'000;
  while (!wasInterrupted()) {
    const Progress progress = run_.advance(time, &printer_, kSlice);
    if (run_.workDone() >= sliceEnd_) {
      sliceEnd_ = run_.workDone() + kSlice;
      printer_.flush();
      if (progress_.isDue()) {
        const Time shown =
            run_.now() < kSecond ? run_.now() / kMicrosecond * kMicrosecond : run_.now() / kMillisecond * kMillisecond;
        progress_.show(inSeconds(run_.now()) / inSeconds(std::max<Time>(end_, 1)),
                       concat(timeText(shown), " of ", timeText(end_)));
      }
    }
    if (progress != Progress::Paused) return progress == Progress::Reached;
  }
  return false;
}

int Driver::finish() {
  if (!wasInterrupted()) {
    series_.sample(run_, true);
    series_.commit();
  }
  printer_.finish(series_.recordsFiles() && !printer_.isJson() ? std::span<const NamedProbe>() : series_.watched());
  if (!wasInterrupted()) return run_.errorCount() > 0 ? kExitRunFailed : kExitOk;
  printError(concat("archec: interrupted at ", timeText(run_.now()), '\n'));
  return kExitInterrupted;
}

}  // namespace arche
