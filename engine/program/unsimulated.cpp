// The terminal, the test reports and the editor all say this, so its wording is in one place.
#include "engine/program/unsimulated.h"

#include "engine/base/json_writer.h"
#include "engine/base/text.h"

namespace arche {

std::string unsimulatedLine(const Program& program, Index thing) {
  const Unsimulated& row = program.unsimulated[thing];
  return concat(program.placeText(row.place), ": not simulated: ", row.listing());
}

void appendUnsimulatedJson(std::string& out, const Program& program, std::span<const Index> things) {
  JsonWriter json(out);
  json.array(things, [&](Index thing) {
    json.beginObject();
    json.key("at").value(program.placeText(program.unsimulated[thing].place));
    json.key("text").value(program.unsimulated[thing].listing());
    json.endObject();
  });
}

}  // namespace arche
