// Records watched values to CSV and VCD files while a run goes. Looking at a run changes nothing in it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/replay/series_table.h"
#include "tools/archec/options.h"
#include "tools/host/files.h"

namespace arche {

class SeriesWriter {
 public:
  explicit SeriesWriter(const std::string& path) : file_(path) {}
  SeriesWriter(const SeriesWriter&) = delete;
  SeriesWriter& operator=(const SeriesWriter&) = delete;
  virtual ~SeriesWriter() = default;

  virtual void writeRow(Time time, const std::vector<Column>& columns) = 0;
  OutputFile& file() { return file_; }

 private:
  OutputFile file_;
};

std::unique_ptr<SeriesWriter> openCsv(const std::string& path, const Program& program,
                                      const std::vector<Column>& columns);
std::unique_ptr<SeriesWriter> openVcd(const std::string& path, const Program& program,
                                      const std::vector<Column>& columns);

class SeriesRecorder {
 public:
  // Throws a Refusal for an unknown name or a file that cannot be made.
  SeriesRecorder(const Program& program, const SeriesOptions& options);

  // The values named by --watch.
  [[nodiscard]] const std::vector<NamedProbe>& watched() const { return watched_; }
  // When to call `sample` next, after the inputs of that time; kNever when nothing is recorded.
  [[nodiscard]] Time nextTime(const Run& run, Time nextInput) const;
  void sample(Run& run, bool isLast);
  void commit();

  // Whether a series goes to something other than standard output, and is still taken there.
  [[nodiscard]] bool writesElsewhere() const;
  [[nodiscard]] bool foundOutputClosed() const;

 private:
  void noteIfLarge(const OutputFile& file, Time time);

  std::vector<NamedProbe> watched_;
  std::optional<SeriesTable> table_;
  std::vector<std::unique_ptr<SeriesWriter>> writers_;
  bool notedSize_ = false;
};

}  // namespace arche
