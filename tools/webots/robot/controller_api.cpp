// Finds Webots by WEBOTS_HOME or in its usual folders, and loads its library. Each failure says what to install or set.
#include "tools/webots/robot/controller_api.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "engine/base/text.h"

namespace arche::webots {
namespace {

#ifdef __APPLE__
constexpr std::string_view kLibrary = "Contents/lib/controller/libController.dylib";
const std::vector<std::string> kUsualHomes{"/Applications/Webots.app"};
#else
constexpr std::string_view kLibrary = "lib/controller/libController.so";
const std::vector<std::string> kUsualHomes{"/usr/local/webots", "/snap/webots/current/usr/share/webots"};
#endif

bool holdsLibrary(const std::string& home) { return access(concat(home, '/', kLibrary).c_str(), F_OK) == 0; }

std::string findHome() {
  constexpr std::string_view kCure = "install Webots R2025a, and set WEBOTS_HOME to its folder";
  if (const char* home = std::getenv("WEBOTS_HOME"); home != nullptr && *home != '\0') {
    if (holdsLibrary(home)) return home;
    throw WorldError(
        concat("cannot find libController: WEBOTS_HOME is ", home, ", which has no ", kLibrary, "; ", kCure));
  }
  for (const std::string& home : kUsualHomes) {
    if (!holdsLibrary(home)) continue;
    // The library finds its own plug-ins by it.
    setenv("WEBOTS_HOME", home.c_str(), 1);
    return home;
  }
  throw WorldError(concat("cannot find libController: WEBOTS_HOME is not set, and there is no Webots in ",
                          listed(kUsualHomes), "; ", kCure));
}

}  // namespace

void* findSymbol(void* library, const char* name) { return dlsym(library, name); }

void failForSymbol(const char* name) {
  throw WorldError(concat("libController has no ", name, "; set WEBOTS_HOME to the folder of Webots R2025a"));
}

// It is never unloaded, as it leaves handlers behind for the process's exit.
ControllerApi ControllerApi::load() {
  void* library = dlopen(concat(findHome(), '/', kLibrary).c_str(), RTLD_NOW);
  if (library != nullptr) return {library};
  throw WorldError(concat("cannot load libController: ", dlerror(), "; set WEBOTS_HOME to a Webots for this machine"));
}

}  // namespace arche::webots
