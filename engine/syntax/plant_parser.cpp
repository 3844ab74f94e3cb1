// A system's `plant` block: its period, and which fields of which ports stand for which devices.
#include <algorithm>

#include "engine/base/text.h"
#include "engine/syntax/parser.h"

namespace arche {
namespace {

class PlantParser : Parser {
 public:
  PlantParser(const Parser& outer, Diagnostics& diagnostics, const Span& contents, PlantDecl& plant)
      : Parser(outer, diagnostics, contents), plant_(plant) {}

  void parse() {
    items(",;", [this] { peekAfter(peek()).is(":") ? period() : binding(); });
  }

 private:
  void period() {
    property(properties_, propertyNames_);
    const auto& [key, value] = properties_.back();
    if (key.text != "period") {
      throw SourceError(key.span, concat("a plant has no property `", key.text, "`; it has only `period`"));
    }
    plant_.period = value;
  }

  void binding() {
    BindingDecl declared;
    declared.target = path("`period:`, or a binding such as `part.port.field <- \"sensor\"`");
    declared.isSensor = acceptPair("<-");
    if (!declared.isSensor && !accept("->")) throw unexpected("`<-` from a sensor, or `->` to an actuator");
    if (peek().kind != TokenKind::String) throw unexpected("the device's name, in quotes");
    declared.device = take().detail;
    if (accept(".")) declared.aspect = aspect(declared.isSensor);
    if (accept("[")) {
      declared.element = bracketed();
      expect("]");
    }
    plant_.bindings.push_back(std::move(declared));
  }

  // An MJCF says what each of its devices means. In Webots the controller chooses.
  std::string aspect(bool isSensor) {
    const Name written = name("what of the device is meant, such as `position`");
    if (!plant_.isWebots) {
      throw SourceError(written.span,
                        concat("only a Webots device takes `.", written.text, "`; the MJCF decides for its own"));
    }
    using Words = std::vector<std::string>;
    const Words known = isSensor ? Words{"quaternion"} : Words{"velocity", "position", "torque", "force"};
    if (std::ranges::count(known, written.text) > 0) return written.text;
    throw SourceError(written.span, withCure(concat(isSensor ? "a sensor" : "a motor", " has no `", written.text, '`'),
                                             suggestion(written.text, known)));
  }

  PlantDecl& plant_;
  Properties properties_;  // so far, to refuse one that is given twice
  std::set<std::string> propertyNames_;
};

}  // namespace

PlantDecl parsePlant(Parser& parser) {
  PlantDecl plant;
  plant.keyword = parser.take().span;
  const Token which = parser.take();
  plant.isWebots = which.is("webots");
  plant.file = {which.detail, which.span};
  // The block's end is found first, so that no slip inside it can run on into the system.
  const Span contents = parser.rawBlock();
  plant.diagnostics.collect([&](Diagnostics& own) { PlantParser(parser, own, contents, plant).parse(); });
  return plant;
}

}  // namespace arche
