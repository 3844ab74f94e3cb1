// The text of a model's files, and places in it. Trees and diagnostics hold only byte offsets, which are cheap; lines
// and columns are worked out for the few that are shown.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/model_terms.h"

namespace arche {

// Bytes of a file's decoded text. With no file, it stands for the model as a whole.
struct Span {
  Index file = kNone;
  Index begin = 0;
  Index end = 0;

  [[nodiscard]] Span through(const Span& last) const { return {file, begin, last.end}; }
};

class Sources {
 public:
  // An FMU's text is the component that stands for it, which no user has written.
  enum class Origin : bool { Written, Fmu };

  // `text` is UTF-8 with `\n` line ends.
  Index add(std::string name, std::string text, Origin origin = Origin::Written);

  [[nodiscard]] Index count() const { return sizeOf(files_); }
  [[nodiscard]] const std::string& name(Index file) const { return files_[file]->name; }
  [[nodiscard]] bool isFmu(Index file) const { return file < count() && files_[file]->origin == Origin::Fmu; }
  [[nodiscard]] std::string_view text(Index file) const { return files_[file]->text; }
  [[nodiscard]] std::string_view text(const Span& span) const {
    return text(span.file).substr(span.begin, span.end - span.begin);
  }
  [[nodiscard]] Span whole(Index file) const { return {file, 0, sizeOf(files_[file]->text)}; }

  [[nodiscard]] Place place(Index file, Index offset) const;
  [[nodiscard]] Span spanAt(const Place& place) const;
  [[nodiscard]] std::string_view line(Index file, Index number) const;

 private:
  struct File {
    std::string name;
    std::string text;
    Origin origin;
    std::vector<Index> lineStarts;
    // The characters before each block of bytes, so that a column on a very long line is quick to find.
    std::vector<Index> charactersBeforeBlock;
  };

  // Shared, so that a copy is cheap, and a view of a file's text outlives later additions.
  std::vector<std::shared_ptr<const File>> files_;
};

}  // namespace arche
