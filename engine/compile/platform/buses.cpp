// Buses, the frames of their messages, and which routes each carries.
#include <algorithm>
#include <map>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/compile/declarations.h"
#include "engine/compile/platform/deployment.h"
#include "engine/compile/vocabulary.h"
#include "engine/program/string_slots.h"

namespace arche {
namespace {

constexpr std::int64_t kCanBytes = 8;

// A bus while it is being built.
struct Draft {
  Bus bus;
  Span heading;
  bool isExtended = false;
  std::map<Index, FrameFormat> frames;  // by message
  std::set<Index> written;              // the messages that have a `frame`
  std::map<Index, Index> directions;    // of a UART: for each listed part that sends, its place among them
  Index firstChannel = 0;
};

// A bus that lists a part, or a composite around it.
struct Station {
  Index bus = kNone;
  Index listed = kNone;
};

// The bus of a route, and the listed parts at its ends.
struct Crossing {
  Index bus = kNone;
  Index from = kNone;
  Index to = kNone;
};

class BusBuilder {
 public:
  BusBuilder(Deployment& deployment, const Names& names)
      : deployment_(deployment), program_(deployment.program), names_(names) {}

  void build() {
    deployment_.forEach(PlatformDecl::Kind::Bus, [this](const Deployed& member) { addBus(member); });
    if (drafts_.empty() || deployment_.unit.diagnostics.hasErrors()) return;
    std::vector<Crossing> crossings(program_.routes.size());
    for (Index route = 0; route < crossings.size(); ++route)
      deployment_.unit.diagnostics.attempt([&] { crossings[route] = carry(program_.routes[route]); });
    for (Draft& draft : drafts_) finish(draft);
    for (const auto& [bus, from, to] : crossings) {
      deployment_.platform.carriages.push_back(
          bus == kNone ? Carriage{} : Carriage{channelOf(drafts_[bus], from), channelOf(drafts_[bus], to)});
    }
  }

 private:
  void addBus(const Deployed& member) {
    BlockReader block(deployment_.assembly, member, member.decl->properties, "a bus", vocabulary().bus);
    Draft draft{{member.name}, member.decl->name.span};
    draft.bus.place = deployment_.unit.place(draft.heading);
    draft.bus.kind =
        static_cast<BusKind>(BlockReader::choice(block.require("kind", "can"), vocabulary().busKinds, "kind of bus"));
    draft.bus.bitrate = block.integerIn(block.require("bitrate", "500k"), 1, limits::kBitrate, "a bitrate");
    draft.isExtended = readExtended(draft, block);
    const auto parts = block.parts(names_, block.require("parts", "[door, dash]"));
    std::map<std::pair<bool, Index>, std::string_view> ids;
    for (const FrameDecl& frame : member.decl->frames)
      deployment_.unit.diagnostics.attempt([&] { addFrame(draft, member, frame, ids); });
    for (const auto& [part, span] : parts) busesOfParts_[part].insert(sizeOf(drafts_));
    drafts_.push_back(std::move(draft));
  }

  static const Expr* onlyOnCan(const Draft& draft, const BlockReader& block, std::string_view name) {
    const Expr* value = block.find(name);
    if (value == nullptr || draft.bus.kind == BusKind::Can) return value;
    throw SourceError(value->span, concat("only a `can` bus has `", name, "`; remove this"));
  }

  static bool readExtended(const Draft& draft, BlockReader& block) {
    const Expr* value = onlyOnCan(draft, block, "extended");
    return value == nullptr ? draft.isExtended : block.constants().evaluate(*value, kBool).slots[0] != 0;
  }

  [[nodiscard]] FrameFormat plainFormat(const Draft& draft, Index message) const {
    const Index type = program_.messages[message].type;
    FrameFormat format{message, 0, draft.isExtended, static_cast<Index>(packedSize(program_, type))};
    forEachString(program_, type, 0, [&](Index /*slot*/) { format.hasStrings = true; });
    format.hasLists = deployment_.unit.holdsList(type);
    return format;
  }

  void addFrame(Draft& draft, const Deployed& member, const FrameDecl& frame,
                std::map<std::pair<bool, Index>, std::string_view>& ids) {
    const Name& name = frame.message;
    FrameFormat format = plainFormat(draft, resolveMessage(deployment_.unit, name));
    if (!draft.written.insert(format.message).second)
      throw SourceError(name.span, concat(name.text, " has a frame on this bus already; keep one"));
    BlockReader block(deployment_.assembly, member, frame.properties, "a frame", vocabulary().frame);
    const bool isCan = draft.bus.kind == BusKind::Can;
    format.isExtended = readExtended(draft, block);
    if (const Expr* bytes = block.find("bytes")) {
      format.bytes = static_cast<Index>(
          block.integerIn(*bytes, 0, isCan ? kCanBytes : limits::kFrameBytes, isCan ? "a CAN frame's bytes" : "bytes"));
      format.hasStrings = format.hasLists = false;
    }
    const Expr* id = onlyOnCan(draft, block, "id");
    if (isCan) {
      if (id == nullptr) throw SourceError(name.span, "a CAN frame needs its `id`; add it, as in `id: 0x100`");
      format.id = readId(block, *id, format.isExtended);
      if (const auto [other, isNew] = ids.try_emplace({format.isExtended, format.id}, name.text); !isNew)
        throw SourceError(id->span, concat(other->second, " has this id already; give each message its own"));
      if (format.bytes > kCanBytes || format.hasStrings) {
        throw SourceError(
            name.span,
            concat(name.text, format.hasStrings ? " has a string" : concat(" packs into ", format.bytes, " bytes"),
                   ", and a CAN frame holds 8 bytes at most; give it smaller fields, or write its `bytes`"));
      }
    }
    draft.frames.emplace(format.message, format);
  }

  static Index readId(BlockReader& block, const Expr& id, bool isExtended) {
    constexpr Slot kLastStandard = (1 << 11) - 1;
    constexpr Slot kLastExtended = (1 << 29) - 1;
    const Slot number = block.integerIn(id, 0, kLastExtended, "a CAN id");
    if (number > kLastStandard && !isExtended)
      throw SourceError(id.span, "a standard CAN id is 0x7FF at most; for 29 bits add `extended: true`");
    return static_cast<Index>(number);
  }

  // The innermost comes first.
  [[nodiscard]] std::vector<Station> stationsOf(Index port) const {
    std::vector<Station> stations;
    for (Index part = program_.ports[port].part; part != kNone; part = program_.parts[part].parent) {
      const auto buses = busesOfParts_.find(part);
      if (buses == busesOfParts_.end()) continue;
      for (const Index bus : buses->second) stations.push_back({bus, part});
    }
    std::ranges::stable_sort(stations, {}, &Station::bus);
    stations.erase(std::ranges::unique(stations, {}, &Station::bus).begin(), stations.end());
    return stations;
  }

  // Both what it sends and what may come back.
  [[nodiscard]] std::vector<Index> messagesOn(const Route& route) const {
    std::vector<Index> messages;
    for (const Index port : {route.from, route.to}) {
      for (const PortMessage& sent : program_.definitionOf(port).sends) messages.push_back(sent.message);
    }
    return messages;
  }

  [[nodiscard]] std::vector<Crossing> candidatesFor(const Route& route) const {
    std::vector<Crossing> found;
    const std::vector<Station> far = stationsOf(route.to);
    for (const Station& near : stationsOf(route.from)) {
      const auto other = std::ranges::lower_bound(far, near.bus, {}, &Station::bus);
      if (other != far.end() && other->bus == near.bus && other->listed != near.listed)
        found.push_back({near.bus, near.listed, other->listed});
    }
    if (found.size() < 2) return found;

    // Two parts may share several buses. A `frame` then says which, and without one CAN is out of the question.
    const std::vector<Index> messages = messagesOn(route);
    const auto claim = [&](const Crossing& crossing) {
      const Draft& draft = drafts_[crossing.bus];
      if (std::ranges::any_of(messages, [&](Index message) { return draft.written.contains(message); })) return 2;
      return draft.bus.kind == BusKind::Can ? 0 : 1;
    };
    const int strongest = claim(std::ranges::max(found, {}, claim));
    std::erase_if(found, [&](const Crossing& crossing) { return claim(crossing) < strongest; });
    return found;
  }

  Crossing carry(const Route& route) {
    // Only the user sends from an in port.
    if (program_.definitionOf(route.from).isInput) return {};
    const std::vector<Crossing> candidates = candidatesFor(route);
    if (candidates.empty()) return {};
    Draft& draft = drafts_[candidates[0].bus];
    const std::string link = concat(program_.ports[route.from].path, " -> ", program_.ports[route.to].path);
    if (candidates.size() > 1) {
      throw SourceError(drafts_[candidates[1].bus].heading,
                        concat("both this bus and ", draft.bus.name, " would carry `", link,
                               "`; give its messages a `frame` on one of them only"));
    }
    for (const Index message : messagesOn(route)) {
      if (draft.frames.contains(message)) continue;
      const std::string& name = program_.messages[message].name;
      if (draft.bus.kind == BusKind::Can) {
        throw SourceError(draft.heading, concat(name, " crosses this bus on `", link, "`, and has no id; add `frame ",
                                                name, " { id: 0x100 }`"));
      }
      draft.frames.emplace(message, plainFormat(draft, message));
    }
    for (const Index part : {candidates[0].from, candidates[0].to}) draft.directions.emplace(part, 0);
    return candidates[0];
  }

  void finish(Draft& draft) {
    Platform& platform = deployment_.platform;
    const Index row = sizeOf(platform.buses);
    if (draft.directions.empty() && !deployment_.unit.diagnostics.hasErrors())
      deployment_.unit.diagnostics.warning(draft.heading,
                                           "this bus carries no link; list the parts at both ends of one");
    draft.firstChannel = sizeOf(platform.channels);
    if (draft.bus.kind != BusKind::Uart) draft.directions.clear();
    for (auto& [part, direction] : draft.directions) {
      direction = sizeOf(platform.channels) - draft.firstChannel;
      platform.channels.push_back({concat(draft.bus.name, " from ", program_.parts[part].path), row});
    }
    if (draft.directions.empty()) platform.channels.push_back({draft.bus.name, row});
    for (const auto& entry : draft.frames) draft.bus.frames.push_back(entry.second);
    platform.buses.push_back(std::move(draft.bus));
  }

  static Index channelOf(const Draft& draft, Index sender) {
    return draft.firstChannel + (draft.directions.empty() ? 0 : draft.directions.at(sender));
  }

  Deployment& deployment_;
  const Program& program_;
  const Names& names_;
  std::vector<Draft> drafts_;
  std::map<Index, std::set<Index>> busesOfParts_;  // that list it itself
};

}  // namespace

void addBuses(Deployment& deployment, const Names& names) { BusBuilder(deployment, names).build(); }

}  // namespace arche
