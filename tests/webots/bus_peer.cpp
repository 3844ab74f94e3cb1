// A Zenoh router, or a client of one, that a test drives by lines. It shares no code with the bridge.
//   bus_peer router|client ENDPOINT [ID]
// Takes:   listen KEYS | watch KEYS | hold KEY | drop KEY | put KEY ENCODING ATTACHMENT PAYLOAD
// Writes:  open | message KEY ENCODING CONGESTION ATTACHMENT PAYLOAD | alive KEY | gone KEY NANOSECONDS
// Bytes are in hex, and `-` is no attachment.
#include <zenoh.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace {

void say(const std::string& line) {
  std::fputs((line + '\n').c_str(), stdout);
  std::fflush(stdout);
}

void require(z_result_t result, const std::string& what) {
  if (result == Z_OK) return;
  std::fprintf(stderr, "bus_peer: cannot %s\n", what.c_str());
  std::_Exit(1);
}

std::string textOf(const z_loaned_string_t* text) { return {z_string_data(text), z_string_len(text)}; }

std::string keyOf(const z_loaned_sample_t* sample) {
  z_view_string_t key;
  z_keyexpr_as_view_string(z_sample_keyexpr(sample), &key);
  return textOf(z_loan(key));
}

std::string hexOf(const z_loaned_bytes_t* bytes) {
  if (bytes == nullptr) return "-";
  std::vector<std::uint8_t> data(z_bytes_len(bytes));
  z_bytes_reader_t reader = z_bytes_get_reader(bytes);
  z_bytes_reader_read(&reader, data.data(), data.size());
  std::string hex(2 * data.size(), '0');
  char* digit = hex.data();
  for (const std::uint8_t byte : data) {
    *digit++ = "0123456789abcdef"[byte / 16];
    *digit++ = "0123456789abcdef"[byte % 16];
  }
  return hex;
}

z_owned_bytes_t bytesOf(const std::string& hex) {
  std::vector<std::uint8_t> data(hex.size() / 2);
  for (std::size_t i = 0; i < data.size(); ++i) data[i] = std::stoi(hex.substr(2 * i, 2), nullptr, 16);
  z_owned_bytes_t bytes;
  z_bytes_copy_from_buf(&bytes, data.data(), data.size());
  return bytes;
}

void onMessage(z_loaned_sample_t* sample, void*) {
  z_owned_string_t encoding;
  z_encoding_to_string(z_sample_encoding(sample), &encoding);
  const bool blocks = z_sample_congestion_control(sample) == Z_CONGESTION_CONTROL_BLOCK;
  say("message " + keyOf(sample) + ' ' + textOf(z_loan(encoding)) + (blocks ? " block " : " drop ") +
      hexOf(z_sample_attachment(sample)) + ' ' + hexOf(z_sample_payload(sample)));
  z_drop(z_move(encoding));
}

void onToken(z_loaned_sample_t* sample, void*) {
  const auto now = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  const bool isAlive = z_sample_kind(sample) == Z_SAMPLE_KIND_PUT;
  say(isAlive ? "alive " + keyOf(sample) : "gone " + keyOf(sample) + ' ' + std::to_string(now));
}

z_owned_session_t open(const std::vector<std::string>& arguments) {
  z_owned_config_t config;
  z_config_default(&config);
  const auto set = [&](const char* key, const std::string& value) {
    require(zc_config_insert_json5(z_loan_mut(config), key, value.c_str()), std::string("set ") + key);
  };
  const bool isRouter = arguments.at(0) == "router";
  set("mode", '"' + arguments[0] + '"');
  set(isRouter ? "listen/endpoints" : "connect/endpoints", "[\"" + arguments.at(1) + "\"]");
  if (arguments.size() > 2) set("id", '"' + arguments[2] + '"');
  set("scouting/multicast/enabled", "false");
  set("scouting/gossip/enabled", "false");
  set("scouting/delay", "0");
  set("transport/link/tx/lease", "3000");
  z_owned_session_t session;
  require(z_open(&session, z_move(config), nullptr), "open " + arguments[1]);
  return session;
}

void put(const z_loaned_session_t* session, const z_loaned_keyexpr_t* key, std::istream& words) {
  std::string encodingName;
  std::string attachmentHex;
  std::string payloadHex;
  words >> encodingName >> attachmentHex >> payloadHex;
  z_owned_encoding_t encoding;
  z_encoding_from_str(&encoding, encodingName.c_str());
  z_owned_bytes_t attachment = bytesOf(attachmentHex);
  z_owned_bytes_t payload = bytesOf(payloadHex);
  z_put_options_t options;
  z_put_options_default(&options);
  options.congestion_control = Z_CONGESTION_CONTROL_BLOCK;
  options.encoding = z_move(encoding);
  if (attachmentHex != "-") options.attachment = z_move(attachment);
  require(z_put(session, key, z_move(payload), &options), "put");
  z_drop(z_move(attachment));
}

}  // namespace

int main(int argc, char** argv) {
  z_owned_session_t owned = open({argv + 1, argv + argc});
  const z_loaned_session_t* session = z_loan(owned);
  std::map<std::string, z_owned_liveliness_token_t> tokens;
  say("open");
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string verb;
    std::string name;
    words >> verb >> name;
    z_view_keyexpr_t key;
    require(z_view_keyexpr_from_str(&key, name.c_str()), line);
    z_owned_closure_sample_t closure;
    z_closure_sample(&closure, verb == "listen" ? onMessage : onToken, nullptr, nullptr);
    if (verb == "listen")
      require(z_declare_background_subscriber(session, z_loan(key), z_move(closure), nullptr), line);
    if (verb == "watch") {
      z_liveliness_subscriber_options_t options{.history = true};
      require(z_liveliness_declare_background_subscriber(session, z_loan(key), z_move(closure), &options), line);
    }
    if (verb == "hold") require(z_liveliness_declare_token(session, &tokens[name], z_loan(key), nullptr), line);
    if (verb == "drop") require(z_liveliness_undeclare_token(z_move(tokens.at(name))), line);
    if (verb == "put") put(session, z_loan(key), words);
  }
  z_drop(z_move(owned));
}
