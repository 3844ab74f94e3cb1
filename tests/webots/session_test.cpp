// The session library by itself: its wire, its lease, and a session with no router.
#include "tools/webots/session/session.h"

#include <gtest/gtest.h>

#include <random>

namespace arche::phoxal {
namespace {

using namespace std::chrono_literals;
using Kind = MotorCommand::Kind;
using Verdict = FixedSourceLease::Verdict;
using Lines = std::vector<std::string>;

std::string bytesOf(std::string_view hex) {
  std::string bytes;
  for (; !hex.empty(); hex.remove_prefix(2))
    bytes += static_cast<char>(std::stoi(std::string(hex.substr(0, 2)), nullptr, 16));
  return bytes;
}

Id producer(int number) {
  Id id;
  id.bytes.front() = number;
  id.bytes.back() = 0x10;
  return id;
}

// These were measured from Phoxal's own encoder.
const std::string kClockAttachment = bytesOf(
    "85a5636f64656301a873657175656e636503af73747265616d5f706f736974696f6e81a873657175656e636500"
    "ab70726f64756365645f617483a874696d656c696e6507ae6561726c696573745f7469636b73ce00f42400"
    "ac6c61746573745f7469636b73ce00f42400a6736f7572636581a845787465726e616c82"
    "a870726f6475636572c4102a000000000000000000000000000010a56c6162656cb17765626f74732d636f6e74726f6c6c6572");
const std::string kCommandAttachment = bytesOf(
    "84a5636f64656301a873657175656e636505ab70726f64756365645f6174c0a6736f7572636581ab5061727469636970616e7482"
    "ab7061727469636970616e74a56472697665a870726f6475636572c4102a000000000000000000000000000010");
const std::string kVelocity = bytesOf("81a856656c6f63697479ca3fc00000");

TEST(PhoxalWire, AttachmentsHavePhoxalsBytesBothWays) {
  const Id id = *Id::parse("1000000000000000000000000000002a");
  EXPECT_EQ(id.text(), "1000000000000000000000000000002a");
  EXPECT_EQ(encodeAttachment({3, 0, TimeWindow{7, 16'000'000, 16'000'000}, {id, {}, "webots-controller"}}),
            kClockAttachment);
  EXPECT_EQ(encodeAttachment({5, {}, {}, {id, "drive"}}), kCommandAttachment);
  for (const std::string& bytes : {kClockAttachment, kCommandAttachment}) {
    EXPECT_EQ(encodeAttachment(decodeAttachment(bytes)), bytes);
  }
}

TEST(PhoxalWire, AnAttachmentMayHaveAnyOrderAndUnknownKeysButNotAnotherCodecOrAFloatForAnInteger) {
  const auto attachment = [](int codec, bool isFloat, std::size_t padding) {
    Packer out;
    out.map(4).text("source").map(1).text("External").map(1).text("producer").binary(std::string(16, 'x'));
    out.text("new").text(std::string(padding, ' ')).text("codec").whole(codec).text("sequence");
    return (isFloat ? out.float64(9) : out.whole(9)).bytes() + "trailing";
  };
  EXPECT_EQ(decodeAttachment(attachment(1, false, 0)).sequence, 9U);
  EXPECT_THROW(decodeAttachment(attachment(2, false, 0)), Undecodable);
  EXPECT_THROW(decodeAttachment(attachment(1, true, 0)), Undecodable);
  EXPECT_THROW(decodeAttachment(attachment(1, false, 4096)), Undecodable);
}

TEST(PhoxalWire, CommandsAreReadAsTolerantlyAsPhoxalReadsThem) {
  const std::string velocity = "81a856656c6f63697479";
  for (const auto& [hex, kind, value] :
       std::vector<std::tuple<std::string, Kind, float>>{{velocity + "ca3fc00000", Kind::Velocity, 1.5F},
                                                         {velocity + "cb3ff8000000000000ff", Kind::Velocity, 1.5F},
                                                         {velocity + "fd", Kind::Velocity, -3},
                                                         {"8102cd0100", Kind::Torque, 256},
                                                         {"a453746f70", Kind::Stop, 0},
                                                         {"81a453746f70c0", Kind::Stop, 0}}) {
    EXPECT_EQ(decodeMotorCommand(bytesOf(hex)).kind, kind) << hex;
    EXPECT_EQ(decodeMotorCommand(bytesOf(hex)).value, value) << hex;
  }
  for (const std::string& hex : Lines{"", "a473746f70", "a856656c6f63697479", velocity + "ca7fc00000",
                                      velocity + "cb7fefffffffffffff", velocity + "a131", "ddffffffff", "dbffffffff"}) {
    EXPECT_THROW(decodeMotorCommand(bytesOf(hex)), Undecodable) << hex;
  }
  EXPECT_THROW(decodeMotorCommand(std::string(100'000, '\x91')), Undecodable);
}

TEST(PhoxalWire, DamagedBytesAreDecodedOrRefusedAndCutOnesAreRefused) {
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    const bool isCommand = round % 3 == 0;
    std::string bytes = isCommand ? kVelocity : round % 3 == 1 ? kClockAttachment : kCommandAttachment;
    const auto decode = [&](std::string_view some) {
      isCommand ? (void)decodeMotorCommand(some) : (void)decodeAttachment(some);
    };
    EXPECT_THROW(decode(bytes.substr(0, random() % bytes.size())), Undecodable);
    bytes[random() % bytes.size()] = static_cast<char>(random());
    try {
      decode(bytes);
    } catch (const Undecodable&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1500);
}

struct Lease : testing::Test {
  FixedSourceLease lease{"drive", 150ms};

  void ready(int number, bool isReady = true) { lease.follow({{{producer(number), isReady}}}); }
  Verdict offer(int number, std::uint64_t sequence, const std::optional<std::string>& participant = "drive") {
    return lease.offer({{producer(number), participant}, sequence, 1s, {Kind::Velocity, static_cast<float>(sequence)}});
  }
};

TEST_F(Lease, ARejectionHasTheFirstReasonThatFitsAndChangesNothing) {
  EXPECT_EQ(offer(1, 5, "joystick"), Verdict::WrongParticipant);
  EXPECT_EQ(offer(1, 5), Verdict::SourceAbsent);
  ready(1);
  EXPECT_EQ(offer(1, 5), Verdict::Accepted);
  EXPECT_EQ(offer(1, 9, std::nullopt), Verdict::WrongParticipant);
  EXPECT_EQ(offer(2, 9), Verdict::SourceConflict);
  EXPECT_EQ(offer(1, 5), Verdict::StaleSequence);
  EXPECT_EQ(lease.held()->value, 5);
  EXPECT_EQ(offer(1, 7), Verdict::Accepted);
}

TEST_F(Lease, SilenceDropsTheCommandAtTheLimitButKeepsItsSequence) {
  ready(1);
  offer(1, 5);
  lease.expire(1150ms - 1ns);
  EXPECT_TRUE(lease.held());
  lease.expire(1150ms);
  EXPECT_FALSE(lease.held());
  EXPECT_EQ(offer(1, 5), Verdict::StaleSequence);
  offer(1, 6);
  lease.expire(std::nullopt);
  EXPECT_FALSE(lease.held());
}

TEST_F(Lease, AConflictDropsTheCommandForGoodAndASuccessorMayStartFromZero) {
  ready(1);
  offer(1, 5);
  lease.follow({{{producer(2), true}, {producer(2), false}}});
  EXPECT_FALSE(lease.held());
  ready(2);
  EXPECT_EQ(offer(1, 6), Verdict::SourceConflict);
  EXPECT_EQ(offer(2, 0), Verdict::SourceConflict);
  ready(1, false);
  EXPECT_EQ(offer(2, 0), Verdict::Accepted);
}

TEST_F(Lease, ASeventeenthReadyProducerIsAnOverflowForGood) {
  for (int i = 1; i <= 16; ++i) ready(i);
  EXPECT_EQ(offer(1, 0), Verdict::SourceConflict);
  ready(17);
  for (int i = 2; i <= 17; ++i) ready(i, false);
  EXPECT_EQ(offer(1, 0), Verdict::ReadyStateOverflow);
}

// Within one session Zenoh delivers at once, so nothing here waits.
struct Session : testing::Test {
  SimulatorSession session = SimulatorSession::inProcess("test");
  std::string root = "phoxal/" + session.execution().text() + '/';

  static std::optional<SessionError::Kind> failureOf(const std::function<void()>& action) {
    try {
      action();
    } catch (const SessionError& error) {
      return error.kind();
    }
    return std::nullopt;
  }

  void command(int number, std::uint64_t sequence) {
    session.inProcessBus().put({root + "robot/component/a/motor/m/command", kVelocity,
                                encodeAttachment({sequence, {}, {}, {producer(number), "drive"}})});
  }
};

TEST_F(Session, ItsTimeIsTakenOnceAndATokenServesOnlyUntilItsClock) {
  Lines seen;
  const auto listener = session.inProcessBus().subscribe(
      root + "**", [&](const Transport::Message& message) { seen.emplace_back(message.key.substr(root.size())); });
  Publisher battery = session.statePublisher({"pack", "battery", "cells"});
  WorldTime time = session.takeWorldTime();
  EXPECT_EQ(failureOf([&] { session.takeWorldTime(); }), SessionError::Kind::WorldTimeTaken);

  const StepToken first = time.completedStep(16);
  battery.publish(first, "\x80");
  EXPECT_EQ(failureOf([&] { battery.publish(first, std::string(kLargestMessage, ' ')); }), SessionError::Kind::Bus);
  time.publishClock(first);
  EXPECT_EQ(failureOf([&] { battery.publish(first, "\x80"); }), SessionError::Kind::StaleStep);
  EXPECT_EQ(failureOf([&] { time.publishClock(first); }), SessionError::Kind::StaleStep);
  const StepToken second = time.completedStep(32);
  time.replaceTimeline();
  EXPECT_EQ(failureOf([&] { time.publishClock(second); }), SessionError::Kind::StaleStep);
  EXPECT_NE(time.timeline(), second.timeline());
  EXPECT_EQ(time.completedStep(16).step(), 1U);
  EXPECT_EQ(seen, (Lines{"robot/component/pack/battery/cells/state", "runtime/simulation/clock"}));
}

TEST_F(Session, PresenceIsIdempotentAndGoesBeforeTime) {
  WorldTime time = session.takeWorldTime();
  Lines seen;
  const auto watcher = session.inProcessBus().watchTokens(root + "**", [&](std::string_view, bool isAlive) {
    const bool hasTime = !failureOf([&] { time.completedStep(1); });
    seen.push_back(std::string(isAlive ? "alive" : "gone") + (hasTime ? " in time" : ""));
  });
  session.present("wheel");
  session.present("wheel");
  EXPECT_EQ(session.close(), Lines());
  EXPECT_EQ(seen, (Lines{"alive in time", "gone in time"}));
  EXPECT_EQ(failureOf([&] { time.completedStep(2); }), SessionError::Kind::Bus);
  EXPECT_EQ(failureOf([&] { session.present("late"); }), SessionError::Kind::Bus);
}

TEST_F(Session, NamesThatWouldChangeAKeyAreRefused) {
  EXPECT_EQ(failureOf([&] { session.present("**"); }), SessionError::Kind::InvalidName);
  EXPECT_EQ(failureOf([&] { session.samplePublisher({"a/b", "imu", "c"}); }), SessionError::Kind::InvalidName);
  EXPECT_EQ(failureOf([&] { session.samplePublisher({"a", "motor", "c"}); }), SessionError::Kind::InvalidName);
  EXPECT_EQ(failureOf([] { SimulatorSession::inProcess(std::string(513, 'x')); }), SessionError::Kind::InvalidName);
}

TEST_F(Session, AReceiverKeepsEachProducersLastAndASeventeenthShutsIt) {
  SetpointReceiver receiver = session.setpointReceiver({"a", "motor", "m"});
  command(2, 0);
  command(1, 0);
  command(2, 1);
  const std::vector<Setpoint> setpoints = receiver.take().setpoints;
  ASSERT_EQ(setpoints.size(), 2U);
  EXPECT_EQ(setpoints[0].source.producer, producer(2));
  EXPECT_EQ(setpoints[0].sequence, 1U);
  for (int i = 1; i <= 16; ++i) command(i, 2);
  EXPECT_EQ(receiver.take().setpoints.size(), 16U);
  for (int i = 1; i <= 17; ++i) command(i, 3);
  EXPECT_TRUE(receiver.take().isShut);
  command(1, 4);
  EXPECT_TRUE(receiver.take().setpoints.empty());
}

TEST_F(Session, ReadyEventsPassOverKeysThatNameNoProducerAndHoldSixtyFour) {
  ReadyEvents events = session.readyEvents("drive");
  const std::string front = root + "liveliness/participants/drive/";
  session.inProcessBus().holdToken(front + "nobody");
  for (int i = 1; i <= 64; ++i) session.inProcessBus().holdToken(front + producer(i).text());
  const ReadyChanges ready = events.take();
  ASSERT_EQ(ready.changes.size(), 64U);
  EXPECT_EQ(ready.changes[0].producer, producer(1));
  EXPECT_FALSE(ready.someWereLost);
  session.present("drive");
  session.inProcessBus().dropTokens();
  EXPECT_TRUE(events.take().someWereLost);
}

}  // namespace
}  // namespace arche::phoxal
