#include "engine/program/json.h"

#include <set>
#include <vector>

#include "engine/program/encoding.h"
#include "engine/program/limits.h"
#include "engine/program/text.h"

namespace arche {
namespace {

// The library's words, less its own error code, and with any broken character that it quotes made whole.
std::string reasonOf(const Json::exception& error) {
  std::string_view reason = error.what();
  reason.remove_prefix(reason.find("] ") + 2);
  constexpr std::string_view kLead = "parse error ";
  if (reason.starts_with(kLead)) reason.remove_prefix(kLead.size());
  constexpr std::size_t kLongestReason = 300;
  return decodeText(reason.substr(0, kLongestReason)).text;
}

}  // namespace

Json parseJson(std::string_view text) {
  std::vector<std::set<std::string>> openObjects;
  const auto check = [&](int depth, Json::parse_event_t event, Json& parsed) {
    if (depth > static_cast<int>(2 * limits::kNesting)) throw Refusal("the JSON is nested too deeply");
    if (event == Json::parse_event_t::object_start) openObjects.emplace_back();
    if (event == Json::parse_event_t::object_end) openObjects.pop_back();
    if (event == Json::parse_event_t::key && !openObjects.back().insert(parsed.get<std::string>()).second) {
      throw Refusal(concat("the key ", describeJson(parsed), " is given twice; keep one"));
    }
    return true;
  };
  try {
    return Json::parse(text.begin(), text.end(), check);
  } catch (const Json::exception& error) {
    throw Refusal(concat("not valid JSON: ", reasonOf(error)));
  }
}

std::string describeJson(const Json& json) {
  if (json.is_object()) return "an object";
  if (json.is_array()) return "an array";
  if (json.is_boolean()) return json.get<bool>() ? "true" : "false";
  if (json.is_number_unsigned()) return concat(json.get<std::uint64_t>());
  if (json.is_number_integer()) return concat(json.get<std::int64_t>());
  if (json.is_number()) return concat(json.get<double>());
  if (!json.is_string()) return "null";
  std::string out;
  appendJsonString(out, json.get_ref<const std::string&>());
  return out;
}

}  // namespace arche
