// The files that an FMU needs in order to run here, in a temporary folder that goes when this does.
#pragma once

#include <filesystem>
#include <optional>

#include "engine/check/fmu_component.h"
#include "tools/host/child_process.h"

namespace arche {

class TemporaryFolder {
 public:
  // Throws a std::system_error.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::optional<ChildProcess> sweeper_;
};

class UnpackedFmu {
 public:
  // Throws a Refusal or a std::system_error. An archive that is past a limit, or has no binary for this machine, is
  // refused before anything is written.
  explicit UnpackedFmu(const LoadedFmu& fmu);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_->path(); }

 private:
  std::optional<TemporaryFolder> folder_;
};

}  // namespace arche
