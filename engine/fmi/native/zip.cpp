#include "engine/fmi/native/zip.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/fmi/archive.h"

namespace arche {
namespace {

std::string_view faultOf(archive* zip) {
  const char* text = archive_error_string(zip);
  return text == nullptr ? "it is cut short" : trimmed(text);
}

}  // namespace

ZipReader::ZipReader(std::string_view bytes) : archive_(archive_read_new(), archive_read_free) {
  // This reader goes by the directory at the archive's end, so it notices one that was cut short.
  archive_read_support_format_zip_seekable(archive_.get());
  if (archive_read_open_memory(archive_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
    throw damagedArchive("it has no directory");
}

bool ZipReader::next() {
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  if (status == ARCHIVE_EOF) return false;
  if (status < ARCHIVE_WARN || archive_entry_pathname(entry) == nullptr) throw damagedArchive(faultOf(archive_.get()));
  name_ = archive_entry_pathname(entry);
  // The standard forbids both of these, but some exporters write them.
  std::ranges::replace(name_, '\\', '/');
  if (name_.starts_with("./")) name_.erase(0, 2);
  const auto type = archive_entry_filetype(entry);
  kind_ = type == AE_IFDIR || name_.ends_with('/') ? Kind::Folder : (type == AE_IFREG ? Kind::File : Kind::Link);
  size_ = static_cast<std::uint64_t>(archive_entry_size(entry));
  return true;
}

void ZipReader::read(const std::function<void(std::string_view)>& takeBlock) {
  std::array<char, 1U << 16U> block{};
  std::uint64_t left = size_;
  while (const la_ssize_t count = archive_read_data(archive_.get(), block.data(), block.size())) {
    if (count < 0) throw damagedArchive(concat(name_, ": ", faultOf(archive_.get())));
    const auto length = static_cast<std::size_t>(count);
    if (length > left) throw damagedArchive(concat(name_, " is longer than it claims"));
    left -= length;
    takeBlock({block.data(), length});
  }
}

std::string writeZip(std::span<const ZipEntry> entries) {
  const ThreadLocale locale;
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_write_new(), archive_write_free);
  const auto require = [&](bool succeeded) {
    if (!succeeded) throw Refusal(concat("cannot make the archive: ", faultOf(zip.get())));
  };
  const auto appendBlock = [](archive* /*zip*/, void* out, const void* block, std::size_t size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(block), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_set_format_zip(zip.get());
  archive_write_set_bytes_per_block(zip.get(), 0);
  require(archive_write_open2(zip.get(), &bytes, nullptr, appendBlock, nullptr, nullptr) == ARCHIVE_OK);
  for (const auto& [name, content] : entries) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), std::ssize(content));
    require(archive_write_header(zip.get(), entry.get()) == ARCHIVE_OK);
    require(archive_write_data(zip.get(), content.data(), content.size()) == std::ssize(content));
  }
  require(archive_write_close(zip.get()) == ARCHIVE_OK);
  return bytes;
}

}  // namespace arche
