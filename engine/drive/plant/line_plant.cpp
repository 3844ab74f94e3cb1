// Writes requests and checks answers. A plant is someone's own script, so every slip gets a sentence that names it. The
// worst is an extra line, which would leave every later reading one step late, so silence is checked before each
// request.
#include "engine/drive/plant/line_plant.h"

#include <algorithm>
#include <optional>

#include "engine/base/encoding.h"
#include "engine/base/json.h"
#include "engine/base/json_writer.h"
#include "engine/base/text.h"

namespace arche {
namespace {

constexpr std::string_view kStopRequest = "{\"op\":\"stop\"}\n";

std::string excerpt(std::string_view line) {
  constexpr std::size_t kLongest = 200;
  return decodeText(line.substr(0, kLongest)).text + (line.size() > kLongest ? "..." : "");
}

// A key may be left out, and unknown ones are allowed, but a near miss must not pass for an absent key.
const Json* findMember(const Json& object, const std::string& key) {
  if (const auto found = object.find(key); found != object.end()) return found->is_null() ? nullptr : &*found;
  for (auto entry = object.begin(); entry != object.end(); ++entry) {
    if (nearestName(entry.key(), std::span(&key, 1))) {
      throw Refusal(concat("the key `", entry.key(), "` is unknown; did you mean `", key, "`?"));
    }
  }
  return nullptr;
}

const Json& requiredMember(const Json& object, const std::string& key) {
  const Json* found = findMember(object, key);
  if (found == nullptr) throw Refusal(concat("the key `", key, "` is missing"));
  return *found;
}

const Json::array_t& listMember(const Json& object, const std::string& key) {
  static const Json::array_t kEmpty;
  const Json* found = findMember(object, key);
  if (found == nullptr) return kEmpty;
  if (!found->is_array()) throw Refusal(concat('`', key, "` must be an array, not ", describeJson(*found)));
  return found->get_ref<const Json::array_t&>();
}

const std::string& asString(const Json& value, std::string_view what) {
  if (!value.is_string()) throw Refusal(concat(what, " must be a string, not ", describeJson(value)));
  return value.get_ref<const std::string&>();
}

bool holdsReadings(std::string_view line) {
  const Json answer = Json::parse(line, nullptr, false);
  return answer.is_object() && answer.contains("messages") && !answer["messages"].empty();
}

// A plant that once answered twice is an answer behind from then on, so its last readings come after `stop`. Anything
// else that comes then is harmless, such as a goodbye or an acknowledgement.
void refuseLateReadings(std::string_view text) {
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    if (holdsReadings(text.substr(0, end))) throw unaskedLine(text);
    text.remove_prefix(end);
  }
}

class LinePlant : public Plant {
 public:
  LinePlant(const Program& program, std::unique_ptr<LineChannel> channel, std::string bindings)
      : program_(program), names_(program), channel_(std::move(channel)), bindings_(std::move(bindings)) {}
  LinePlant(const LinePlant&) = delete;
  LinePlant& operator=(const LinePlant&) = delete;
  ~LinePlant() override { channel_->close(kStopRequest); }

  PlantOpening start(std::uint64_t seed, const std::string& keyframe) override {
    request_.clear();
    JsonWriter json(request_);
    json.beginObject();
    json.key("op").value("start");
    json.key("format").value(1);
    json.key("seed").exactInteger(seed);
    json.key("keyframe").valueOrNull(keyframe);
    if (!bindings_.empty()) json.key("bindings").next() += bindings_;
    json.endObject();
    request_ += '\n';

    PlantOpening opening;
    exchange([&](const Json& answer) {
      opening.period = readPeriod(answer);
      sensors_ = opening.sensors = readPorts(answer, "sensors", false);
      std::ranges::sort(sensors_);
      opening.actuators = readPorts(answer, "actuators", true);
      opening.readings = readMessages(answer);
      if (findMember(answer, "pose") != nullptr) poses_.emplace(opening.period);
      notePose(answer, 0);
    });
    return opening;
  }

  std::vector<ReadingInput> step(const PlantStep& step) override {
    request_.clear();
    JsonWriter json(request_);
    json.beginObject();
    json.key("op").value("step");
    json.key("t").exactInteger(step.from);
    json.key("until").exactInteger(step.until);
    json.key("commands").array(step.commands, [&](const PlantCommand& command) {
      const Message& message = program_.messages[command.message];
      json.beginObject();
      json.key("to").value(program_.ports[command.port].path);
      json.key("msg").value(message.name);
      step.values.appendJson(json.key("payload").next(), message.type, command.payload.data());
      json.key("arrive").exactInteger(command.arrival);
      json.endObject();
    });
    json.endObject();
    request_ += '\n';

    std::vector<ReadingInput> readings;
    exchange([&](const Json& answer) {
      readings = readMessages(answer);
      notePose(answer, step.until);
    });
    return readings;
  }

  void finish() override {
    requireSilence();
    channel_->close(kStopRequest);
    refuseLateReadings(channel_->unasked());
  }

  [[nodiscard]] const PoseTrack* poses() const override { return poses_ ? &*poses_ : nullptr; }

 private:
  // Another plant may have a `pose` that means something else, so one that does not fit is no fault.
  void notePose(const Json& answer, Time time) {
    if (!poses_) return;
    const Json* pose = findMember(answer, "pose");
    const bool fits = pose != nullptr && pose->is_array() && (time == 0 || pose->size() == poses_->width()) &&
                      std::ranges::all_of(*pose, &Json::is_number);
    fits ? poses_->add(time, pose->get<std::vector<float>>()) : poses_.reset();
  }

  void requireSilence() {
    if (const std::string_view text = trimmed(channel_->unasked()); !text.empty()) throw unaskedLine(text);
  }

  template <typename Read>
  void exchange(const Read& read) {
    requireSilence();
    const std::string_view line = channel_->ask(request_);
    if (!trimmed(line).starts_with('{')) {
      throw PlantFailure(concat("the plant wrote a malformed line, which is not a JSON object: ", excerpt(line),
                                "; anything but an answer belongs on its standard error"));
    }
    Json answer;
    try {
      answer = parseJson(line);
    } catch (const Refusal& refusal) {
      throw PlantFailure(concat("the plant wrote a malformed line: ", excerpt(line), "; it is ", refusal.what()));
    }
    if (const auto error = answer.find("error"); error != answer.end() && !error->is_null()) {
      throw PlantFailure(
          concat("the plant reports an error: ", error->is_string() ? error->get<std::string>() : error->dump()));
    }
    try {
      read(answer);
    } catch (const Refusal& refusal) {
      throw PlantFailure(concat("the plant's answer is wrong: ", refusal.what()));
    }
  }

  [[nodiscard]] Time readPeriod(const Json& answer) const {
    const Time period =
        readLiteral(program_, kDuration, requiredMember(answer, "period"), "`period`, in nanoseconds,").slots[0];
    if (period <= 0 || period > kLongestRun)
      throw Refusal(concat("`period` must be from 1 ns to 100 years, not ", period));
    return period;
  }

  [[nodiscard]] Index portNamed(const std::string& path) const {
    try {
      return names_.port(path);
    } catch (const Refusal& refusal) {
      throw Refusal(concat("the port `", path, "` is unknown: ", refusal.what()));
    }
  }

  [[nodiscard]] std::vector<Index> readPorts(const Json& answer, const std::string& key, bool areInputs) const {
    std::vector<Index> ports;
    for (const Json& entry : listMember(answer, key)) {
      const std::string& path = asString(entry, concat("each of `", key, '`'));
      ports.push_back(portNamed(path));
      if (program_.definitionOf(ports.back()).isInput == areInputs) continue;
      throw Refusal(
          concat('`', path, "` is an ", areInputs ? "out" : "in", " port, so it cannot be among `", key, '`'));
    }
    return ports;
  }

  [[nodiscard]] std::vector<ReadingInput> readMessages(const Json& answer) const {
    static const Json kNoFields = Json::object();
    std::vector<ReadingInput> readings;
    for (const Json& entry : listMember(answer, "messages")) {
      if (!entry.is_object()) throw Refusal(concat("a message must be an object, not ", describeJson(entry)));
      const std::string& from = asString(requiredMember(entry, "from"), "`from`");
      if (!std::ranges::binary_search(sensors_, portNamed(from))) {
        throw Refusal(concat("the port `", from, "` is not among the `sensors` that it listed at the start"));
      }
      const Json* payload = findMember(entry, "payload");
      readings.push_back({outgoingMessage(program_, names_, from, asString(requiredMember(entry, "msg"), "`msg`"),
                                          payload == nullptr ? kNoFields : *payload)});
    }
    return readings;
  }

  const Program& program_;
  Names names_;
  std::unique_ptr<LineChannel> channel_;
  std::string bindings_;
  std::vector<Index> sensors_;  // sorted
  std::string request_;
  std::optional<PoseTrack> poses_;
};

}  // namespace

PlantFailure unaskedLine(std::string_view text) {
  return PlantFailure(concat("the plant answered twice, or wrote a line unasked, so its last readings may be late: ",
                             excerpt(trimmed(text.substr(0, text.find('\n')))),
                             "; it must write one line for each request, and anything else to its standard error"));
}

std::unique_ptr<Plant> linePlant(const Program& program, std::unique_ptr<LineChannel> channel, std::string bindings) {
  return std::make_unique<LinePlant>(program, std::move(channel), std::move(bindings));
}

}  // namespace arche
