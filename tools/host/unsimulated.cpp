#include "tools/host/unsimulated.h"

#include "engine/base/text.h"

namespace arche {

std::string unsimulatedLine(const Program& program, Index thing) {
  const Unsimulated& row = program.unsimulated[thing];
  return concat(program.placeText(row.place), ": not simulated: ", row.text);
}

void appendUnsimulatedJson(std::string& out, const Program& program, std::span<const Index> things) {
  out += '[';
  for (const Index& thing : things) {
    out += &thing == things.data() ? R"({"at":)" : R"(,{"at":)";
    appendJsonString(out, program.placeText(program.unsimulated[thing].place));
    out += R"(,"text":)";
    appendJsonString(out, program.unsimulated[thing].text);
    out += '}';
  }
  out += ']';
}

}  // namespace arche
