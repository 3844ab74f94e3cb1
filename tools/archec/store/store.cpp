// `archec store site`. It compiles the packages' models, and runs none of them.
#include <algorithm>

#include "engine/compile/system/system.h"
#include "engine/cosim/whole_model.h"
#include "engine/program/encoding.h"
#include "engine/program/text.h"
#include "tools/archec/commands.h"
#include "tools/archec/console.h"
#include "tools/archec/input_flags.h"
#include "tools/archec/page.h"
#include "tools/archec/store/manifest.h"
#include "tools/archec/store/packages_folder.h"
#include "tools/archec/store/pages.h"
#include "tools/archec/store/site_folder.h"
#include "tools/archec/store/summary.h"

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

struct Package {
  Listing listing;
  std::string page;
  std::string tryIt;
};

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

  int build() {
    for (const PackageName& id : findPackages()) {
      if (wasInterrupted()) return kExitInterrupted;
      std::optional<Package> package;
      attempt(id.text(), [&] { package = readPackage(id); });
      if (!package) continue;
      site_.writePackage(id, package->page, package->tryIt);
      listings_.push_back(std::move(package->listing));
    }
    site_.writeIndex(renderIndex(listings_));
    site_.removeStalePages();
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
    if (found.empty() && leftOut_.empty()) {
      throw Refusal(concat("there is no package in ", options_.packages, "; add one as OWNER/NAME/main.arche"));
    }
    return found;
  }

  [[nodiscard]] Manifest readAbout(const PackageName& id) const {
    const std::string path = id.text() + "/arche.json";
    if (!packages_.has(path)) return {};
    std::vector<std::string> warnings;
    Manifest about = naming(prefix_ + path, [&] { return readManifest(packages_.read(path).bytes, warnings); });
    for (const std::string& warning : warnings) printLine("", concat(prefix_, path, ": warning: ", warning));
    return about;
  }

  // The model knows its files by their paths in the packages folder, but the user needs the way from here.
  void printDiagnostics(Model& model) const {
    for (const Diagnostic& diagnostic : model.diagnostics()) {
      std::string text;
      if (diagnostic.span.file == kNone || model.unit().libraryOf(diagnostic.span).empty()) {
        appendPrintable(text, prefix_);
      }
      printError(text + renderDiagnostic(model.sources(), diagnostic, errorsHaveColour()));
    }
  }

  [[nodiscard]] Package readPackage(const PackageName& id) const {
    requireUsable(id);
    const std::string main = id.text() + "/main.arche";
    const FileReader read = [this](const std::string& path) { return packages_.read(path); };
    naming(prefix_ + main, [&] { return read(main); });
    Package package{{id, readAbout(id)}};

    Model model(main, read);
    // A page runs no case, so a wrong name in one does not keep a package out.
    checkWholeModel(model, CasesAre::OnlyParsed);
    printDiagnostics(model);
    if (model.hasErrors()) throw Refusal("it does not compile");
    const Unit& unit = model.unit();
    const auto runs = [&](const ComponentInfo& info) {
      return info.decl->kind == ComponentKind::System && doesSomething(unit, info.index);
    };
    // Checking has left other systems' constants in that model, and the page must be the one that `archec sim` writes.
    if (std::ranges::any_of(unit.components, runs)) addTryIt(package, Model(main, read));
    summarise(unit, package.listing);
    package.page = renderPackage(package.listing, unit);
    return package;
  }

  void addTryIt(Package& package, Model model) const {
    const std::optional<BuiltSystem> built = buildWholeModel(model, {});
    if (!built) {
      printDiagnostics(model);
      throw Refusal("it does not compile");
    }
    const Program& program = built->program;
    if (!doesSomething(model.unit(), program.parts[0].component)) return;
    package.listing.runs = program.system;
    package.tryIt = renderPage(program, {program.seed, program.duration});
  }

  void report() const {
    const auto tryable = std::ranges::count_if(listings_, [](const Listing& listing) { return !listing.runs.empty(); });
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
