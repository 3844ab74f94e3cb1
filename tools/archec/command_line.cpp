// The flags of every command, and what becomes of anything that a command throws.
#include <CLI/CLI.hpp>
#include <charconv>
#include <functional>
#include <new>

#include "engine/base/text.h"
#include "tools/archec/commands.h"
#include "tools/archec/dump.h"
#include "tools/archec/native_fmus.h"
#include "tools/archec/physics.h"
#include "tools/host/console.h"
#include "tools/host/flag_values.h"
#include "tools/host/naming.h"
#include "tools/host/page/embedded.h"
#include "tools/store/store.h"

namespace arche {
namespace {

SeedRange readSeedRange(const std::string& text) {
  constexpr std::uint64_t kMostSeeds = 1'000'000'000;
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos) throw Refusal("write the first seed and the last, as in 1..100");
  const SeedRange seeds{readSeed(text.substr(0, dots)), readSeed(text.substr(dots + 2))};
  if (seeds.first > seeds.last) throw Refusal("this range is backwards; write its low end first");
  if (seeds.last - seeds.first >= kMostSeeds) throw Refusal(concat("one command takes ", kMostSeeds, " seeds at most"));
  return seeds;
}

constexpr Index kMostJobs = 1024;
constexpr Index kLastPort = 65535;

auto readWholeNumber(Index least, Index most) {
  return [least, most](const std::string& text) {
    Index number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc{} && end == text.data() + text.size() && number >= least && number <= most) return number;
    throw Refusal(concat('`', text, "` is not a whole number from ", least, " to ", most));
  };
}

// An empty value, as from a variable that is not set, must not pass for a flag that was left out.
auto readText(const std::string& what) {
  return [what](const std::string& text) {
    if (trimmed(text).empty() || text.starts_with("--")) throw Refusal("it needs " + what);
    return text;
  };
}

std::string readPlant([[maybe_unused]] const std::string& text) {
#ifdef __EMSCRIPTEN__
  throw Refusal(
      "the archec of the npm package cannot start a plant; use --mujoco, or the native archec, which "
      "`npm run build` makes in a checkout of arche-sim");
#else
  return readText("a command")(text);
#endif
}

// A flag whose text `read` turns into a value. A Refusal from it gets the flag's name.
template <typename Target, typename Read>
CLI::Option* addRead(CLI::App& command, const std::string& flag, Target& target, Read read, const std::string& help) {
  const auto store = [&target, read, flag](const std::string& text) {
    target = naming(flag, [&] { return read(text); });
  };
  return command.add_option_function<std::string>(flag, store, help);
}

CLI::Option* addRepeated(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                         const std::string& help) {
  return command.add_option(flag, values, help)->allow_extra_args(false);
}

CLI::Option* addPath(CLI::App& command, const std::string& flag, std::string& path, const std::string& help) {
  return addRead(command, flag, path, readText("the name of a file"), help)->type_name("FILE");
}

void addModel(CLI::App& command, std::string& file) {
  command.add_option("file", file, "The model, a .arche file; - is standard input")->required()->type_name("");
}

CLI::Option* addSystem(CLI::App& command, std::string& system) {
  return command
      .add_option("--system", system, "The system; else the active deployment's, else the first that does something")
      ->type_name("NAME");
}

void addSelection(CLI::App& command, std::string& file, Selection& selection) {
  const std::string group = "What to run";
  addModel(command, file);
  addSystem(command, selection.system)->group(group);
  command.add_option("--keyframe", selection.keyframe, "Start from this keyframe of the system")
      ->type_name("NAME")
      ->group(group);
  addRepeated(command, "--set", selection.settings, "Set a param or a first value; repeatable")
      ->type_name("part.name=VALUE")
      ->group(group);
}

void addCompilation(CLI::App& command, Compilation& compilation) {
  const auto add = [&](const std::string& name, Compilation choice, const std::string& help) {
    return command.add_flag_callback(
                      name, [&compilation, choice] { compilation = choice; }, help)
        ->group("What to run");
  };
  add("--interpret", Compilation::Never, "Compile nothing to machine code; the run is the same, and slower")
      ->excludes(add("--compile", Compilation::AtOnce, "Compile all code at its first use, and not once it is hot"));
}

void addSimFlags(CLI::App& sim, SimOptions& options) {
  addSelection(sim, options.file, options.selection);
  addCompilation(sim, options.selection.compilation);
  std::string group = "What to run";
  addRead(sim, "--for", options.length, readRunTime, "How long, such as 500ms; else the model's duration, else 10s")
      ->type_name("DURATION")
      ->group(group);
  addRead(sim, "--seed", options.seed, readSeed, "The seed of every random stream; else the model's, else 1")
      ->type_name("N")
      ->group(group);

  group = "Inputs";
  addRepeated(sim, "--send", options.sends, "Send a message: '5ms part.port MSG {\"n\":7}'; repeatable")
      ->type_name("TEXT")
      ->group(group);
  addRepeated(sim, "--push", options.pushes,
              "Add to a source, for good or for a time: '5ms part.name 2.5 [1ms]'; or a MuJoCo body: '1s pole [5,0,0] "
              "50ms'; repeatable")
      ->type_name("TEXT")
      ->group(group);
  addRepeated(
      sim, "--fault", options.faults,
      "Begin or end a fault: '2s crash node[2]', restart, freeze, resume, partition, cut, stuck or heal; repeatable")
      ->type_name("TEXT")
      ->group(group);
  addPath(sim, "--inputs", options.inputsFile, "Replay the inputs that the page saved; - is standard input")
      ->group(group);

  group = "Outputs";
  sim.add_flag("--json", options.json, "Print the result as JSON")->group(group);
  sim.add_flag("--quiet", options.quiet, "Print no events")->group(group);
  addRepeated(sim, "--only", options.filter.only, "Print only the events of these parts, kinds and messages")
      ->delimiter(',')
      ->type_name("NAME,...")
      ->group(group);
  addRead(sim, "--from", options.filter.from, readRunTime, "Print no event before this time")
      ->type_name("TIME")
      ->group(group);
  addRead(sim, "--to", options.filter.to, readRunTime, "Print no event after this time")
      ->type_name("TIME")
      ->group(group);
  addPath(sim, "--html", options.html, "Write one page that runs the model live, offline")->group(group);
  sim.add_flag("--serve", options.serves,
               "Show that page on 127.0.0.1, and run the model again whenever a file is saved")
      ->group(group);
  addRead(sim, "--port", options.port, readWholeNumber(0, kLastPort), "The port of --serve; else any that is free")
      ->type_name("N")
      ->group(group);
  SeriesOptions& series = options.series;
  addPath(sim, "--csv", series.csv, "Write the watched values as CSV; - is standard output")->group(group);
  addPath(sim, "--vcd", series.vcd, "Write them as a value change dump")->group(group);
  addPath(sim, "--perfetto", options.perfetto, "Write jobs, frames, states and messages for Perfetto")->group(group);
  addRepeated(sim, "--watch", series.watch, "The values to record; else all of them")
      ->delimiter(',')
      ->type_name("NAME,...")
      ->group(group);
  addRead(sim, "--every", series.every, readPeriod, "Record at this period; else at each change")
      ->type_name("DURATION")
      ->group(group);
}

void addTestFlags(CLI::App& sim, SimOptions& options) {
  const std::string group = "Plants and test plans";
  addRead(sim, "--plant", options.plant.command, readPlant,
          "Run in lockstep with this command; a .py file is run by $ARCHE_PYTHON, else python3")
      ->type_name("COMMAND")
      ->group(group);
  sim.add_flag("--mujoco", options.plant.isBuiltIn, "Run the plant in the built-in MuJoCo: in the page, or under Node")
      ->group(group);
  addRead(sim, "--plant-timeout", options.plant.timeout, readPeriod,
          "How long to wait for each answer of a plant or an FMU; else 10s")
      ->type_name("DURATION")
      ->group(group);
  TestOptions& test = options.test;
  sim.add_flag("--test", test.isAsked, "Run the test plans, and report on each case")->group(group);
  addRead(sim, "--case", test.caseId, readText("a case's name"), "Only this case; without --test, print its trace")
      ->type_name("ID")
      ->group(group);
  addPath(sim, "--junit", test.junit, "Also write the report as JUnit XML")->group(group);
  addRead(sim, "--seeds", test.seeds, readSeedRange, "Run every case under each of these seeds, both ends included")
      ->type_name("A..B")
      ->group(group);
  addRead(sim, "--jobs", test.jobs, readWholeNumber(1, kMostJobs),
          "How many runs go on at once; else one for each core")
      ->type_name("N")
      ->group(group);
}

void addExperimentFlags(CLI::App& sim, SimOptions& options) {
  const std::string group = "Experiments";
  TestOptions& test = options.test;
  sim.add_flag("--why", test.why, "Print the steps that led to the first failure")->group(group);
  addPath(sim, "--shrink", test.shrink,
          "Save the fewest inputs, faults, losses and jitter that still give that failure")
      ->group(group);
  sim.add_flag("--coverage", test.coverage, "List the states and transitions that no case and seed reached")
      ->group(group);
  addPath(sim, "--lcov", test.lcov, "Also write the coverage as LCOV")->group(group);
  addRepeated(sim, "--sweep", options.sweeps,
              "Run for each value, under each of --seeds, and measure --watch; repeatable")
      ->type_name("part.name=5,7,9|5..9:0.5")
      ->group(group);
}

void addFormatFlags(CLI::App& fmt, FormatOptions& options) {
  fmt.add_option("files", options.paths, "Files, or folders of .arche files; - prints standard input formatted")
      ->required()
      ->type_name("");
  fmt.add_flag("--check", options.onlyChecks,
               "Change nothing; list the files that would change, and exit with 1 if any");
}

void addPlaygroundFlags(CLI::App& playground, PlaygroundOptions& options) {
  playground.add_option("file", options.file, "The model to open with; else it opens with an example")->type_name("");
  addPath(playground, "--out", options.out, "Where to write it; else play.html");
  playground.add_flag("--mujoco", options.hasMujoco, "Carry MuJoCo too, so that models run with their plants");
}

void addGenFlags(CLI::App& gen, GenOptions& options) {
  addModel(gen, options.file);
  const auto readTarget = [](const std::string& target) {
    if (target == "mujoco" || target == "fmu")
      return target == "fmu" ? GenOptions::Target::Fmu : GenOptions::Target::Mujoco;
    throw Refusal(concat("there is no target `", target, "`; there are mujoco and fmu"));
  };
  addRead(gen, "--target", options.target, readTarget, "The bridge to MuJoCo, or the model as a co-simulation FMU")
      ->required()
      ->type_name("mujoco|fmu");
  const auto readVersion = [](const std::string& version) {
    if (version == "2" || version == "2.0") return FmiVersion::Two;
    if (version == "3" || version == "3.0") return FmiVersion::Three;
    throw Refusal(concat("there is no version `", version, "`; there are 2 and 3"));
  };
  addRead(gen, "--fmi", options.fmi, readVersion, "The FMU's version of FMI; else 2")->type_name("2|3");
  addRepeated(gen, "--watch", options.watch, "The FMU's outputs; else all values")
      ->delimiter(',')
      ->type_name("NAME,...");
  addRead(gen, "--out", options.folder, readText("the name of a folder"),
          "Write into DIR/mujoco or DIR/fmu; else under out")
      ->type_name("DIR");
  addSystem(gen, options.system);
}

void addStoreSiteFlags(CLI::App& site, StoreOptions& options) {
  site.add_option("packages", options.packages, "The folder that holds OWNER/NAME/main.arche")
      ->required()
      ->type_name("");
  addRead(site, "--out", options.folder, readText("the name of a folder"), "Write the site into this folder")
      ->required()
      ->type_name("DIR");
}

// CLI11 only lists what it did not expect.
std::string describeExtra(CLI::App& app) {
  CLI::App* innermost = &app;
  while (!innermost->get_subcommands().empty()) innermost = innermost->get_subcommands().front();
  CLI::App& command = *innermost;
  const std::vector<CLI::App*> choices = command.get_subcommands([](CLI::App*) { return true; });
  const std::string extra = app.remaining(true).front();
  std::vector<std::string> names;
  if (!extra.starts_with('-')) {
    if (choices.empty()) return concat("one argument too many: `", extra, "`; put a value that has spaces in quotes");
    if (extra.ends_with(".arche")) return concat("a command comes first; try `archec sim ", extra, '`');
    for (const CLI::App* known : choices) names.push_back(known->get_name());
    return withCure(concat("there is no command `", extra, '`'), suggestion(extra, names));
  }
  for (const CLI::Option* option : command.get_options()) names.push_back(option->get_name());
  const std::optional<std::string> near = nearestName(extra.substr(0, extra.find('=')), names);
  return concat("there is no flag `", extra, "`; ", near ? concat("did you mean `", *near, "`?") : "see --help");
}

int print(std::string_view text) {
  Output output;
  output.text() = text;
  output.flush();
  return kExitOk;
}

int dispatch(int argc, const char* const* argv, std::string_view version) {
  CLI::App app("Simulates a system that is written as a text model.", "archec");
  app.set_version_flag("--version", concat("archec ", version));
  app.require_subcommand(0, 1);
  app.allow_extras();
  app.footer(
      "Exit status: 0; 1 when the run wrote an error, a plant failed or a case did not pass;\n"
      "2 when the model or the command line is refused.");

  // Parsing only chooses the command. It runs afterwards, once the whole line is known to be sound.
  std::function<int()> command;
  const auto addCommand = [&](const std::string& name, const std::string& help, std::function<int()> run) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&command, run = std::move(run)] { command = run; });
  };

  SimOptions options;
  const auto addSimulation = [&](const std::string& name, const std::string& help, PlatformIs platform) {
    CLI::App& sim = addCommand(name, help, [&options, name, platform] {
      options.selection.platform = platform;
      options.test.isAsked = options.test.isAsked || name == "test";
      return simulate(std::move(options));
    });
    addSimFlags(sim, options);
    addTestFlags(sim, options);
    addExperimentFlags(sim, options);
  };
  addSimulation("sim", "Run a model and print its trace; bodies take no time", PlatformIs::Off);
  addSimulation("run", "The same, with execution times, CPUs, buses, memories, faults and FMUs", PlatformIs::On);
  addSimulation("test", "Run the test plans, as `run --test` does", PlatformIs::On);
  bool explains = false;
  CLI::App& checking = addCommand("check", "Report a model's errors and warnings, and run nothing",
                                  [&] { return check(options.file, explains); });
  addModel(checking, options.file);
  checking.add_flag("--explain", explains, "Say which TypeScript bodies are not plain, and so run slowly, and why");
  FormatOptions formatting;
  addFormatFlags(addCommand("fmt", "Indent and space models evenly, in place", [&] { return formatFiles(formatting); }),
                 formatting);
  PlaygroundOptions playground;
  addPlaygroundFlags(addCommand("playground", "Write one offline page in which to edit and run models",
                                [&] { return writePlayground(playground); }),
                     playground);
  const auto physics = [&] { return describePhysics(options.file, options.selection); };
  addSelection(
      addCommand("physics", "Print the physical network: its states, equations, loops and sources, and count its steps",
                 physics),
      options.file, options.selection);
  CLI::App& dump = addCommand("dump", "Print the bytecode that the model's bodies and guards compile to",
                              [&] { return dumpBytecode(options.file, options.selection); });
  addModel(dump, options.file);
  addSystem(dump, options.selection.system);
  GenOptions gen;
  const auto generate = [&] {
    return gen.target == GenOptions::Target::Fmu ? generateFmu(gen) : generateMujocoBridge(gen);
  };
  addGenFlags(addCommand("gen", "Write the bridge to a model's plant, or the model as an FMU", generate), gen);
  StoreOptions store;
  CLI::App& site = *app.add_subcommand("store", "Work with a folder of packages")
                        ->add_subcommand("site", "Write a static site of the packages, with a page to try each");
  addStoreSiteFlags(*site.callback([&] { command = [&] { return buildStoreSite(store); }; }), store);
  addCommand("notices", "Print the licences of what archec and its page contain",
             [] { return print(embeddedFile("NOTICES").value_or("")); });

  // CLI11 reports --help and --version by throwing, as it does a mistake.
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& request) {
    return print(concat(request.what(), '\n'));
  } catch (const CLI::Success&) {
    return print(app.help());
  } catch (const CLI::ParseError& error) {
    throw Refusal(concat(error.what(), "; see --help"));
  }
  if (!app.remaining(true).empty()) throw Refusal(describeExtra(app));
  if (command) return command();
  printError(app.help());
  return kExitRefused;
}

int complain(std::string_view message, ExitStatus status) {
  printMessage("error", message);
  return status;
}

}  // namespace

int runCommandLine(int argc, const char* const* argv, std::string_view version) {
  guardStreams();
  try {
    hostFmuIfAsked({argv, static_cast<std::size_t>(argc)});
    return dispatch(argc, argv, version);
  } catch (const Refusal& refusal) {
    return complain(refusal.what(), kExitRefused);
  } catch (const std::bad_alloc&) {
    return complain("out of memory", kExitRunFailed);
  } catch (const std::exception& error) {
    return complain(error.what(), kExitRunFailed);
  }
}

}  // namespace arche
