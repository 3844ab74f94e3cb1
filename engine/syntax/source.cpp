// Indexes each file's lines and characters once, so that a place is found without reading the file from its start.
#include "engine/syntax/source.h"

#include <algorithm>

#include "engine/base/encoding.h"

namespace arche {
namespace {
constexpr std::size_t kBlockBytes = 256;
}

Index Sources::add(std::string name, std::string text, Origin origin) {
  File file{std::move(name), std::move(text), origin, {0}, {0}};
  const std::string_view bytes = file.text;
  for (std::size_t at = bytes.find('\n'); at != std::string_view::npos; at = bytes.find('\n', at + 1)) {
    file.lineStarts.push_back(static_cast<Index>(at + 1));
  }
  for (std::size_t at = 0; at < bytes.size(); at += kBlockBytes) {
    const auto inBlock = static_cast<Index>(countCharacters(bytes.substr(at, kBlockBytes)));
    file.charactersBeforeBlock.push_back(file.charactersBeforeBlock.back() + inBlock);
  }
  files_.push_back(std::make_shared<const File>(std::move(file)));
  return count() - 1;
}

Place Sources::place(Index file, Index offset) const {
  const File& source = *files_[file];
  const auto charactersBefore = [&](std::size_t at) {
    const std::size_t block = at / kBlockBytes;
    const std::string_view rest = text(file).substr(block * kBlockBytes, at % kBlockBytes);
    return source.charactersBeforeBlock[block] + static_cast<Index>(countCharacters(rest));
  };
  const auto line = static_cast<Index>(std::ranges::upper_bound(source.lineStarts, offset) - source.lineStarts.begin());
  return {file, line, charactersBefore(offset) - charactersBefore(source.lineStarts[line - 1]) + 1};
}

Span Sources::spanAt(const Place& place) const {
  std::string_view rest = text(place.file).substr(files_[place.file]->lineStarts[place.line - 1]);
  for (Index column = 1; column < place.column; ++column) takeCharacter(rest);
  const Index offset = sizeOf(text(place.file)) - sizeOf(rest);
  return {place.file, offset, offset};
}

std::string_view Sources::line(Index file, Index number) const {
  const std::string_view rest = text(file).substr(files_[file]->lineStarts[number - 1]);
  return rest.substr(0, rest.find('\n'));
}

}  // namespace arche
