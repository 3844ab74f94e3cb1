// arche-webots: reads what it was given, attaches to Webots, runs one of its modes, and leaves the world at rest.
#include <filesystem>
#include <sstream>

#include "tools/host/files.h"
#include "tools/host/naming.h"
#include "tools/webots/host/host.h"
#include "tools/webots/model/plant_server.h"
#include "tools/webots/options.h"

namespace arche::webots {
namespace {

int complain(const std::string& text, ExitStatus status) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) writeLogLine(Level::Error, line);
  return status;
}

int reportingErrors(const std::function<int()>& work) {
  try {
    return work();
  } catch (const OutputClosed&) {
    return kExitOk;
  } catch (const Refusal& refusal) {
    writeLogLine(Level::Error, refusal.what());
    return kExitRefused;
  } catch (const std::exception& error) {
    return complain(error.what(), kExitRunFailed);
  }
}

Manifest readManifest(const std::string& bundleRoot) {
  if (std::error_code ignored; std::filesystem::is_regular_file(bundleRoot, ignored)) {
    throw Refusal(concat("--bundle-root: ", bundleRoot, " is a file; name the folder that holds manifest.json"));
  }
  const std::string path = (std::filesystem::path(bundleRoot) / "manifest.json").string();
  return naming(path, [&] { return parseManifest(readFile(path)); });
}

// Level and Severity count alike.
void forwardZenohLog() {
  if (logFilter().zenoh == Level::Off) return;
  const auto write = [](phoxal::Severity severity, std::string_view text) {
    writeLogLine(static_cast<Level>(severity), concat("zenoh: ", text));
  };
  phoxal::forwardTransportLog(static_cast<phoxal::Severity>(logFilter().zenoh), write);
}

class Bridge {
 public:
  explicit Bridge(const Options& options) : options_(options) {}

  int run() {
    // Whatever can be refused is, before Webots is waited for.
    if (!options_.bundleRoot.empty()) manifest_ = readManifest(options_.bundleRoot);
    if (!options_.model.empty()) {
      loaded_ = loadModel(options_.model, options_.selection, PlantIs::Present);
      if (!loaded_) return kExitRefused;
      bindings_ = webotsBindings(loaded_->program, loaded_->plant);
    }
    std::optional<PlantServer> server;
    if (options_.isPlant) server.emplace(loaded_->model, options_.selection);
    const OnLoss leave([&](std::string_view why) {
      closeSession();
      if (server) server->answerWithError(why);
    });

    Robot robot;
    int status =
        reportingErrors([&] { return (server ? server->serve(robot) : drive(robot)) ? kExitOk : kExitRunFailed; });
    // The motors stop before presence goes, so that nobody takes the drivers for gone while the wheels turn.
    status = std::max(status, reportingErrors([&] {
                        robot.park();
                        return kExitOk;
                      }));
    return closeSession() ? status : kExitRunFailed;
  }

 private:
  // False when something went wrong.
  bool closeSession() {
    const std::vector<std::string> problems = session_ ? session_->close() : std::vector<std::string>();
    for (const std::string& problem : problems) complain("closing the session: " + problem, kExitRunFailed);
    return problems.empty();
  }

  bool drive(Robot& robot) {
    BindingFaults faults;
    std::optional<Host> host;
    std::optional<WebotsPlant> plant;
    const auto step = [&] {
      if (wasInterrupted()) return Robot::Step::Ended;
      return host ? host->step() : robot.step();
    };
    if (manifest_) host.emplace(robot, *manifest_, faults);
    if (loaded_) plant.emplace(robot, loaded_->program, bindings_, step, faults);
    faults.raise();

    if (host) {
      log(Level::Info, concat("simulating the robot ", manifest_->robot));
      forwardZenohLog();
      session_.emplace(phoxal::SimulatorSession::connect(options_.endpoint, "webots-controller"));
      host->join(*session_, plant ? Host::Commands::Ignored : Host::Commands::Admitted);
    }
    if (plant) return control(*loaded_, *plant, options_.selection.keyframe, options_.run);
    while (step() != Robot::Step::Ended) {
    }
    return true;
  }

  const Options& options_;
  std::optional<Manifest> manifest_;
  std::optional<LoadedModel> loaded_;
  PlantBindings bindings_;
  std::optional<phoxal::SimulatorSession> session_;
};

int runBridge(int argc, char** argv) {
  const Options options = readOptions(argc, argv, ARCHE_VERSION);
  if (options.reply.empty()) return Bridge(options).run();
  Output output;
  output.text() = options.reply;
  output.flush();
  return kExitOk;
}

}  // namespace
}  // namespace arche::webots

int main(int argc, char** argv) {
  return arche::webots::reportingErrors([&] { return arche::webots::runBridge(argc, argv); });
}
