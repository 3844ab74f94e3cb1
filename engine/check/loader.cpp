// Follows imports breadth first, so that files are numbered alike on every run.
#include "engine/check/loader.h"

#include <algorithm>
#include <set>

#include "engine/base/encoding.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/std/library.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

class Loader {
 public:
  Loader(const FileReader& read, Sources& sources, std::deque<FileTree>& files, Diagnostics& diagnostics)
      : read_(read), sources_(sources), files_(files), diagnostics_(diagnostics) {}

  void load(const std::string& path) {
    try {
      addFile(path, read_(path));
    } catch (const Refusal& refusal) {
      sources_.add(path, "");
      throw SourceError({}, refusal.what());
    }
    // The list grows as it is walked. A file is read once, so imports may form a cycle.
    for (std::size_t next = 0; next < files_.size(); ++next) {  // NOLINT(modernize-loop-convert)
      for (const ImportDecl& import : files_[next].imports) {
        if (!diagnostics_.attempt([&] { import.isStandard ? importLibrary(import.path) : importFile(import.path); }))
          files_[next].damage.lacksText = true;
      }
    }
  }

 private:
  void importLibrary(const Name& library) {
    const std::optional<std::string_view> text = standardLibrary(library.text);
    if (!text) {
      const std::vector<std::string_view> views = standardLibraryNames();
      const std::vector<std::string> names(views.begin(), views.end());
      throw SourceError(library.span,
                        withCure(concat("there is no library std.", library.text), suggestion(library.text, names)));
    }
    if (libraries_.insert(library.text).second) parse(concat("std.", library.text), *text, library.text);
  }

  void importFile(const Name& written) {
    if (files_.size() >= limits::kFiles) {
      diagnostics_.fatal(written.span, concat("a model may have ", limits::kFiles, " files at most"));
    }
    const std::string path = pathBeside(sources_.name(written.span.file), written.text);
    try {
      addFile(path, read_(path));
    } catch (const Refusal& refusal) {
      throw SourceError(written.span, concat("cannot import ", path, ": ", refusal.what()));
    }
  }

  void addFile(const std::string& path, const SourceFile& file) {
    if (file.bytes.size() > limits::kFileBytes) {
      throw Refusal(concat("the file is larger than ", limits::kFileBytes >> 20U, " MB; split it, or use part arrays"));
    }
    if (identities_.insert(file.identity).second) parse(path, file.bytes);
  }

  void parse(const std::string& path, std::string_view bytes, const std::string& library = "") {
    DecodedText decoded = decodeText(bytes);
    const Index file = sources_.add(decodeText(path).text, std::move(decoded.text));
    FileTree& tree = files_.emplace_back(FileTree{.file = file, .library = library});
    if (decoded.firstFault) {
      const auto at = static_cast<Index>(*decoded.firstFault);
      diagnostics_.fatal({file, at, at}, "this is not UTF-8 text; save the file as UTF-8");
    }
    parseFile(sources_, diagnostics_, tree);
  }

  const FileReader& read_;
  Sources& sources_;
  std::deque<FileTree>& files_;
  Diagnostics& diagnostics_;
  std::set<std::string> identities_;
  std::set<std::string> libraries_;
};

}  // namespace

void loadFiles(const std::string& path, const FileReader& read, Sources& sources, std::deque<FileTree>& files,
               Diagnostics& diagnostics) {
  const bool isWhole = diagnostics.attemptWhole([&] { Loader(read, sources, files, diagnostics).load(path); });
  if (!isWhole && !files.empty()) files.back().damage.lacksText = true;
}

std::string pathBeside(std::string_view base, std::string_view relative) {
  std::string path(relative);
  std::ranges::replace(path, '\\', '/');
  while (path.starts_with("./")) path.erase(0, 2);
  if (path.starts_with('/')) return path;
  return concat(base.substr(0, base.rfind('/') + 1), path);
}

}  // namespace arche
