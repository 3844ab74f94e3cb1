// Every value is read through a node that knows its own path, so that a fault in a long manifest is named by its place.
#include "tools/webots/host/manifest.h"

#include <algorithm>
#include <cmath>

#include "engine/base/encoding.h"
#include "engine/base/json.h"
#include "engine/base/text.h"
#include "tools/webots/session/wire.h"

namespace arche::webots {
namespace {

constexpr std::string_view kSchema = "phoxal/manifest/v0";

// Those of CapabilityKind, in order, then the three that are not simulated.
const std::vector<std::string> kKinds{
    "motor", "encoder", "imu",    "accelerometer", "gyroscope", "magnetometer",   "range", "camera", "depth",
    "gnss",  "lidar",   "mmwave", "microphone",    "battery",   "emergency_stop", "led",   "speaker"};

// An object of the manifest, which knows the way to it. Null and a missing key are the same.
class Node {
 public:
  Node(const Json& json, std::string path) : json_(json), path_(std::move(path)) {
    if (!json.is_object()) {
      throw Refusal(concat(path_.empty() ? "the manifest" : path_, " must be an object, not ", describeJson(json)));
    }
  }

  [[nodiscard]] Refusal fault(const std::string& key, std::string_view what) const {
    return Refusal(concat(pathTo(key), ' ', what));
  }

  [[nodiscard]] std::vector<std::string> keys() const {
    std::vector<std::string> keys;
    for (auto entry = json_.begin(); entry != json_.end(); ++entry) keys.push_back(entry.key());
    return keys;
  }

  // Unknown keys are passed over, but a misspelt one must not pass for one that was left out.
  [[nodiscard]] bool has(const std::string& key) const {
    if (const auto found = json_.find(key); found != json_.end()) return !found->is_null();
    if (const auto near = nearestName(key, keys())) throw fault(*near, concat("is unknown; did you mean `", key, "`?"));
    return false;
  }

  [[nodiscard]] Node child(const std::string& key) const { return {at(key), pathTo(key)}; }

  [[nodiscard]] std::string text(const std::string& key) const {
    if (!at(key).is_string()) throw mustBe(key, "a string");
    return at(key).get<std::string>();
  }

  // Its position among `choices`.
  [[nodiscard]] std::size_t choice(const std::string& key, const std::vector<std::string>& choices) const {
    const std::string value = text(key);
    const auto found = std::ranges::find(choices, value);
    if (found != choices.end()) return found - choices.begin();
    throw fault(key, withCure(concat("cannot be ", describeJson(at(key))), suggestion(value, choices)));
  }

  [[nodiscard]] double number(const std::string& key, std::string_view what, bool (*isAllowed)(double)) const {
    if (!at(key).is_number() || !isAllowed(at(key).get<double>())) throw mustBe(key, what);
    return at(key).get<double>();
  }

 private:
  [[nodiscard]] std::string pathTo(const std::string& key) const { return path_.empty() ? key : path_ + '.' + key; }

  [[nodiscard]] const Json& at(const std::string& key) const {
    const auto found = json_.find(key);
    if (found != json_.end() && !found->is_null()) return *found;
    const auto near = found == json_.end() ? nearestName(key, keys()) : std::nullopt;
    throw fault(key, near ? concat("is missing; is `", *near, "` meant to be it?") : "is missing");
  }

  [[nodiscard]] Refusal mustBe(const std::string& key, std::string_view what) const {
    return fault(key, concat("must be ", what, ", not ", describeJson(at(key))));
  }

  const Json& json_;
  std::string path_;
};

// The bounds keep every period within a run's nanoseconds, and every amount within a float32.
double readRate(const Node& node, const std::string& key) {
  return node.number(key, "a rate in Hz, from 1e-6 up", [](double hz) { return hz >= 1e-6; });
}

double readAmount(const Node& node, const std::string& key) {
  return node.number(key, "a number above 0", [](double amount) { return amount > 1e-30 && amount < 1e30; });
}

int readPixels(const Node& node, const std::string& key) {
  const auto isCount = [](double count) { return count >= 1 && count <= 65'535 && count == std::floor(count); };
  return static_cast<int>(node.number(key, "a whole number from 1 to 65535", isCount));
}

void readFields(const Node& node, Capability& capability) {
  using enum CapabilityKind;
  const CapabilityKind kind = capability.kind;
  if (kind != Motor) capability.samplingHz = capability.publishHz = readRate(node, "publish_rate_hz");
  if (kind == Motor || kind == Encoder) {
    capability.gearRatio = node.number("gear_ratio", "a number other than 0", [](double ratio) { return ratio != 0; });
  }
  if (kind == Camera || kind == Depth) {
    capability.width = readPixels(node, "width_px");
    capability.height = readPixels(node, "height_px");
  }
  if (kind == Motor) {
    capability.command = static_cast<Motor::Mode>(node.choice("command", {"position", "velocity", "torque"}));
  } else if (kind == Camera) {
    capability.isMono = node.choice("mode", {"mono", "rgb"}) == 0;
  } else if (kind == Lidar) {
    capability.givesPoints = node.choice("output", {"points", "ranges"}) == 0;
  } else if (kind == Range) {
    const auto isDistance = [](double metres) { return metres >= 0 && metres < 1e30; };
    capability.minRange = static_cast<float>(node.number("min_range_m", "a distance of 0 or more", isDistance));
    capability.maxRange = static_cast<float>(readAmount(node, "max_range_m"));
    if (capability.maxRange < capability.minRange) throw node.fault("max_range_m", "is less than `min_range_m`");
  } else if (kind == Battery) {
    capability.volts = static_cast<float>(readAmount(node, "voltage_v"));
    capability.ampereHours = readAmount(node, "capacity_ah");
  }
}

void checkIdentifier(const Node& owner, const std::string& id) {
  if (!phoxal::isIdentifier(id)) throw owner.fault(id, "is not a valid name; use only a-z, 0-9, _ and -");
}

// How a world models each capability of a type.
std::optional<Node> readSimulated(const Node& type, const Node& declared) {
  if (!type.has("simulation") || !type.child("simulation").has("capabilities")) return std::nullopt;
  Node simulated = type.child("simulation").child("capabilities");
  const std::vector<std::string> ids = declared.keys();
  for (const std::string& id : simulated.keys()) {
    if (std::ranges::count(ids, id) == 0) {
      throw simulated.fault(id, withCure("is not one of the type's capabilities", suggestion(id, ids)));
    }
    const std::string kind = declared.child(id).text("kind");
    if (simulated.child(id).text("kind") == kind) continue;
    throw simulated.child(id).fault("kind", concat("must be \"", kind, "\", as the capability's is"));
  }
  return simulated;
}

void readCapabilities(const std::string& instance, const Node& type, Manifest& manifest) {
  if (!type.has("capabilities")) return;
  const Node declared = type.child("capabilities");
  const std::optional<Node> simulated = readSimulated(type, declared);
  for (const std::string& id : declared.keys()) {
    checkIdentifier(declared, id);
    const Node node = declared.child(id);

    // Three kinds are not simulated: two are refused, and an emergency stop is left out.
    const std::size_t kind = node.choice("kind", kKinds);
    if (kKinds[kind] == "led" || kKinds[kind] == "speaker") {
      throw declared.fault(id, concat("is of the kind `", kKinds[kind], "`, which no participant may command, so `",
                                      instance, "` cannot be simulated; take the capability or the component out"));
    }
    Capability capability{instance, id, static_cast<CapabilityKind>(kind)};
    if (kKinds[kind] == "emergency_stop") {
      manifest.skipped.push_back(capability.name());
      continue;
    }

    // The rest take their fields from the declaration, and their sampling rate from the world's model of them.
    readFields(node, capability);
    if (simulated && std::ranges::count(simulated->keys(), id) > 0 && simulated->child(id).has("sampling_period_hz")) {
      capability.samplingHz = readRate(simulated->child(id), "sampling_period_hz");
    }
    const auto battery = std::ranges::find(manifest.capabilities, CapabilityKind::Battery, &Capability::kind);
    if (capability.kind == CapabilityKind::Battery && battery != manifest.capabilities.end()) {
      throw Refusal(concat(battery->name(), " and ", capability.name(),
                           " are both batteries, and a Webots robot has one; take one out"));
    }
    manifest.capabilities.push_back(std::move(capability));
  }
}

}  // namespace

std::string_view kindName(CapabilityKind kind) { return kKinds[static_cast<std::size_t>(kind)]; }

Manifest parseManifest(std::string_view bytes) {
  const DecodedText decoded = decodeText(bytes, NoBreakSpaces::KeepInStrings);
  if (decoded.firstFault) throw Refusal("this is not UTF-8 text; save it as UTF-8");
  const Json document = parseJson(decoded.text);
  const Node root(document, "");
  if (const std::string schema = root.text("schema"); schema != kSchema) {
    throw root.fault("schema", concat("is \"", schema, "\", and this version reads only \"", kSchema, '"'));
  }
  Manifest manifest{.robot = root.text("id")};
  const Node components = root.child("components");
  const Node types = root.child("component_types");
  const std::vector<std::string> typeNames = types.keys();
  for (const std::string& id : components.keys()) {
    checkIdentifier(components, id);
    if (id.find("__") != std::string::npos) throw components.fault(id, "has `__` in its name; use one underscore");
    const Node instance = components.child(id);
    if (instance.has("driver")) {
      (void)instance.child("driver");
      manifest.drivers.push_back(id);
    }
    readCapabilities(id, types.child(typeNames[instance.choice("type", typeNames)]), manifest);
  }
  return manifest;
}

}  // namespace arche::webots
