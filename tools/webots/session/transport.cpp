// Wraps zenoh-c's owned and loaned values in C++ objects, and turns its result codes into SessionErrors.
#include "tools/webots/session/transport.h"

#include <zenoh.h>

#include <algorithm>
#include <map>

namespace arche::phoxal {
namespace {

using SampleCallback = std::function<void(const z_loaned_sample_t*)>;

constexpr std::uint32_t kLeaseMilliseconds = 3000;

std::string_view viewOf(const z_loaned_string_t* text) { return {z_string_data(text), z_string_len(text)}; }

// Zenoh's last words on this thread, less the places in its own source that they end with.
std::string lastError() {
  z_view_string_t error;
  zc_get_last_error(&error);
  const std::string_view text = viewOf(z_loan(error));
  return std::string(text.substr(0, text.find(" at /")));
}

void require(z_result_t result, const std::string& what) {
  if (result != Z_OK) throw SessionError(SessionError::Kind::Bus, "cannot " + what + ": " + lastError());
}

std::string asJsonString(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  return out + '"';
}

class Config {
 public:
  Config() {
    require(z_config_default(&config_), "configure Zenoh");
    set("scouting/multicast/enabled", "false");
    set("transport/link/tx/lease", std::to_string(kLeaseMilliseconds));
    set("transport/link/tx/keep_alive", "4");
  }
  Config(const Config&) = delete;
  Config& operator=(const Config&) = delete;
  ~Config() { z_drop(z_move(config_)); }

  void set(const char* key, const std::string& value) {
    require(zc_config_insert_json5(z_loan_mut(config_), key, value.c_str()), std::string("set Zenoh's ") + key);
  }

  void connectTo(const std::string& endpoint) {
    set("mode", R"("client")");
    const std::string list = '[' + asJsonString(endpoint) + ']';
    if (zc_config_insert_json5(z_loan_mut(config_), "connect/endpoints", list.c_str()) == Z_OK) return;
    throw SessionError(
        SessionError::Kind::InvalidName,
        '`' + endpoint + "` is not an endpoint; write one as tcp/127.0.0.1:7447 or unixsock-stream/PATH");
  }

  z_result_t open(z_owned_session_t& session) { return z_open(&session, z_move(config_), nullptr); }

 private:
  z_owned_config_t config_{};
};

std::vector<Id> routersOf(const z_owned_session_t& session) {
  std::vector<Id> ids;
  const auto collect = [](const z_id_t* id, void* list) {
    std::ranges::copy(id->id, static_cast<std::vector<Id>*>(list)->emplace_back().bytes.begin());
  };
  z_owned_closure_zid_t closure;
  z_closure_zid(&closure, collect, nullptr, &ids);
  require(z_info_routers_zid(z_loan(session), z_move(closure)), "list the routers");
  return ids;
}

// It borrows the text.
z_view_keyexpr_t keyOf(std::string_view text) {
  z_view_keyexpr_t key;
  require(z_view_keyexpr_from_substr(&key, text.data(), text.size()), "use the key " + std::string(text));
  return key;
}

std::string_view keyOf(const z_loaned_sample_t* sample) {
  z_view_string_t key;
  z_keyexpr_as_view_string(z_sample_keyexpr(sample), &key);
  return viewOf(z_loan(key));
}

z_owned_bytes_t bytesOf(std::string_view text) {
  z_owned_bytes_t bytes;
  z_bytes_copy_from_buf(&bytes, reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  return bytes;
}

std::string copyOf(const z_loaned_bytes_t* bytes) {
  std::string text(z_bytes_len(bytes), '\0');
  z_bytes_reader_t reader = z_bytes_get_reader(bytes);
  z_bytes_reader_read(&reader, reinterpret_cast<std::uint8_t*>(text.data()), text.size());
  return text;
}

std::string encodingOf(const z_loaned_sample_t* sample) {
  z_owned_string_t owned;
  z_encoding_to_string(z_sample_encoding(sample), &owned);
  std::string text(viewOf(z_loan(owned)));
  z_drop(z_move(owned));
  return text;
}

// Zenoh owns the callback from here, and frees it after its last call.
z_owned_closure_sample_t closureOf(SampleCallback callback) {
  z_owned_closure_sample_t closure;
  z_closure_sample(
      &closure, [](z_loaned_sample_t* sample, void* context) { (*static_cast<SampleCallback*>(context))(sample); },
      [](void* context) { delete static_cast<SampleCallback*>(context); }, new SampleCallback(std::move(callback)));
  return closure;
}

std::shared_ptr<z_owned_subscriber_t> emptySubscriber() {
  const auto end = [](z_owned_subscriber_t* subscriber) {
    z_drop(z_move(*subscriber));
    delete subscriber;
  };
  std::shared_ptr<z_owned_subscriber_t> subscriber(new z_owned_subscriber_t, end);
  z_internal_null(subscriber.get());
  return subscriber;
}

}  // namespace

void forwardTransportLog(Severity lowest, void (*write)(Severity severity, std::string_view text)) {
  static const auto kWrite = write;
  const auto forward = [](zc_log_severity_t severity, const z_loaned_string_t* text, void*) {
    kWrite(static_cast<Severity>(severity), viewOf(text));
  };
  zc_owned_closure_log_t closure;
  zc_closure_log(&closure, forward, nullptr, nullptr);
  zc_init_log_with_callback(static_cast<zc_log_severity_t>(lowest), z_move(closure));
}

struct Transport::State {
  z_owned_session_t session{};
  std::map<std::string, z_owned_liveliness_token_t> tokens;

  State() { z_internal_null(&session); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { z_drop(z_move(session)); }
};

std::vector<Id> Transport::routersAt(const std::string& endpoint) {
  Config config;
  config.connectTo(endpoint);
  State probe;
  return config.open(probe.session) == Z_OK ? routersOf(probe.session) : std::vector<Id>();
}

Transport::Transport(const Id& id, const std::optional<std::string>& endpoint) : state_(std::make_unique<State>()) {
  Config config;
  config.set("id", asJsonString(id.text()));
  if (endpoint) {
    config.connectTo(*endpoint);
    config.set("connect/timeout_ms", "20000");
  } else {
    config.set("mode", R"("peer")");
    config.set("listen/endpoints", "[]");
  }
  require(config.open(state_->session), "open a session" + (endpoint ? " at " + *endpoint : ""));
  if (!std::ranges::equal(z_info_zid(z_loan(state_->session)).id, id.bytes)) {
    throw SessionError(SessionError::Kind::Bus, "Zenoh did not give the session the id " + id.text());
  }
}

Transport::~Transport() { dropTokens(); }

std::vector<Id> Transport::routers() const { return routersOf(state_->session); }

void Transport::put(const Message& message, WhenCongested congested) {
  const z_view_keyexpr_t key = keyOf(message.key);
  z_put_options_t options;
  z_put_options_default(&options);
  options.congestion_control =
      congested == WhenCongested::Block ? Z_CONGESTION_CONTROL_BLOCK : Z_CONGESTION_CONTROL_DROP;
  z_owned_encoding_t encoding;
  require(z_encoding_from_substr(&encoding, message.encoding.data(), message.encoding.size()), "name the encoding");
  options.encoding = z_move(encoding);
  z_owned_bytes_t attachment;
  if (message.attachment) {
    attachment = bytesOf(*message.attachment);
    options.attachment = z_move(attachment);
  }
  z_owned_bytes_t payload = bytesOf(message.payload);
  const z_result_t result = z_put(z_loan(state_->session), z_loan(key), z_move(payload), &options);
  if (result != Z_OK) require(result, "publish on " + std::string(message.key));
}

// Zenoh has no flush, but a query waits in line behind the puts, and the router ends one that nobody serves.
// No wildcard matches a word that starts with `@`, so no participant sees it.
bool Transport::flush() {
  const z_view_keyexpr_t key = keyOf("@arche/flush");
  z_get_options_t options;
  z_get_options_default(&options);
  options.timeout_ms = kLeaseMilliseconds;
  z_owned_closure_reply_t closure;
  z_owned_fifo_handler_reply_t replies;
  z_fifo_channel_reply_new(&closure, &replies, 1);
  z_owned_reply_t timeout;
  z_internal_null(&timeout);
  const bool isFlushed = z_get(z_loan(state_->session), z_loan(key), "", z_move(closure), &options) == Z_OK &&
                         z_recv(z_loan(replies), &timeout) == Z_CHANNEL_DISCONNECTED;
  z_drop(z_move(timeout));
  z_drop(z_move(replies));
  return isFlushed;
}

Transport::Subscription Transport::subscribe(const std::string& keys, std::function<void(const Message&)> receive) {
  const z_view_keyexpr_t key = keyOf(keys);
  z_owned_closure_sample_t closure = closureOf([receive = std::move(receive)](const z_loaned_sample_t* sample) {
    if (z_sample_kind(sample) != Z_SAMPLE_KIND_PUT) return;
    const z_loaned_bytes_t* attached = z_sample_attachment(sample);
    const std::string attachment = attached == nullptr ? "" : copyOf(attached);
    receive({keyOf(sample), copyOf(z_sample_payload(sample)),
             attached == nullptr ? std::nullopt : std::optional<std::string_view>(attachment), encodingOf(sample)});
  });
  const auto subscriber = emptySubscriber();
  require(z_declare_subscriber(z_loan(state_->session), subscriber.get(), z_loan(key), z_move(closure), nullptr),
          "subscribe to " + keys);
  return subscriber;
}

void Transport::holdToken(const std::string& key) {
  if (state_->tokens.contains(key)) return;
  const z_view_keyexpr_t view = keyOf(key);
  z_owned_liveliness_token_t token;
  require(z_liveliness_declare_token(z_loan(state_->session), &token, z_loan(view), nullptr), "declare " + key);
  state_->tokens.emplace(key, token);
}

Transport::Subscription Transport::watchTokens(const std::string& keys,
                                               std::function<void(std::string_view key, bool isAlive)> notice) {
  const z_view_keyexpr_t key = keyOf(keys);
  z_owned_closure_sample_t closure = closureOf([notice = std::move(notice)](const z_loaned_sample_t* sample) {
    notice(keyOf(sample), z_sample_kind(sample) == Z_SAMPLE_KIND_PUT);
  });
  z_liveliness_subscriber_options_t options;
  z_liveliness_subscriber_options_default(&options);
  options.history = true;
  const auto subscriber = emptySubscriber();
  require(z_liveliness_declare_subscriber(z_loan(state_->session), subscriber.get(), z_loan(key), z_move(closure),
                                          &options),
          "watch " + keys);
  return subscriber;
}

std::vector<std::string> Transport::dropTokens() {
  std::vector<std::string> problems;
  for (auto& [key, token] : state_->tokens) {
    if (z_liveliness_undeclare_token(z_move(token)) != Z_OK)
      problems.push_back("cannot drop " + key + ": " + lastError());
  }
  state_->tokens.clear();
  return problems;
}

std::vector<std::string> Transport::close() {
  z_close_options_t options;
  z_close_options_default(&options);
  // By then the router has given this session up anyway.
  options.internal_timeout_ms = kLeaseMilliseconds;
  if (z_close(z_loan_mut(state_->session), &options) == Z_OK) return {};
  return {"the transport did not close cleanly: " + lastError()};
}

}  // namespace arche::phoxal
