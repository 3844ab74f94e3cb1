// Zip archives in memory, through libarchive. Only the native programs have this.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/base/thread_locale.h"

struct archive;

namespace arche {

// Each call throws a Refusal for a damaged archive.
class ZipReader {
 public:
  enum class Kind : std::uint8_t { File, Folder, Link };

  // The bytes must outlive it.
  explicit ZipReader(std::string_view bytes);

  // Goes to the next entry. False after the last.
  bool next();
  // As it is stored, so it may lead anywhere.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Kind kind() const { return kind_; }
  // What the archive claims. `read` gives no more than that.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  void read(const std::function<void(std::string_view)>& takeBlock);

 private:
  // libarchive gives names in the locale's encoding.
  ThreadLocale locale_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::string name_;
  Kind kind_ = Kind::File;
  std::uint64_t size_ = 0;
};

struct ZipEntry {
  std::string name;
  std::string_view content;
};

// It holds no time of day, so the same entries give the same bytes.
std::string writeZip(std::span<const ZipEntry> entries);

}  // namespace arche
