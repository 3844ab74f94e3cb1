// Handles share one connection with the session, so each can move to another thread. What arrives on Zenoh's threads
// waits in an inbox until the adapter takes it, between two steps of its world.
#include "tools/webots/session/session.h"

#include <algorithm>
#include <mutex>
#include <random>
#include <utility>

namespace arche::phoxal {
namespace {

using Kind = SessionError::Kind;

constexpr std::size_t kLongestLabel = 512;
constexpr std::size_t kMostReadyChanges = 64;

enum class Semantics : std::uint8_t { Sample, State, Setpoint };

struct Leaf {
  std::string_view kind;
  Semantics semantics;
  std::string_view name;
};

constexpr Leaf kLeaves[] = {
    {"motor", Semantics::Setpoint, "command"},  {"encoder", Semantics::Sample, "sample"},
    {"imu", Semantics::Sample, "sample"},       {"accelerometer", Semantics::Sample, "sample"},
    {"gyroscope", Semantics::Sample, "sample"}, {"magnetometer", Semantics::Sample, "sample"},
    {"range", Semantics::Sample, "sample"},     {"gnss", Semantics::Sample, "sample"},
    {"camera", Semantics::Sample, "frame"},     {"depth", Semantics::Sample, "frame"},
    {"microphone", Semantics::Sample, "frame"}, {"lidar", Semantics::Sample, "scan"},
    {"mmwave", Semantics::Sample, "scan"},      {"battery", Semantics::State, "state"},
};

std::string checkedName(const std::string& name) {
  if (isIdentifier(name)) return name;
  throw SessionError(Kind::InvalidName, '`' + name + "` cannot be in a key; use only a-z, 0-9, _ and -");
}

std::string checkedLabel(const std::string& label) {
  if (!label.empty() && label.size() <= kLongestLabel) return label;
  throw SessionError(Kind::InvalidName, "a session's label must have from 1 to 512 bytes");
}

std::string pathOf(const Topic& topic, Semantics semantics) {
  const Leaf* leaf = std::ranges::find(kLeaves, topic.kind, &Leaf::kind);
  if (leaf == std::end(kLeaves) || leaf->semantics != semantics) {
    throw SessionError(Kind::InvalidName, "a capability of the kind `" + topic.kind + "` has no such topic");
  }
  return "robot/component/" + checkedName(topic.instance) + '/' + topic.kind + '/' + checkedName(topic.capability) +
         '/' + std::string(leaf->name);
}

std::string readyPathOf(const std::string& participant) {
  return "liveliness/participants/" + checkedName(participant) + '/';
}

Setpoint readSetpoint(const Transport::Message& message) {
  const HostTime arrival = hostTime();
  if (message.encoding != kEncoding) throw Undecodable("its encoding is not " + std::string(kEncoding));
  if (!message.attachment) throw Undecodable("it has no attachment");
  Attachment attachment;
  try {
    attachment = decodeAttachment(*message.attachment);
  } catch (const Undecodable& fault) {
    throw Undecodable(std::string("its attachment is wrong: ") + fault.what());
  }
  return {std::move(attachment.source), attachment.sequence, arrival, decodeMotorCommand(message.payload)};
}

void keep(PendingSetpoints& pending, Setpoint setpoint) {
  std::vector<Setpoint>& kept = pending.setpoints;
  const auto earlier = std::ranges::find_if(
      kept, [&](const Setpoint& other) { return other.source.producer == setpoint.source.producer; });
  if (earlier != kept.end()) {
    *earlier = std::move(setpoint);
  } else if (kept.size() < kMostProducers && !pending.isShut) {
    kept.push_back(std::move(setpoint));
  } else {
    pending.isShut = true;
    kept.clear();
  }
}

// What an inbox starts from after it is taken.
PendingSetpoints emptied(const PendingSetpoints& pending) { return {.isShut = pending.isShut}; }
ReadyChanges emptied(const ReadyChanges&) { return {}; }

}  // namespace

// What a session and its handles share. One lock numbers and sends a message, so the two orders agree.
class Connection {
 public:
  Connection(const Id& execution, const std::optional<std::string>& endpoint, const std::string& label)
      : execution_(execution),
        endpoint_(endpoint),
        source_{Id::random(), std::nullopt, label},
        transport_(source_.producer, endpoint) {}

  [[nodiscard]] const Id& execution() const { return execution_; }
  [[nodiscard]] const Id& producer() const { return source_.producer; }
  [[nodiscard]] const std::optional<std::string>& endpoint() const { return endpoint_; }
  [[nodiscard]] std::string key(const std::string& path) const { return "phoxal/" + execution_.text() + '/' + path; }
  Transport& transport() { return transport_; }

  void openStep(const std::optional<StepToken>& token) {
    const std::scoped_lock lock(mutex_);
    requireTime();
    openStep_ = token;
  }

  void endTime() {
    const std::scoped_lock lock(mutex_);
    hasTime_ = false;
  }

  // Only the clock has a position in a stream, and it closes the step.
  void send(const std::string& key, const StepToken& token, std::string_view payload,
            std::optional<std::uint64_t> streamPosition) {
    const std::scoped_lock lock(mutex_);
    requireTime();
    if (openStep_ != token)
      throw SessionError(Kind::StaleStep, "cannot publish on " + key + " for a step that is over");
    const TimeWindow instant{token.timeline(), token.nanoseconds(), token.nanoseconds()};
    const std::string attachment = encodeAttachment({sequence_, streamPosition, instant, source_});
    if (key.size() + kEncoding.size() + attachment.size() + payload.size() > kLargestMessage) {
      throw SessionError(Kind::Bus, "a message on " + key + " has " + std::to_string(payload.size()) +
                                        " bytes, and the bus takes 16 MiB at most; lower the sensor's resolution");
    }
    transport_.put({key, payload, attachment},
                   streamPosition ? Transport::WhenCongested::Block : Transport::WhenCongested::Drop);
    ++sequence_;
    if (streamPosition) openStep_.reset();
  }

 private:
  void requireTime() const {
    if (!hasTime_) throw SessionError(Kind::Bus, "the session is closed");
  }

  Id execution_;
  std::optional<std::string> endpoint_;
  Source source_;
  Transport transport_;
  std::mutex mutex_;
  std::uint64_t sequence_ = 0;
  std::optional<StepToken> openStep_;
  bool hasTime_ = true;
};

WorldTime::WorldTime(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) { replaceTimeline(); }

StepToken WorldTime::completedStep(std::uint64_t nanoseconds) {
  const StepToken token(timeline_, nanoseconds, ++steps_);
  connection_->openStep(token);
  return token;
}

void WorldTime::publishClock(const StepToken& token) {
  Packer payload;
  payload.map(1).text("step").whole(token.step());
  connection_->send(connection_->key("runtime/simulation/clock"), token, payload.bytes(), clocks_);
  ++clocks_;
}

void WorldTime::replaceTimeline() {
  connection_->openStep(std::nullopt);
  std::random_device entropy;
  timeline_ = std::uniform_int_distribution<std::uint64_t>(1)(entropy);
  steps_ = 0;
}

void Publisher::publish(const StepToken& token, std::string_view payload) {
  connection_->send(key_, token, payload, std::nullopt);
}

template <typename Contents>
struct Inbox<Contents>::Shared {
  std::mutex mutex;
  Contents contents;
};

template <typename Contents>
Contents Inbox<Contents>::take() {
  const std::scoped_lock lock(shared_->mutex);
  return std::exchange(shared_->contents, emptied(shared_->contents));
}

template class Inbox<PendingSetpoints>;
template class Inbox<ReadyChanges>;

std::vector<Id> SimulatorSession::probe(const std::string& endpoint) {
  std::vector<Id> executions = Transport::routersAt(endpoint);
  for (const Id& id : executions) {
    if (id.isValid()) continue;
    throw SessionError(Kind::Bus, "the router at " + endpoint + " is not Phoxal's: its id, " + id.text() +
                                      ", starts with 0; connect to the robot's supervisor");
  }
  return executions;
}

SimulatorSession SimulatorSession::connect(const std::string& endpoint, const std::string& label) {
  checkedLabel(label);
  const std::vector<Id> executions = probe(endpoint);
  if (executions.empty()) {
    throw SessionError(Kind::NoExecution,
                       "no router answers at " + endpoint + "; start the robot's supervisor, or correct the endpoint");
  }
  if (executions.size() > 1) {
    throw SessionError(Kind::MultipleExecutions, std::to_string(executions.size()) + " executions answer at " +
                                                     endpoint + "; give an endpoint that leads to only one");
  }
  SimulatorSession session(std::make_shared<Connection>(executions.front(), endpoint, label));
  if (!session.isConnected()) {
    throw SessionError(Kind::NoExecution, "the execution at " + endpoint + " ended while it was being joined");
  }
  return session;
}

SimulatorSession SimulatorSession::inProcess(const std::string& label) {
  return SimulatorSession(std::make_shared<Connection>(Id::random(), std::nullopt, checkedLabel(label)));
}

SimulatorSession::~SimulatorSession() {
  if (connection_) close();
}

const Id& SimulatorSession::execution() const { return connection_->execution(); }

bool SimulatorSession::isConnected() const {
  if (isClosed_) return false;
  return !connection_->endpoint() || std::ranges::count(connection_->transport().routers(), execution()) > 0;
}

Transport& SimulatorSession::inProcessBus() {
  if (connection_->endpoint()) throw SessionError(Kind::Bus, "only an in-process session hands out its transport");
  return connection_->transport();
}

Publisher SimulatorSession::samplePublisher(const Topic& topic) {
  return {connection_, connection_->key(pathOf(topic, Semantics::Sample))};
}

Publisher SimulatorSession::statePublisher(const Topic& topic) {
  return {connection_, connection_->key(pathOf(topic, Semantics::State))};
}

SetpointReceiver SimulatorSession::setpointReceiver(const Topic& topic) {
  SetpointReceiver receiver;
  receiver.shared_ = std::make_shared<SetpointReceiver::Shared>();
  const auto receive = [shared = receiver.shared_](const Transport::Message& message) {
    try {
      Setpoint setpoint = readSetpoint(message);
      const std::scoped_lock lock(shared->mutex);
      keep(shared->contents, std::move(setpoint));
    } catch (const Undecodable& fault) {
      const std::scoped_lock lock(shared->mutex);
      shared->contents.lastDiscarded = fault.what();
    }
  };
  receiver.subscription_ =
      connection_->transport().subscribe(connection_->key(pathOf(topic, Semantics::Setpoint)), receive);
  return receiver;
}

ReadyEvents SimulatorSession::readyEvents(const std::string& participant) {
  ReadyEvents events;
  events.shared_ = std::make_shared<ReadyEvents::Shared>();
  const std::string front = connection_->key(readyPathOf(participant));
  const auto notice = [shared = events.shared_, front](std::string_view key, bool isAlive) {
    const std::optional<Id> producer = key.starts_with(front) ? Id::parse(key.substr(front.size())) : std::nullopt;
    if (!producer) return;
    const std::scoped_lock lock(shared->mutex);
    ReadyChanges& ready = shared->contents;
    ready.someWereLost |= ready.changes.size() == kMostReadyChanges;
    if (!ready.someWereLost) ready.changes.push_back({*producer, isAlive});
  };
  events.subscription_ = connection_->transport().watchTokens(front + '*', notice);
  return events;
}

void SimulatorSession::present(const std::string& participant) {
  connection_->transport().holdToken(connection_->key(readyPathOf(participant) + connection_->producer().text()));
}

WorldTime SimulatorSession::takeWorldTime() {
  if (std::exchange(isTimeTaken_, true)) throw SessionError(Kind::WorldTimeTaken, "the world's time is already taken");
  return WorldTime(connection_);
}

std::vector<std::string> SimulatorSession::close() {
  if (isClosed_) return {};
  std::vector<std::string> problems;
  try {
    // A socket that is closed is reset by the router's next word, and what the router has not yet read is lost.
    if (!connection_->transport().flush() || !isConnected())
      problems.emplace_back("the router was out of reach, so the last messages may be lost");
  } catch (const SessionError& error) {
    problems.emplace_back(error.what());
  }
  isClosed_ = true;
  std::ranges::move(connection_->transport().dropTokens(), std::back_inserter(problems));
  connection_->endTime();
  std::ranges::move(connection_->transport().close(), std::back_inserter(problems));
  return problems;
}

}  // namespace arche::phoxal
