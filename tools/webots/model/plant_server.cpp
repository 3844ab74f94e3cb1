// Lets `archec sim --plant` and its test plans use Webots. Answers go to a copy of standard output, and the original is
// pointed at standard error, so that nothing Webots' library prints can pass for an answer.
#include "tools/webots/model/plant_server.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "engine/base/encoding.h"
#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/whole_model.h"
#include "engine/drive/plant/bindings_json.h"
#include "tools/host/console.h"
#include "tools/webots/model/scene.h"

namespace arche::webots {
namespace {

const Json& member(const Json& object, const char* key) {
  if (!object.is_object() || !object.contains(key)) throw Refusal(concat("the request has no `", key, '`'));
  return object[key];
}

const Json::array_t& listMember(const Json& object, const char* key) {
  const Json& list = member(object, key);
  if (!list.is_array()) throw Refusal(concat('`', key, "` must be an array, not ", describeJson(list)));
  return list.get_ref<const Json::array_t&>();
}

std::string textMember(const Json& object, const char* key) {
  const Json& text = member(object, key);
  if (!text.is_string()) throw Refusal(concat('`', key, "` must be a string, not ", describeJson(text)));
  return text.get<std::string>();
}

bool isGiven(const Json& object, const char* key) { return object.contains(key) && !object[key].is_null(); }

Slot slotMember(const Program& program, const Json& object, const char* key, Index type) {
  return readLiteral(program, type, member(object, key), concat('`', key, '`')).slots[0];
}

void takeDrive(const Program& program, const Json& number, Slot* slots) {
  const auto real = [&](const Json& value) {
    return asFloat(readLiteral(program, kFloat64, value, "a drive").slots[0]);
  };
  const Json::array_t& limit = listMember(number, "forceRange");
  if (limit.size() != 2) throw Refusal("`forceRange` must have two numbers");
  const double command = real(member(number, "command"));
  const Time lag = slotMember(program, number, "lag", kDuration);
  Drive{command, command, 0, lag, real(member(number, "gain")), {real(limit[0]), real(limit[1])}}.store(slots);
}

void takePortSettings(Program& program, const Names& names, const Json& theirs) {
  const Index index = names.port(textMember(theirs, "port"));
  const PortDefinition& definition = program.definitionOf(index);
  Port& port = program.ports[index];
  if (!definition.isInput) port.period = std::max<Time>(0, slotMember(program, theirs, "period", kDuration));
  for (const Json& message : listMember(theirs, "messages")) {
    const PortMessage* portMessage = findPortMessage(definition.isInput ? definition.receives : definition.sends,
                                                     names.message(textMember(message, "msg")));
    std::size_t next = 0;
    for (const Json& number : listMember(message, "numbers")) {
      if (!number.contains("range") || portMessage == nullptr || next == portMessage->numbers.size()) continue;
      Slot* slots = &program.data[port.data + portMessage->numbers[next++].inPort];
      if (definition.isInput) {
        takeDrive(program, number, slots);
      } else {
        *slots = slotMember(program, number, "noise", kFloat64);
      }
    }
  }
}

// A place depends on how each program was given the model's path.
void erasePlaces(Json& json) {
  if (json.is_object()) json.erase("at");
  if (!json.is_structured()) return;
  for (Json& inner : json) erasePlaces(inner);
}

// The client's `--set`s and a case's `set`s may change noise, gain and lag. They come only with its bindings.
void takeSettings(Program& program, const Names& names, const PlantBindings& bindings, Json theirs) {
  constexpr std::string_view kDiffer = "the model's plant block is not the one that arche-webots loaded";
  constexpr std::string_view kCure = "give both programs the same file and --system";
  try {
    for (const char* side : {"sensors", "actuators"}) {
      for (const Json& port : listMember(theirs, side)) takePortSettings(program, names, port);
    }
  } catch (const Refusal& refusal) {
    throw Refusal(concat(kDiffer, " (", refusal.what(), "); ", kCure));
  }
  Json ours = parseJson(bindingsJson(program, bindings, ""));
  erasePlaces(ours);
  erasePlaces(theirs);
  if (ours != theirs) throw Refusal(withCure(kDiffer, kCure));
}

void writePaths(JsonWriter& json, const Program& program, const std::vector<Index>& ports) {
  json.array(ports, [&](Index port) { json.value(program.ports[port].path); });
}

void writeReadings(JsonWriter& json, const Program& program, const std::vector<ReadingInput>& readings) {
  json.key("messages").array(readings, [&](const ReadingInput& reading) {
    const Message& message = program.messages[reading.message];
    json.beginObject();
    json.key("from").value(program.ports[reading.port].path);
    json.key("msg").value(message.name);
    appendLiteralJson(json.key("payload").next(), program, message.type, reading.payload);
    json.endObject();
  });
}

// An answer is one object, on one line.
template <typename WriteMembers>
std::string answerLine(WriteMembers writeMembers) {
  JsonWriter json;
  json.beginObject();
  writeMembers(json);
  json.endObject();
  return json.take() + '\n';
}

}  // namespace

PlantServer::PlantServer(const Model& model, Selection selection)
    : model_(model), selection_(std::move(selection)), answers_(dup(STDOUT_FILENO)) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

bool PlantServer::serve(Robot& robot) {
  try {
    while (const std::optional<std::string> line = nextLine()) {
      if (trimmed(*line).empty()) continue;
      const Json request = parseJson(*line);
      const std::string operation = textMember(request, "op");
      if (operation == "stop") break;
      if (operation != "start" && operation != "step") throw Refusal(R"(`op` must be "start", "step" or "stop")");
      send(operation == "start" ? start(robot, request) : step(request));
    }
    return true;
  } catch (const std::runtime_error& error) {
    if (wasInterrupted()) return true;
    // The client ends the process as soon as it hears of an error.
    robot.park();
    answerWithError(error.what());
    return false;
  }
}

void PlantServer::answerWithError(std::string_view why) const {
  send(answerLine([&](JsonWriter& json) { json.key("error").value(decodeText(why).text); }));
}

std::optional<std::string> PlantServer::nextLine() {
  constexpr int kPollMilliseconds = 50;
  std::size_t end = received_.find('\n');
  while (end == std::string::npos && !wasInterrupted()) {
    if (received_.size() > limits::kFileBytes)
      throw Refusal(concat("a request is longer than ", limits::kFileBytes >> 20U, " MB"));
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, kPollMilliseconds) <= 0) continue;
    std::array<char, 4096> block{};
    const ssize_t count = read(STDIN_FILENO, block.data(), block.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count <= 0) return received_.empty() ? std::nullopt : std::optional(std::exchange(received_, {}));
    received_.append(block.data(), count);
    end = received_.find('\n', received_.size() - count);
  }
  if (wasInterrupted()) return std::nullopt;
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

void PlantServer::send(std::string_view line) const {
  while (!line.empty()) {
    const ssize_t count = write(answers_, line.data(), line.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN) throw OutputClosed{};
    if (count > 0) line.remove_prefix(count);
  }
}

std::string PlantServer::start(Robot& robot, const Json& request) {
  if (const Json& format = member(request, "format"); format != 1) {
    throw Refusal(concat("the request has format ", describeJson(format), ", and this version speaks format 1"));
  }

  // Each run builds the system again, as its keyframe and settings may differ from the last one's.
  Selection selection = selection_;
  if (isGiven(request, "keyframe")) selection.keyframe = textMember(request, "keyframe");
  plant_.reset();
  BuiltSystem built = buildWholeModel(model_, selection, PlantIs::Present);
  program_ = built.instance.takeProgram();
  if (!program_) throw Refusal(built.instance.diagnostics().back().message);
  names_.emplace(*program_);
  bindings_ = webotsBindings(*program_, built.plant);
  if (isGiven(request, "bindings")) takeSettings(*program_, *names_, bindings_, request["bindings"]);
  const auto seed = static_cast<std::uint64_t>(slotMember(*program_, request, "seed", kUint64));

  // Every device is bound before the world is reset, so that a wrong binding disturbs nothing.
  BindingFaults faults;
  const auto stepper = [&robot] { return wasInterrupted() ? Robot::Step::Ended : robot.step(); };
  plant_ = std::make_unique<WebotsPlant>(robot, *program_, bindings_, stepper, faults);
  faults.raise();
  resetWorld(robot);
  const PlantOpening opening = plant_->start(seed, selection.keyframe);
  period_ = opening.period;
  now_ = 0;
  return answerLine([&](JsonWriter& json) {
    json.key("period").exactInteger(period_);
    writePaths(json.key("sensors"), *program_, opening.sensors);
    writePaths(json.key("actuators"), *program_, opening.actuators);
    writeReadings(json, *program_, opening.readings);
  });
}

std::string PlantServer::step(const Json& request) {
  if (!plant_) throw Refusal("`start` must come before `step`");
  const Program& program = *program_;
  const Time until = later(now_, period_);
  if (slotMember(program, request, "t", kDuration) != now_ ||
      slotMember(program, request, "until", kDuration) != until) {
    throw Refusal(concat("the next step is from ", now_, " until ", until, " ns"));
  }
  std::vector<PlantCommand> commands;
  static const Json::array_t kNoCommands;
  static const Json kNoFields = Json::object();
  for (const Json& entry : isGiven(request, "commands") ? listMember(request, "commands") : kNoCommands) {
    const Time arrival = slotMember(program, entry, "arrive", kDuration);
    if (arrival < (commands.empty() ? now_ : commands.back().arrival) || arrival >= until) {
      throw Refusal("commands must be in order of `arrive`, from `t` to just before `until`");
    }
    InjectInput input = injectInput(program, *names_, textMember(entry, "to"), textMember(entry, "msg"),
                                    isGiven(entry, "payload") ? entry["payload"] : kNoFields);
    commands.push_back({arrival, input.port, input.message, std::move(input.payload.slots)});
  }
  const std::vector<ReadingInput> readings = plant_->step({std::exchange(now_, until), until, commands, {program, {}}});
  return answerLine([&](JsonWriter& json) { writeReadings(json, program, readings); });
}

}  // namespace arche::webots
