// A flag that is given twice, or with an empty value, is refused: these flags often sit in a world's `controllerArgs`,
// where a slip is hard to see.
#include "tools/webots/options.h"

#include <getopt.h>

#include <algorithm>
#include <set>

#include "engine/base/text.h"
#include "tools/host/flag_values.h"
#include "tools/host/naming.h"

namespace arche::webots {
namespace {

constexpr std::string_view kHelp =
    R"(Controls a robot in Webots, which starts it or has it attach as an extern controller.

Usage:
  arche-webots --bundle-root DIR --connect ENDPOINT    Put the robot on a Phoxal bus, driven by `drive`
  arche-webots --model FILE                            Drive the robot with a model, and print its trace
  arche-webots --model FILE --bundle-root DIR --connect ENDPOINT
                                                       Drive it with a model, and publish its readings too
  arche-webots --model FILE --plant                    Be the plant of `archec sim FILE --plant`

Phoxal:
  --bundle-root DIR       The folder that holds manifest.json
  --connect ENDPOINT      The supervisor's router, such as tcp/127.0.0.1:7447 or unixsock-stream/PATH

A model:
  --model FILE            A .arche file whose system has a `plant webots` block
  --system NAME           The system; else the active deployment's, else the first that does something
  --keyframe NAME         Start from this keyframe
  --set part.name=VALUE   Set a param or a first value; repeatable
  --seed N                The seed of every random stream; else the model's, else 1
  --for DURATION          Stop after this long, such as 30s; else when Webots ends the controller
  --json                  Print each run's result as JSON
  --quiet                 Print no events

  --help, --version

Environment:
  WEBOTS_HOME             Where Webots is, if not in its usual place
  WEBOTS_CONTROLLER_URL   Which Webots and which robot to attach to, if there are several
  ARCHE_LOG               What to log, such as debug or info,zenoh=warn; else RUST_LOG, else info

Exit status: 0, also after SIGTERM or SIGINT; 1 when Webots, the bus or the run failed;
2 when the command line, the manifest or the model is refused.
)";

constexpr option kFlags[] = {
    {"bundle-root", required_argument},
    {"connect", required_argument},
    {"model", required_argument},
    {"system", required_argument},
    {"keyframe", required_argument},
    {"set", required_argument},
    {"seed", required_argument},
    {"for", required_argument},
    {"json", no_argument},
    {"quiet", no_argument},
    {"plant", no_argument},
    {"help", no_argument},
    {"version", no_argument},
    {},
};

Refusal unknownFlag(const std::string& word) {
  std::vector<std::string> names;
  for (const option* flag = kFlags; flag->name != nullptr; ++flag) names.push_back(concat("--", flag->name));
  const std::string name = word.substr(0, word.find_first_of("= "));
  if (std::ranges::count(names, name) > 0) {
    return Refusal(word[name.size()] == '=' ? concat(name, " takes no value")
                                            : concat('`', word, "` is one argument; make the flag and its value two"));
  }
  const std::optional<std::string> near = nearestName(name, names);
  return Refusal(
      concat("there is no flag `", name, "`; ", near ? concat("did you mean `", *near, "`?") : "see --help"));
}

void take(Options& options, std::string_view flag, const std::string& value) {
  if (flag == "bundle-root") options.bundleRoot = value;
  if (flag == "connect") options.endpoint = value;
  if (flag == "model") options.model = value;
  if (flag == "system") options.selection.system = value;
  if (flag == "keyframe") options.selection.keyframe = value;
  if (flag == "set") options.selection.settings.push_back(value);
  if (flag == "seed") options.run.seed = readSeed(value);
  if (flag == "for") options.run.length = readRunTime(value);
  if (flag == "json") options.run.style.json = true;
  if (flag == "quiet") options.run.style.quiet = true;
  if (flag == "plant") options.isPlant = true;
}

void refuseClashes(const std::set<std::string>& given) {
  if (given.empty()) throw Refusal("give --model FILE, or --bundle-root DIR and --connect ENDPOINT; see --help");
  for (const std::string& flag : given) {
    const bool isForBus = flag == "bundle-root" || flag == "connect";
    if (!isForBus && !given.contains("model")) throw Refusal(concat("--", flag, " is for a model; add --model FILE"));
    if (given.contains("plant") && flag != "plant" && flag != "model" && flag != "system") {
      throw Refusal(concat("--", flag, " does not go with --plant", isForBus ? "" : "; give it to archec"));
    }
  }
  if (given.contains("bundle-root") != given.contains("connect")) {
    throw Refusal("--bundle-root DIR and --connect ENDPOINT go together; give both");
  }
}

}  // namespace

Options readOptions(int argc, char** argv, std::string_view version) {
  Options options;
  std::set<std::string> given;
  // getopt prints nothing itself. In its string, `+` stops at the first plain word and `:` tells of a missing value.
  opterr = 0;
  for (;;) {
    const int position = optind;
    int index = 0;
    const int result = getopt_long(argc, argv, "+:h", kFlags, &index);
    if (result == -1) break;
    if (result == '?') throw unknownFlag(argv[position]);
    if (result == ':') throw Refusal(concat(argv[position], " needs a value; see --help"));
    const std::string flag = result == 'h' ? "help" : kFlags[index].name;
    if (flag == "help") return {.reply = std::string(kHelp)};
    if (flag == "version") return {.reply = concat("arche-webots ", version, '\n')};

    // getopt would take the next flag for a value that was left out.
    const bool takesValue = kFlags[index].has_arg == required_argument;
    const std::string value = takesValue ? optarg : "";
    if (takesValue && (trimmed(value).empty() || value.starts_with("--"))) {
      throw Refusal(concat("--", flag, " needs a value; see --help"));
    }
    if (!given.insert(flag).second && flag != "set") throw Refusal(concat("--", flag, " is given twice; keep one"));
    naming("--" + flag, [&] { take(options, flag, value); });
  }
  if (optind < argc) {
    const std::string_view extra = argv[optind];
    throw Refusal(
        concat('`', extra, "` needs a flag before it; ", extra.ends_with(".arche") ? "add --model" : "see --help"));
  }
  refuseClashes(given);
  return options;
}

}  // namespace arche::webots
