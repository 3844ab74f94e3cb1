#include "tools/host/page/embedded.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "engine/std/library.h"

namespace arche {
namespace {

TEST(Embedded, NoticesNameWhatIsInsideArchecWithItsLicence) {
  const std::string notices(embeddedFile("NOTICES").value_or(""));
  for (const char* text :
       {"\ncli11 ", "\nfmt ", "\nnlohmann_json ", "musl", "\npreact ", "Permission is hereby granted"}) {
    EXPECT_THAT(notices, testing::HasSubstr(text));
  }
}

TEST(Embedded, AnUnknownNameGivesNothing) {
  EXPECT_EQ(embeddedFile("notices"), std::nullopt);
  EXPECT_EQ(standardLibrary("library.h"), std::nullopt);
}

TEST(Embedded, TheStandardLibrariesAreTheFilesOnDisk) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(ARCHE_SOURCE_DIR "/engine/std")) {
    if (entry.path().extension() != ".arche") continue;
    names.push_back(entry.path().stem().string());
    std::ifstream file(entry.path(), std::ios::binary);
    EXPECT_EQ(standardLibrary(names.back()), std::string(std::istreambuf_iterator<char>(file), {}));
  }
  EXPECT_THAT(standardLibraryNames(), testing::UnorderedElementsAreArray(names));
}

}  // namespace
}  // namespace arche
