// `archec store site`. It compiles the packages' models, and runs none of them.
#include "tools/store/store.h"

#include <algorithm>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/compile/whole_model.h"
#include "tools/host/console.h"
#include "tools/host/naming.h"
#include "tools/host/page/page.h"
#include "tools/host/world.h"
#include "tools/store/manifest.h"
#include "tools/store/packages_folder.h"
#include "tools/store/pages.h"
#include "tools/store/site_folder.h"
#include "tools/store/summary.h"

namespace arche {
namespace {

// A name becomes part of a file's name and of an address.
void requireUsable(const PackageName& id) {
  const std::string text = id.text();
  const auto isUnfit = [](char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f' || c == '\\'; };
  if (decodeText(text).firstFault || std::ranges::any_of(text, isUnfit)) {
    throw Refusal("a name must be UTF-8 text with no backslash or control character; rename the folder");
  }
  if (concat(id.name, kPageEnding).ends_with(kTryItEnding)) {
    throw Refusal("its page would have the address of a Try it page; take `.sim` off the folder's name");
  }
  constexpr std::size_t kLongestName = 255 - kTryItEnding.size();
  if (id.name.size() > kLongestName) throw Refusal(concat("a name has ", kLongestName, " bytes at most; shorten it"));
}

void printLine(std::string_view lead, std::string_view text) {
  std::string line(lead);
  appendPrintable(line, text);
  printError(line + '\n');
}

class StoreBuilder {
 public:
  explicit StoreBuilder(const StoreOptions& options)
      : options_(options),
        packages_(options.packages),
        site_(options.folder),
        prefix_(options.packages.ends_with('/') ? options.packages : options.packages + '/') {
    if (packages_.root() == site_.root() || isWithin(packages_.root(), site_.root() / "p")) {
      throw Refusal("--out: the site's pages would land among the packages; name another folder");
    }
  }

  // A page links only to packages that are in the site, so every package is checked before the first is written.
  int build() {
    for (const PackageName& id : findPackages()) {
      if (wasInterrupted()) return kExitInterrupted;
      attempt(id.text(), [&] { listings_.push_back(checkPackage(id)); });
    }
    if (listings_.empty() && site_.hasPackages()) {
      throw Refusal(concat("every package is left out, so ", options_.folder, " stays as it was"));
    }
    for (const Listing& listing : listings_) {
      if (wasInterrupted()) return kExitInterrupted;
      naming(listing.id.text(), [&] { addPages(listing); });
    }
    site_.addIndex(renderIndex(listings_));
    const bool hasMujoco = std::ranges::any_of(listings_, &Listing::usesMujoco);
    if (hasMujoco) site_.addMujoco(mujocoScript());
    site_.addPlayground(renderStorePlayground(hasMujoco));
    if (wasInterrupted()) return kExitInterrupted;
    site_.publish();
    report();
    return leftOut_.empty() ? kExitOk : kExitRunFailed;
  }

 private:
  template <typename Work>
  void attempt(const std::string& name, Work work) {
    try {
      work();
    } catch (const Refusal& refusal) {
      printLine("archec: error: ", concat(name, " is left out: ", refusal.what()));
      leftOut_.push_back(name);
    }
  }

  std::vector<PackageName> findPackages() {
    std::vector<PackageName> found;
    for (const std::string& owner : naming(prefix_, [&] { return packages_.foldersIn(".", site_.root()); })) {
      attempt(owner, [&] {
        const std::vector<std::string> names = packages_.foldersIn(owner, site_.root());
        if (packages_.has(owner + "/main.arche")) {
          throw Refusal("its main.arche is one level too high; a package is OWNER/NAME/main.arche");
        }
        for (const std::string& name : names) found.push_back({owner, name});
      });
    }
    if (std::ranges::none_of(found, [&](const PackageName& id) { return packages_.has(id.mainFile()); })) {
      throw Refusal(concat("there is no package in ", options_.packages, "; add one as OWNER/NAME/main.arche"));
    }
    return found;
  }

  [[nodiscard]] Manifest readAbout(const PackageName& id) const {
    const std::string path = id.text() + "/arche.json";
    if (!packages_.has(path)) return {};
    std::vector<std::string> warnings;
    Manifest about = naming(prefix_ + path, [&] { return readManifest(packages_.read(path).bytes, warnings); });
    for (const std::string& warning : warnings) warn(path, warning);
    return about;
  }

  void warn(const std::string& path, const std::string& warning) const {
    printLine("", concat(prefix_, path, ": warning: ", warning));
  }

  // The model knows its files by their paths in the packages folder, but the user needs the way from here.
  void printDiagnostics(const Instance& built) const {
    for (const Diagnostic& diagnostic : built.diagnostics()) {
      std::string text;
      if (diagnostic.span.file == kNone || built.unit().libraryOf(diagnostic.span).empty()) {
        appendPrintable(text, prefix_);
      }
      printError(text + renderDiagnostic(built.sources(), diagnostic, errorsHaveColour()));
    }
  }

  void requireSound(const Instance& built) const {
    printDiagnostics(built);
    if (built.hasErrors()) throw Refusal("it does not compile");
  }

  // Checking has printed the warnings already, so they are printed again only beside an error.
  [[nodiscard]] Program programOf(Instance built) const {
    if (built.hasErrors()) requireSound(built);
    return built.takeProgram().value();
  }

  [[nodiscard]] std::pair<Selection, BuiltSystem> systemToTry(const PackageModel& package,
                                                              const Listing& listing) const {
    // A package that has no platform, or one that `archec run` refuses, is tried as `archec sim` runs it.
    Selection selection{.system = listing.runs, .platform = PlatformIs::On};
    BuiltSystem built = buildWholeModel(package.model(), selection, PlantIs::BuiltIn);
    if (built.instance.hasErrors() || !built.instance.program().platform.exists) {
      selection.platform = PlatformIs::Off;
      built = buildWholeModel(package.model(), selection, PlantIs::BuiltIn);
      requireSound(built.instance);
    }
    return {std::move(selection), std::move(built)};
  }

  [[nodiscard]] Listing checkPackage(const PackageName& id) const {
    requireUsable(id);
    naming(prefix_ + id.mainFile(), [&] { return packages_.read(id.mainFile()); });
    Listing listing{id, readAbout(id)};

    const PackageModel package(packages_, id);
    // A wrong name in a case is that case's verdict, and does not keep a package out.
    requireSound(checkWholeModel(package.model(), CasesAre::OnlyParsed));
    const ComponentDecl* system =
        package.firstSystemToTry() == nullptr ? nullptr : package.systemToTry(programOf(instantiate(package.model())));
    // Without its plant a robot does nothing, so the same one in MuJoCo is tried, if there is one.
    const bool needsWebots = system != nullptr && system->plant && system->plant->isWebots;
    if (needsWebots && package.firstInMujoco() != nullptr) system = package.firstInMujoco();
    if (system != nullptr) {
      listing.runs = system->name.text;
      // A system that cannot be built must keep its package out of the index too.
      listing.needs = needsOf(id, systemToTry(package, listing).second);
      listing.usesMujoco = system->plant && listing.needs.empty();
    }
    summarise(package, listing);
    return listing;
  }

  [[nodiscard]] std::string worldOf(const PackageName& id, const PlantBindings& plant) const {
    return writeWorld(id.mainFile(), plant, readerOfPublished(packages_));
  }

  [[nodiscard]] std::string needsOf(const PackageName& id, const BuiltSystem& built) const {
    if (!built.plant) return "";
    if (built.plant->isWebots) return "its plant needs Webots";
    try {
      static_cast<void>(worldOf(id, *built.plant));
      return "";
    } catch (const Refusal& refusal) {
      printLine("archec: warning: ", concat(id.text(), " has no Try it: ", prefix_, refusal.what()));
      return "its plant lacks a file";
    }
  }

  void addPages(const Listing& listing) {
    const PackageModel package(packages_, listing.id);
    std::string tryIt;
    Selection tried;
    std::optional<PageContents> contents;
    if (!listing.runs.empty()) {
      auto [selection, built] = systemToTry(package, listing);
      std::string world = listing.usesMujoco ? worldOf(listing.id, built.plant.value()) : "";
      if (listing.canBeTried()) {
        contents = pageContents(package.model(), selection, std::move(built));
        contents->setup.world = std::move(world);
      }
      tried = selection;
    }
    const std::string editLink =
        renderEditLink(listing.id, package.model(), tried, readWorldsOf(package.model(), readerOfPublished(packages_)));
    if (contents) tryIt = renderTryIt(listing.id, std::move(*contents), editLink);

    const std::vector<OfferedFile> files = gatherFiles(packages_, package, listing);
    for (const OfferedFile& file : files) {
      if (!file.fault.empty()) warn(file.path, concat(listing.id.text(), " cannot offer this file: ", file.fault));
    }
    site_.addPackage(listing.id, renderPackage(listing, package, files, listings_, editLink), tryIt);
  }

  void report() const {
    const auto tryable = std::ranges::count_if(listings_, &Listing::canBeTried);
    std::string line = concat("Wrote ", (std::filesystem::path(options_.folder) / "index.html").string(), ": ",
                              listings_.size(), " package(s), ", tryable, " to try");
    if (!leftOut_.empty()) append(line, "; left out ", listed(leftOut_));
    Output output;
    appendPrintable(output.text(), line);
    output.text() += '\n';
    output.flush();
  }

  const StoreOptions& options_;
  PackagesFolder packages_;
  SiteFolder site_;
  std::string prefix_;
  std::vector<Listing> listings_;
  std::vector<std::string> leftOut_;
};

}  // namespace

int buildStoreSite(const StoreOptions& options) {
  catchSignals();
  return StoreBuilder(options).build();
}

}  // namespace arche
