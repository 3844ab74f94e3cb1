// Each target reads its bytes and then uses what it has read, since a reader that accepts too much only fails later.
#include "tests/fuzz/targets.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "engine/base/text.h"
#include "engine/compile/plans/case_compiler.h"
#include "engine/compile/whole_model.h"
#include "engine/drive/core/harness.h"
#include "engine/fmi/native/zip.h"
#include "engine/program/stored_form.h"
#include "engine/program/verifier.h"
#include "engine/run/invariants.h"
#include "engine/run/trace_printing.h"
#include "tests/editing/every_service.h"
#include "tests/fuzz/tampering.h"
#include "tests/support/model.h"
#include "tests/support/recorded_channel.h"
#include "tests/support/twin_runs.h"
#include "tools/host/files.h"
#include "tools/host/world.h"
#include "tools/store/manifest.h"
#include "tools/webots/host/manifest.h"
#include "tools/webots/session/wire.h"

namespace arche::test {
namespace {

// Prints the first events both ways, since printing reads what the input chose.
class PrintingSink final : public TraceSink {
 public:
  explicit PrintingSink(const Run& run) : run_(run) {}

  void write(const TraceEvent& event) override {
    constexpr std::size_t kEnough = 1U << 14U;
    if (text_.size() > kEnough) return;
    appendTraceLine(text_, run_.program(), run_.values(), event);
    appendEventJson(text_, run_.program(), run_.values(), event);
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  const Run& run_;
  std::string text_;
};

void traceBriefly(Run& run) {
  constexpr std::int64_t kWork = 200;
  PrintingSink sink(run);
  run.advance(run.program().duration, &sink, kWork);
}

void runBriefly(const Program& program) {
  Run run(program, program.seed);
  traceBriefly(run);
  if (run.hasEnded()) return;
  if (const auto broken = findBrokenInvariant(*run.executable(), run.state())) throw std::logic_error(*broken);
}

template <typename Refused, typename Read>
bool succeeds(Read read) {
  try {
    read();
    return true;
  } catch (const Refused&) {
    return false;
  }
}

std::string hostText() { return readFile(projectPath("tests/fuzz/host.arche")); }

const Program& host() {
  static const Program kHost = compile(hostText());
  return kHost;
}

// Says whether a plant, if there is one, stayed well.
bool driveHost(SavedInputs given, Plant* plant) {
  int slices = 100;
  Harness harness(host(), {.inputs = std::move(given.inputs), .chance = given.chance}, {plant});
  PrintingSink sink(harness.run());
  harness.runTo(host().duration, &sink, [&] { return --slices > 0; });
  return harness.plantFailure().empty();
}

bool builds(const Model& model, const Selection& selection) {
  const BuiltSystem built = buildWholeModel(model, selection);
  for (const Diagnostic& diagnostic : built.instance.diagnostics())
    renderDiagnostic(built.instance.sources(), diagnostic);
  if (built.instance.hasErrors()) return false;
  if (const std::optional<std::string> fault = verify(built.instance.program())) throw std::logic_error(*fault);
  runBriefly(built.instance.program());
  std::vector<const CheckedCase*> cases;
  cases.reserve(built.cases.size());
  for (const CheckedCase& decl : built.cases) cases.push_back(&decl);
  compileCases(model, cases, selection);
  const auto isOfPlatform = [](const Unsimulated& thing) { return thing.isOfPlatform; };
  if (selection.platform == PlatformIs::Off && std::ranges::any_of(built.instance.program().unsimulated, isOfPlatform))
    builds(model, {.platform = PlatformIs::On});
  return true;
}

bool acceptsFiles(Files files) { return builds(compileFiles(std::move(files)), {}); }

bool acceptsModel(std::string_view bytes) { return acceptsFiles({{"main.arche", std::string(bytes)}}); }

// An editor asks at a few places in the text, and a formatted text is formatted no further.
bool acceptsEditing(std::string_view bytes) {
  const Model model = compileFiles({{"main.arche", std::string(bytes)}});
  const std::string_view text = model.sources().text(0);
  constexpr std::size_t kPlaces = 7;
  for (std::size_t place = 0; place <= kPlaces; ++place)
    askEveryService(model, static_cast<Index>(text.size() * place / kPlaces));
  Sources formatted;
  formatted.add("main.arche", edited(text, formatEdits(model.sources(), 0)));
  if (!formatEdits(formatted, 0).empty()) throw std::logic_error("formatting again changes the text");
  return !model.hasErrors();
}

// The interpreter and the compilers take turns, traced and not, since only an untraced run has compiled reactions.
bool acceptsCompiled(std::string_view bytes) {
  const Model model = compileFiles({{"main.arche", std::string(bytes)}});
  BuiltSystem built = buildWholeModel(model, {});
  const std::optional<Program> program = built.instance.takeProgram();
  if (!program) return false;
  constexpr std::int64_t kWork = 200;
  if (const auto difference = findDifferenceWhenCompiled(*program, defaultSpec(*program), kWork))
    throw std::logic_error(*difference);
  return true;
}

// By its first two columns, and by named ones.
bool acceptsCsv(std::string_view bytes) {
  const auto accepts = [&](std::string_view columns, std::string_view point) {
    const std::string model =
        concat(R"(table T { file: "t.csv" method: smooth )", columns, " }\n",
               "component C { var u = 0.5  fn main() ```arche u = T(", point, ") ``` }\n", "system S { part c: C }");
    return acceptsFiles({{"main.arche", model}, {"t.csv", std::string(bytes)}});
  };
  const bool asCurve = accepts("", "u");
  return accepts(R"(x: "a" y: "b" z: "c")", "u, u") || asCurve;
}

constexpr std::string_view kFmuSample = R"xml(<fmiModelDescription fmiVersion="3.0"><CoSimulation modelIdentifier="m"/>
<DefaultExperiment stepSize="0.1"/><ModelVariables><UInt64 name="n" valueReference="0" start="2"/>
<Float32 name="a.b[1,2]" valueReference="1" causality="input" start="1 -INF"><Dimension valueReference="0"/></Float32>
<Int8 name="der(x)" valueReference="2" causality="output" unit="m"/>
<String name="s" valueReference="3" causality="parameter"><Dimension start="1"/><Start value="x"/></String>
</ModelVariables></fmiModelDescription>)xml";

// Whatever description is taken must give a component that compiles.
bool acceptsFmu(std::string_view xml) {
  const ZipEntry entry{"modelDescription.xml", xml};
  const Files files{{"main.arche", R"(fmu M { file: "m.fmu" step: 1s } system S { part m: M })"},
                    {"m.fmu", writeZip({&entry, 1})}};
  const Model model = compileFiles(files);
  for (const Diagnostic& diagnostic : model.diagnostics()) {
    if (model.sources().isFmu(diagnostic.span.file)) throw std::logic_error(diagnostic.message);
  }
  return acceptsFiles(files);
}

bool acceptsBody(std::string_view language, std::string_view body) {
  static const std::string kText = hostText();
  constexpr std::string_view kPlace = R"(arche log "BODY" )";
  // The network would take most of the time.
  const std::string components = kText.substr(0, kText.find("system Host"));
  const std::size_t start = components.find("enum Mode");
  const std::size_t place = components.find(kPlace);
  return acceptsModel(concat(components.substr(start, place - start), language, '\n', body, '\n',
                             components.substr(place + kPlace.size()), "system S { part worker: Worker }"));
}

bool acceptsProgram(std::string_view bytes) {
  Program program;
  if (!succeeds<Refusal>([&] { program = readProgram(bytes); })) return false;
  exercise(program);
  return true;
}

bool acceptsEdits(std::string_view edits) {
  static const Program kSound = compileFile("tests/fuzz/tables.arche");
  Program program = kSound;
  if (!applyEdits(program, edits) || !loads(program)) return false;
  exercise(program);
  return true;
}

bool acceptsInputs(std::string_view bytes) {
  static const Names kNames(host());
  SavedInputs inputs;
  return succeeds<Refusal>([&] { inputs = readSavedInputs(host(), kNames, bytes); }) && driveHost(inputs, nullptr);
}

bool acceptsAnswers(std::string_view bytes) {
  const std::unique_ptr<Plant> plant = linePlant(host(), std::make_unique<RecordedChannel>(bytes), "");
  return driveHost({}, plant.get());
}

// A robot's manifest.json, or a package's arche.json.
bool acceptsManifest(std::string_view bytes) {
  std::vector<std::string> warnings;
  succeeds<Refusal>([&] { readManifest(bytes, warnings); });
  return succeeds<Refusal>([&] { webots::parseManifest(bytes); });
}

// Every name that ends in .xml leads to these same bytes, so that includes go round. It is accepted if it names a file.
bool acceptsMjcf(std::string_view bytes) {
  const FileReader read = [&](const std::string& path) {
    if (!path.ends_with(".xml") || path.size() > 12) throw Refusal("there is no such file");
    return SourceFile{path, std::string(bytes)};
  };
  return readWithinPackage("main.arche", "room.xml", read).size() > 1;
}

bool acceptsBusMessage(std::string_view bytes) {
  phoxal::Id::parse(bytes);
  const bool isCommand = succeeds<phoxal::Undecodable>([&] { phoxal::decodeMotorCommand(bytes); });
  phoxal::Attachment attachment;
  if (!succeeds<phoxal::Undecodable>([&] { attachment = phoxal::decodeAttachment(bytes); })) return isCommand;
  phoxal::encodeAttachment(attachment);
  return true;
}

constexpr std::string_view kActionSample = R"(let total = 0
for i in 0..3 { samples[i] = sin(x * i) + twice(i); total += i << 2 }
while small != 3 { small += 1; if small % 2 == 0 && !flag { continue } }
mode = Mode.Run; at = Point { x: gain, y: rand() }; big = big - 1
log "{total} {at} {text}"
send tx DATA { n: total, hold: 2ms * 1.5, bits: [big, 1] }
wait 1ms
goto Busy)";

constexpr std::string_view kPythonSample = R"(total = 0
for i in range(0, 3):
    self.samples[i] = math.sin(self.x * i) + self.twice(i) ** 2 // 3
    total += -i % 2 if 0 < i < 2 else round(2.5)
while not self.flag and total < 9:
    total += 1
log(f"{total:>4} {self.x:.2f} {self.text}")
send(self.tx, DATA(n=total, hold=ms(2)))
await wait(ms(1))
goto("Busy"))";

constexpr std::string_view kPayloadSample =
    R"({"n":1,"v":2.5,"at":{"x":1,"y":"NaN"},"mode":"Run","label":"é","hold":"5ms","bits":["18446744073709551615",0],"ok":true})";

std::string inputsSample() {
  return concat(R"({"format":1,"inputs":[{"t":"2ms","kind":"push","name":"supply.V","amount":5,"duration":1000},)",
                R"({"t":3,"kind":"fault","fault":"stuck","targets":["pump.cmd.v"],"value":1},)",
                R"({"t":2000,"kind":"fault","fault":"crash","targets":["worker","probe"]},)",
                R"({"t":1000,"kind":"send","part":"worker","port":"rx","msg":"DATA","payload":)", kPayloadSample,
                "}]}");
}

std::string answersSample() {
  return concat(R"({"period":5000000,"sensors":["probe.out"],"actuators":["pump.cmd"]})", '\n',
                R"({"messages":[{"from":"probe.out","msg":"DATA","payload":)", kPayloadSample, "}]}\n",
                R"({"messages":[{"from":"probe.out","msg":"POKE"}],"error":null})");
}

std::string busSample() {
  phoxal::Attachment attachment{7, 3, phoxal::TimeWindow{1, 10, 20}, {.participant = "drive"}};
  attachment.source.producer.bytes.fill(0x42);
  return phoxal::encodeAttachment(attachment);
}

}  // namespace

std::span<const FuzzTarget> fuzzTargets() {
  static constexpr std::array<FuzzTarget, 15> kTargets{{
      {"model", acceptsModel, hostText},
      {"action", [](std::string_view body) { return acceptsBody("arche", body); },
       [] { return std::string(kActionSample); }},
      {"python", [](std::string_view body) { return acceptsBody("python", body); },
       [] { return std::string(kPythonSample); }},
      {"editing", acceptsEditing, hostText},
      {"compiled", acceptsCompiled, hostText},
      {"csv", acceptsCsv,
       [] { return std::string("Title\r\n\"a\";b;c\r\ns;V;A\r\n0;1,5;-2e3\r\n1;1,5;1.000,25\r\n"); }},
      {"program", acceptsProgram, [] { return writeProgram(host()); }},
      {"restamped", [](std::string_view bytes) { return acceptsProgram(restamped(bytes)); },
       [] { return writeProgram(host()); }},
      {"tables", acceptsEdits, [] { return std::string("2=7\n1000+0\n"); }},
      {"inputs", acceptsInputs, inputsSample},
      {"plant", acceptsAnswers, answersSample},
      {"mjcf", acceptsMjcf, [] { return readFile(projectPath("examples/wall-avoider/room.xml")); }},
      {"fmu", acceptsFmu, [] { return std::string(kFmuSample); }},
      {"manifest", acceptsManifest, [] { return readFile(projectPath("examples/rover/manifest.json")); }},
      {"bus", acceptsBusMessage, busSample},
  }};
  return kTargets;
}

}  // namespace arche::test
