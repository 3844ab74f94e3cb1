// Follows imports breadth first, so that files are numbered alike on every run.
#include "engine/check/loader.h"

#include <algorithm>
#include <map>
#include <set>

#include "engine/base/encoding.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/check/fmu_component.h"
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
      for (ImportDecl& import : files_[next].imports) {
        if (!diagnostics_.attempt([&] { import.isStandard ? importLibrary(import.path) : importFile(import); }))
          files_[next].damage.lacksText = true;
      }
      for (TableDecl& table : files_[next].tables) diagnostics_.attempt([&] { readFileOf(table); });
    }
    declareFmus();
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

  std::string pathOfNextFile(const Name& written) {
    if (files_.size() >= limits::kFiles) {
      diagnostics_.fatal(written.span, concat("a model may have ", limits::kFiles, " files at most"));
    }
    return pathBeside(sources_.name(written.span.file), written.text);
  }

  void importFile(ImportDecl& import) {
    const Name& written = import.path;
    const std::string path = pathOfNextFile(written);
    try {
      import.file = addFile(path, read_(path));
    } catch (const Refusal& refusal) {
      throw SourceError(written.span, concat("cannot import ", path, ": ", refusal.what()));
    }
  }

  void readFileOf(TableDecl& table) {
    if (const Name* written = fileIn(table.properties))
      readNamed(*written, [&](const std::string& path) { table.file = addData(path, read_(path)); });
  }

  static const Name* fileIn(const Properties& properties) {
    const auto named = std::ranges::find(properties, "file", [](const Property& next) { return next.name.text; });
    return named == properties.end() || named->value.kind != ExprKind::String ? nullptr : &named->value.name;
  }

  void readNamed(const Name& written, const std::function<void(const std::string&)>& readPath) {
    const std::string path = pathOfNextFile(written);
    try {
      readPath(path);
    } catch (const Refusal& refusal) {
      throw SourceError(written.span, concat("cannot read ", path, ": ", refusal.what()));
    }
  }

  // A block that declares nothing keeps the reason, which is an error only once something needs the block.
  void declareFmus() {
    std::set<std::string> components;
    for (const FileTree& file : files_) {
      for (const ComponentDecl& component : file.components) {
        if (file.library.empty() && component.kind != ComponentKind::System) components.insert(component.name.text);
      }
    }
    // Each FMU adds a file to the list.
    for (std::size_t next = 0; next < files_.size(); ++next) {  // NOLINT(modernize-loop-convert)
      std::set<std::string> ownFmus;
      for (PlatformDecl& block : files_[next].blocks) {
        if (block.kind != PlatformDecl::Kind::Fmu || !block.diagnostics.isEmpty()) continue;
        try {
          if (components.contains(block.name.text) || !ownFmus.insert(block.name.text).second)
            throw SourceError(block.name.span,
                              concat("there is already a component `", block.name.text, "`; rename one"));
          declareFmu(block, files_[next]);
        } catch (const SourceError& error) {
          block.diagnostics.add(error);
        }
      }
    }
  }

  void declareFmu(PlatformDecl& block, FileTree& owner) {
    const Name* written = fileIn(block.properties);
    const std::string& name = block.name.text;
    if (written == nullptr || block.index || name.empty() || nameLength(name) != name.size()) {
      throw SourceError(block.keyword,
                        R"(this needs a component's name and a file, as in `fmu Motor { file: "motor.fmu" }`)");
    }
    readNamed(*written, [&](const std::string& path) {
      std::string archive = read_(path).bytes;
      FmuDescription description = describeFmu(readDescriptionXml(archive));
      block.fmu = std::make_shared<const LoadedFmu>(LoadedFmu{path, std::move(archive), std::move(description)});
    });

    FileTree parsed{.file = sources_.add(decodeText(block.fmu->path).text, componentText(block.fmu->description),
                                         Sources::Origin::Fmu)};
    files_.push_back({.file = parsed.file, .isData = true, .fmuBlock = &block});
    parseFile(sources_, diagnostics_, parsed);
    // The block is the declaration that users see.
    ComponentDecl& component = owner.components.emplace_back(std::move(parsed.components.at(0)));
    component.name = block.name;
    component.span = block.keyword.through(block.name.span);
    if (!block.title.empty()) component.title = block.title;
    component.fmuBlock = &block;
  }

  // It is a source like the others, so that a fault in it is shown with its line.
  Index addData(const std::string& path, const SourceFile& file) {
    if (const auto known = dataFiles_.find(file.identity); known != dataFiles_.end()) return known->second;
    if (file.bytes.size() > limits::kFileBytes)
      throw Refusal(concat("the file is larger than ", limits::kFileBytes >> 20U, " MB; keep fewer rows or columns"));
    const bool isUtf16 = file.bytes.starts_with("\xFF\xFE") || file.bytes.starts_with("\xFE\xFF");
    DecodedText decoded = decodeText(file.bytes);
    // Bytes that are not UTF-8 may stay, since numbers are the same in Windows-1252.
    if (isUtf16 ? decoded.firstFault.has_value() : file.bytes.find('\0') != std::string::npos)
      throw Refusal("it is not text, or it is damaged; save it from a spreadsheet as CSV in UTF-8");
    const Index added = sources_.add(decodeText(path).text, std::move(decoded.text));
    files_.push_back({.file = added, .isData = true});
    dataFiles_.emplace(file.identity, added);
    return added;
  }

  Index addFile(const std::string& path, const SourceFile& file) {
    if (file.bytes.size() > limits::kFileBytes) {
      throw Refusal(concat("the file is larger than ", limits::kFileBytes >> 20U, " MB; split it, or use part arrays"));
    }
    const auto [known, isNew] = identities_.try_emplace(file.identity, sizeOf(files_));
    if (isNew) parse(path, file.bytes);
    return known->second;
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
  std::map<std::string, Index> identities_;
  std::set<std::string> libraries_;
  std::map<std::string, Index> dataFiles_;  // by identity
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
