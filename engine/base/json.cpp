// nlohmann/json does the parsing. This adds the two checks that it lacks, and rewords its messages.
#include "engine/base/json.h"

#include <set>
#include <vector>

#include "engine/base/encoding.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"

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
  // After each object, the library's parser with a callback searches all that it has kept beside it. So a long text is
  // read twice: for the checks, keeping nothing, and then without them.
  constexpr std::size_t kLongestForOnePass = 4096;
  const bool keeps = text.size() <= kLongestForOnePass;
  std::vector<std::set<std::string>> keysByDepth;
  const auto check = [&](int depth, Json::parse_event_t event, Json& parsed) {
    if (depth > static_cast<int>(2 * limits::kNesting)) throw Refusal("the JSON is nested too deeply");
    const auto level = static_cast<std::size_t>(depth);
    if (event == Json::parse_event_t::object_start) {
      keysByDepth.resize(level + 1);
      keysByDepth[level].clear();
    }
    if (event == Json::parse_event_t::key && !keysByDepth[level - 1].insert(parsed.get<std::string>()).second) {
      throw Refusal(concat("the key ", describeJson(parsed), " is given twice; keep one"));
    }
    return keeps;
  };
  try {
    Json checked = Json::parse(text.begin(), text.end(), check);
    if (keeps) return checked;
    return Json::parse(text.begin(), text.end());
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
