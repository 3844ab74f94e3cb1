// Series as a CSV file. The text of the rows comes from engine/replay, so that the page saves the same bytes.
#include "tools/archec/series.h"

namespace arche {
namespace {

class CsvWriter : public SeriesWriter {
 public:
  CsvWriter(const std::string& path, const Program& program, const std::vector<Column>& columns)
      : SeriesWriter(path), program_(program) {
    appendCsvHeader(row_, columns);
    file().write(row_);
  }

  void writeRow(Time time, const std::vector<Column>& columns) override {
    row_.clear();
    appendCsvRow(row_, program_, time, columns);
    file().write(row_);
  }

 private:
  const Program& program_;
  std::string row_;
};

}  // namespace

std::unique_ptr<SeriesWriter> openCsv(const std::string& path, const Program& program,
                                      const std::vector<Column>& columns) {
  return std::make_unique<CsvWriter>(path, program, columns);
}

}  // namespace arche
