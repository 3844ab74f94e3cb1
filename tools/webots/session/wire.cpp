// Encodes and decodes MessagePack with msgpack-cxx. The bytes come from other processes, so decoding bounds every size
// and checks every type.
#include "tools/webots/session/wire.h"

#include <algorithm>
#include <cmath>
#include <msgpack/pack.hpp>
#include <msgpack/unpack.hpp>
#include <random>
#include <span>

namespace arche::phoxal {
namespace {

using Object = msgpack::object;
namespace type = msgpack::type;

constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::array<std::string_view, 4> kCommandNames{"Position", "Velocity", "Torque", "Stop"};

// The limits stop a few bytes from announcing, and so allocating, a huge container.
msgpack::object_handle unpack(std::string_view bytes, std::size_t mostItems, std::size_t deepest) {
  try {
    const msgpack::unpack_limit limit(mostItems, mostItems, bytes.size(), bytes.size(), bytes.size(), deepest);
    return msgpack::unpack(bytes.data(), bytes.size(), nullptr, nullptr, limit);
  } catch (const msgpack::size_overflow&) {
    throw Undecodable("it is too large or too deeply nested, or is cut short");
  } catch (const msgpack::unpack_error&) {
    throw Undecodable("it is not MessagePack, or is cut short");
  }
}

bool isText(const Object& object, std::string_view text) {
  return object.type == type::STR && std::string_view(object.via.str.ptr, object.via.str.size) == text;
}

Undecodable wrong(std::string_view key, std::string_view what) {
  return Undecodable("`" + std::string(key) + "` " + std::string(what));
}

// A map's values by key, in any order. Unknown keys are passed over, and nil counts as absent.
class Record {
 public:
  Record(const Object& object, std::string_view name) {
    if (object.type != type::MAP) throw wrong(name, "is not a map");
    entries_ = {object.via.map.ptr, object.via.map.size};
  }

  [[nodiscard]] const Object* find(std::string_view key) const {
    const auto hasKey = [&](const msgpack::object_kv& entry) { return isText(entry.key, key); };
    if (std::ranges::count_if(entries_, hasKey) > 1) throw wrong(key, "is given twice");
    const auto found = std::ranges::find_if(entries_, hasKey);
    return found == entries_.end() || found->val.type == type::NIL ? nullptr : &found->val;
  }

  [[nodiscard]] const Object& at(std::string_view key) const {
    const Object* found = find(key);
    if (found == nullptr) throw wrong(key, "is missing");
    return *found;
  }

  [[nodiscard]] std::uint64_t whole(std::string_view key) const {
    const Object& value = at(key);
    if (value.type != type::POSITIVE_INTEGER) throw wrong(key, "is not an unsigned integer");
    return value.via.u64;
  }

  [[nodiscard]] std::string text(std::string_view key) const {
    const Object& value = at(key);
    if (value.type != type::STR) throw wrong(key, "is not a string");
    return {value.via.str.ptr, value.via.str.size};
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

 private:
  std::span<const msgpack::object_kv> entries_;
};

Id readProducer(const Record& source) {
  const Object& value = source.at("producer");
  Id id;
  if (value.type == type::BIN && value.via.bin.size == id.bytes.size()) {
    std::copy_n(value.via.bin.ptr, id.bytes.size(), id.bytes.begin());
  }
  if (!id.isValid()) throw wrong("producer", "is not a producer's id of 16 bytes");
  return id;
}

Source readSource(const Object& object) {
  const Record cases(object, "source");
  if (const Object* external = cases.find("External"); external != nullptr && cases.size() == 1) {
    const Record record(*external, "External");
    Source source{readProducer(record)};
    if (record.find("label") != nullptr) source.label = record.text("label");
    return source;
  }
  const Object* participant = cases.find("Participant");
  if (participant == nullptr || cases.size() != 1) throw wrong("source", "is neither `External` nor `Participant`");
  const Record record(*participant, "Participant");
  Source source{readProducer(record), record.text("participant")};
  if (!isIdentifier(*source.participant)) throw wrong("participant", "is not a valid name");
  return source;
}

TimeWindow readWindow(const Object& object) {
  const Record record(object, "produced_at");
  const TimeWindow window{record.whole("timeline"), record.whole("earliest_ticks"), record.whole("latest_ticks")};
  if (window.timeline == 0) throw wrong("timeline", "is 0");
  if (window.earliest > window.latest) throw wrong("earliest_ticks", "is after `latest_ticks`");
  return window;
}

MotorCommand::Kind readCommandKind(const Object& name) {
  for (std::size_t i = 0; i < kCommandNames.size(); ++i) {
    const bool isIndex = name.type == type::POSITIVE_INTEGER && name.via.u64 == i;
    if (isIndex || isText(name, kCommandNames[i])) return static_cast<MotorCommand::Kind>(i);
  }
  throw Undecodable("it is none of `Position`, `Velocity`, `Torque` and `Stop`");
}

std::optional<float> asFloat32(const Object& value) {
  if (value.type == type::FLOAT32 || value.type == type::FLOAT64) return static_cast<float>(value.via.f64);
  if (value.type == type::POSITIVE_INTEGER) return static_cast<float>(value.via.u64);
  if (value.type == type::NEGATIVE_INTEGER) return static_cast<float>(value.via.i64);
  return std::nullopt;
}

struct StringStream {
  std::string& bytes;

  // NOLINTNEXTLINE(readability-make-member-function-const): msgpack takes only one that is not
  void write(const char* data, std::size_t size) { bytes.append(data, size); }
};

}  // namespace

Id Id::random() {
  std::random_device entropy;
  Id id;
  for (std::uint8_t& byte : id.bytes) byte = static_cast<std::uint8_t>(entropy());
  if (!id.isValid()) id.bytes.back() |= 0x10U;
  return id;
}

std::optional<Id> Id::parse(std::string_view text) {
  Id id;
  if (text.size() != 2 * id.bytes.size() || text.find_first_not_of(kHexDigits) != std::string_view::npos) return {};
  for (std::size_t i = 0; i < id.bytes.size(); ++i) {
    id.bytes[id.bytes.size() - 1 - i] = kHexDigits.find(text[2 * i]) * 16 + kHexDigits.find(text[2 * i + 1]);
  }
  return id.isValid() ? std::optional(id) : std::nullopt;
}

std::string Id::text() const {
  std::string text;
  for (const std::uint8_t byte : bytes) text.insert(text.begin(), {kHexDigits[byte / 16], kHexDigits[byte % 16]});
  return text;
}

bool isIdentifier(std::string_view name) {
  return !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string_view::npos;
}

std::string_view nameOf(MotorCommand::Kind kind) { return kCommandNames[static_cast<std::size_t>(kind)]; }

Attachment decodeAttachment(std::string_view bytes) {
  if (bytes.size() > kLargestAttachment) throw Undecodable("it is longer than 4096 bytes");
  const msgpack::object_handle handle = unpack(bytes, bytes.size(), 32);
  const Record record(handle.get(), "attachment");
  if (record.whole("codec") != 1) throw wrong("codec", "is not 1");
  Attachment attachment{.sequence = record.whole("sequence"), .source = readSource(record.at("source"))};
  if (const Object* position = record.find("stream_position")) {
    attachment.streamPosition = Record(*position, "stream_position").whole("sequence");
  }
  if (const Object* window = record.find("produced_at")) attachment.producedAt = readWindow(*window);
  return attachment;
}

MotorCommand decodeMotorCommand(std::string_view bytes) {
  if (bytes.size() > kLargestMessage) throw Undecodable("it is longer than 16 MiB");
  const msgpack::object_handle handle = unpack(bytes, 4, 4);
  const Object& root = handle.get();
  const bool hasValue = root.type == type::MAP && root.via.map.size == 1;
  const MotorCommand::Kind kind = readCommandKind(hasValue ? root.via.map.ptr->key : root);
  const Object value = hasValue ? root.via.map.ptr->val : Object();
  if (kind == MotorCommand::Kind::Stop) {
    if (value.type != type::NIL) throw wrong("Stop", "takes no value");
    return {};
  }
  const std::optional<float> number = asFloat32(value);
  if (!number || !std::isfinite(*number)) throw wrong(nameOf(kind), "needs a finite number");
  return {kind, *number};
}

std::string encodeAttachment(const Attachment& attachment) {
  Packer out;
  out.map(attachment.streamPosition ? 5 : 4).text("codec").whole(1).text("sequence").whole(attachment.sequence);
  if (attachment.streamPosition) out.text("stream_position").map(1).text("sequence").whole(*attachment.streamPosition);
  out.text("produced_at");
  if (const std::optional<TimeWindow>& window = attachment.producedAt) {
    out.map(3).text("timeline").whole(window->timeline);
    out.text("earliest_ticks").whole(window->earliest).text("latest_ticks").whole(window->latest);
  } else {
    out.nil();
  }
  const Source& source = attachment.source;
  const std::string producer(source.producer.bytes.begin(), source.producer.bytes.end());
  out.text("source").map(1);
  if (source.participant) {
    out.text("Participant").map(2).text("participant").text(*source.participant).text("producer").binary(producer);
  } else {
    out.text("External").map(2).text("producer").binary(producer).text("label");
    source.label ? out.text(*source.label) : out.nil();
  }
  return out.bytes();
}

template <typename Write>
Packer& Packer::with(Write write) {
  StringStream stream{bytes_};
  msgpack::packer<StringStream> packer(stream);
  write(packer);
  return *this;
}

Packer& Packer::map(std::size_t entries) {
  return with([&](auto& packer) { packer.pack_map(entries); });
}

Packer& Packer::array(std::size_t items) {
  return with([&](auto& packer) { packer.pack_array(items); });
}

Packer& Packer::text(std::string_view value) {
  return with([&](auto& packer) { packer.pack_str(value.size()).pack_str_body(value.data(), value.size()); });
}

Packer& Packer::binary(std::string_view value) {
  return with([&](auto& packer) { packer.pack_bin(value.size()).pack_bin_body(value.data(), value.size()); });
}

Packer& Packer::whole(std::uint64_t value) {
  return with([&](auto& packer) { packer.pack_uint64(value); });
}

Packer& Packer::float32(float value) {
  return with([&](auto& packer) { packer.pack_float(value); });
}

Packer& Packer::float64(double value) {
  return with([&](auto& packer) { packer.pack_double(value); });
}

Packer& Packer::boolean(bool value) {
  return with([&](auto& packer) { value ? packer.pack_true() : packer.pack_false(); });
}

Packer& Packer::nil() {
  return with([](auto& packer) { packer.pack_nil(); });
}

}  // namespace arche::phoxal
