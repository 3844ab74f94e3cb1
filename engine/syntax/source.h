// The text of a model's files, and places in it.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "engine/program/program.h"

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
  // `text` is UTF-8 with `\n` line ends.
  Index add(std::string name, std::string text);

  [[nodiscard]] Index count() const { return sizeOf(files_); }
  [[nodiscard]] const std::string& name(Index file) const { return files_[file].name; }
  [[nodiscard]] std::string_view text(Index file) const { return files_[file].text; }
  [[nodiscard]] std::string_view text(const Span& span) const {
    return text(span.file).substr(span.begin, span.end - span.begin);
  }
  [[nodiscard]] Span whole(Index file) const { return {file, 0, sizeOf(files_[file].text)}; }

  // Lines and columns count from 1; columns count characters.
  [[nodiscard]] Place place(Index file, Index offset) const;
  [[nodiscard]] Span spanAt(const Place& place) const;
  [[nodiscard]] std::string_view line(Index file, Index number) const;

 private:
  struct File {
    std::string name;
    std::string text;
    std::vector<Index> lineStarts;
    // The characters before each block of bytes, so that a column on a very long line is quick to find.
    std::vector<Index> charactersBeforeBlock;
  };

  // A deque, so that views of a file's text outlive later additions.
  std::deque<File> files_;
};

}  // namespace arche
