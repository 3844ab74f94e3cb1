// It only scans for names and does not parse, so a file that is broken or of a newer version still gives what it can,
// and MuJoCo is left to say what is wrong with it.
#include "tools/host/mjcf.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace arche {
namespace {

constexpr std::size_t kMostFiles = 5000;

struct XmlAttribute {
  std::string_view element;
  std::string_view name;
  std::string value;
  Index line = 1;
  std::size_t column = 1;
};

std::string withoutEntities(std::string_view text) {
  constexpr std::pair<std::string_view, char> kEntities[] = {
      {"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}};
  std::string plain;
  while (!text.empty()) {
    const auto* entity = std::ranges::find_if(kEntities, [&](const auto& one) { return text.starts_with(one.first); });
    const bool isPlain = entity == std::end(kEntities);
    plain += isPlain ? text[0] : entity->second;
    text.remove_prefix(isPlain ? 1 : entity->first.size());
  }
  return plain;
}

// Those that name a file or bear on where it is, outside comments.
std::vector<XmlAttribute> attributesOfFiles(std::string_view xml) {
  constexpr std::size_t kEnd = std::string_view::npos;
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";
  std::vector<XmlAttribute> attributes;
  std::string_view element;
  Index line = 1;
  std::size_t lineStart = 0;
  for (std::size_t at = 0, counted = 0; (at = xml.find_first_of("<\"'", at)) != kEnd;) {
    if (xml[at] == '<') {
      element = xml.substr(at + 1, xml.find_first_not_of(kLetters, at + 1) - at - 1);
      at = xml.substr(at).starts_with("<!--") ? xml.find("-->", at) : at + 1;
      continue;
    }
    const std::size_t closing = xml.find(xml[at], at + 1);
    if (closing == kEnd) break;
    std::string_view name = xml.substr(0, xml.substr(0, at).find_last_not_of("= \t\r\n") + 1);
    name.remove_prefix(name.find_last_not_of(kLetters) + 1);
    for (; counted < at; ++counted) {
      if (xml[counted] != '\n') continue;
      ++line;
      lineStart = counted + 1;
    }
    if (closing > at + 1 && (name.starts_with("file") || element == "compiler"))
      attributes.push_back(
          {element, name, withoutEntities(xml.substr(at + 1, closing - at - 1)), line, at - lineStart + 1});
    at = closing + 1;
  }
  return attributes;
}

class MjcfReader {
 public:
  explicit MjcfReader(const FileReader& read) : read_(read) {}

  std::vector<MjcfFile> readAll(const std::string& main) {
    if (const MjcfFile* first = addFirstOf({main}, "")) models_.push_back(first);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t next = 0; next < models_.size(); ++next) readModel(*models_[next]);
    return {std::make_move_iterator(files_.begin()), std::make_move_iterator(files_.end())};
  }

 private:
  struct Asset {
    std::string namer;
    std::string name;
    std::string at;
    bool isTexture = false;
  };

  // MuJoCo looks for a file from the main one's folder, or a folder that `compiler` names, or else beside the file that
  // names it. Included files are read first, since any of them may name such a folder.
  void readModel(const MjcfFile& main) {
    std::string meshFolder;
    std::string textureFolder;
    std::string assetFolder;
    bool stripsPaths = false;
    std::vector<Asset> assets;
    std::vector<const MjcfFile*> open{&main};
    for (std::size_t next = 0; next < open.size(); ++next) {
      const MjcfFile& file = *open[next];
      for (const auto& [element, name, value, line, column] : attributesOfFiles(file.bytes)) {
        if (name == "meshdir") meshFolder = value + '/';
        if (name == "texturedir") textureFolder = value + '/';
        if (name == "assetdir") assetFolder = value + '/';
        if (name == "strippath") stripsPaths = value == "true";
        if (!name.starts_with("file")) continue;
        const std::string at = concat(file.path, ':', line, ':', column);
        if (element != "include" && element != "model") {
          assets.push_back({file.path, value, at, element == "texture"});
        } else if (const MjcfFile* added =
                       addFirstOf({pathBeside(main.path, value), pathBeside(file.path, value)}, at)) {
          (element == "include" ? open : models_).push_back(added);
        }
      }
    }
    for (const auto& [namer, written, at, isTexture] : assets) {
      const std::string& own = isTexture ? textureFolder : meshFolder;
      const std::string name = stripsPaths ? written.substr(written.find_last_of("/\\") + 1) : written;
      const std::string inFolder = name.starts_with('/') ? name : (own.empty() ? assetFolder : own) + name;
      addFirstOf({pathBeside(main.path, inFolder), pathBeside(namer, name), pathBeside(main.path, name)}, at);
    }
  }

  // Null when it is listed already. If none can be read, the first is listed with its fault.
  const MjcfFile* addFirstOf(const std::vector<std::string>& places, const std::string& namedAt) {
    if (files_.size() > kMostFiles) return nullptr;
    MjcfFile failed;
    for (std::string place : places) {
      std::ranges::replace(place, '\\', '/');
      const std::string path = std::filesystem::path(place).lexically_normal().string();
      if (paths_.contains(path)) return nullptr;
      try {
        std::string bytes = read_(path).bytes;
        if (files_.size() == kMostFiles) throw Refusal(concat("an MJCF may have ", kMostFiles, " files at most"));
        if (bytes.size() > room_)
          throw Refusal(concat("a page holds ", limits::kFileBytes >> 20U, " MB of such files at most"));
        room_ -= bytes.size();
        paths_.insert(path);
        return &files_.emplace_back(MjcfFile{path, std::move(bytes), "", namedAt});
      } catch (const Refusal& refusal) {
        if (failed.path.empty()) failed = {path, "", refusal.what(), namedAt};
      }
    }
    paths_.insert(failed.path);
    files_.push_back(std::move(failed));
    return nullptr;
  }

  const FileReader& read_;
  std::deque<MjcfFile> files_;
  std::vector<const MjcfFile*> models_;  // the main one, and those that it attaches
  std::set<std::string> paths_;
  std::size_t room_ = limits::kFileBytes;
};

}  // namespace

std::vector<MjcfFile> readMjcf(const std::string& main, const FileReader& read) {
  return MjcfReader(read).readAll(main);
}

}  // namespace arche
