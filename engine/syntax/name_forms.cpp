// Compares names by their decomposed letters. It has a short table of the common accented letters instead of all of
// Unicode's, since a miss only costs a hint.
#include "engine/syntax/name_forms.h"

#include <algorithm>

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/syntax/lexer.h"

namespace arche {
namespace {

// Each letter of `composed` is the one beside it in `bases`, with the mark.
struct Accent {
  char32_t mark;
  std::u16string_view composed;
  std::u16string_view bases;
};

// Those of Latin, modern Greek, Cyrillic and kana.
// clang-format off
constexpr Accent kAccents[] = {
    {0x0300,
     u"ÀÈÌÒÙàèìòùǛǜǸǹЀЍѐѝḔḕṐṑẀẁẦầẰằỀềỒồỜờỪừỲỳ",
     u"AEIOUaeiouÜüNnЕИеиĒēŌōWwÂâĂăÊêÔôƠơƯưYy"},
    {0x0301,
     u"ÁÉÍÓÚÝáéíóúýĆćĹĺŃńŔŕŚśŹźǗǘǴǵǺǻǼǽǾǿΆΈΉΊΌΎΏΐάέήίΰόύώϓЃЌѓќḈḉḖḗḮḯḰḱḾḿṌṍṒṓṔṕṸṹẂẃẤấẮắẾếỐốỚớỨứ",
     u"AEIOUYaeiouyCcLlNnRrSsZzÜüGgÅåÆæØøΑΕΗΙΟΥΩϊαεηιϋουωϒГКгкÇçĒēÏïKkMmÕõŌōPpŨũWwÂâĂăÊêÔôƠơƯư"},
    {0x0302,
     u"ÂÊÎÔÛâêîôûĈĉĜĝĤĥĴĵŜŝŴŵŶŷẐẑẬậỆệỘộ",
     u"AEIOUaeiouCcGgHhJjSsWwYyZzẠạẸẹỌọ"},
    {0x0303, u"ÃÑÕãñõĨĩŨũṼṽẪẫẴẵẼẽỄễỖỗỠỡỮữỸỹ", u"ANOanoIiUuVvÂâĂăEeÊêÔôƠơƯưYy"},
    {0x0304,
     u"ĀāĒēĪīŌōŪūǕǖǞǟǠǡǢǣǬǭȪȫȬȭȰȱȲȳӢӣӮӯḠḡḸḹṜṝ",
     u"AaEeIiOoUuÜüÄäȦȧÆæǪǫÖöÕõȮȯYyИиУуGgḶḷṚṛ"},
    {0x0306, u"ĂăĔĕĞğĬĭŎŏŬŭЎЙйўӁӂӐӑӖӗḜḝẶặ", u"AaEeGgIiOoUuУИиуЖжАаЕеȨȩẠạ"},
    {0x0307,
     u"ĊċĖėĠġİŻżȦȧȮȯḂḃḊḋḞḟḢḣṀṁṄṅṖṗṘṙṠṡṤṥṦṧṨṩṪṫẆẇẊẋẎẏẛ",
     u"CcEeGgIZzAaOoBbDdFfHhMmNnPpRrSsŚśŠšṢṣTtWwXxYyſ"},
    {0x0308,
     u"ÄËÏÖÜäëïöüÿŸΪΫϊϋϔЁЇёїӒӓӚӛӜӝӞӟӤӥӦӧӪӫӬӭӰӱӴӵӸӹḦḧṎṏṺṻẄẅẌẍẗ",
     u"AEIOUaeiouyYΙΥιυϒЕІеіАаӘәЖжЗзИиОоӨөЭэУуЧчЫыHhÕõŪūWwXxt"},
    {0x0309, u"ẢảẨẩẲẳẺẻỂểỈỉỎỏỔổỞởỦủỬửỶỷ", u"AaÂâĂăEeÊêIiOoÔôƠơUuƯưYy"},
    {0x030A, u"ÅåŮůẘẙ", u"AaUuwy"},
    {0x030B, u"ŐőŰűӲӳ", u"OoUuУу"},
    {0x030C,
     u"ČčĎďĚěĽľŇňŘřŠšŤťŽžǍǎǏǐǑǒǓǔǙǚǦǧǨǩǮǯǰȞȟ",
     u"CcDdEeLlNnRrSsTtZzAaIiOoUuÜüGgKkƷʒjHh"},
    {0x030F, u"ȀȁȄȅȈȉȌȍȐȑȔȕѶѷ", u"AaEeIiOoRrUuѴѵ"},
    {0x0311, u"ȂȃȆȇȊȋȎȏȒȓȖȗ", u"AaEeIiOoRrUu"},
    {0x031B, u"ƠơƯư", u"OoUu"},
    {0x0323,
     u"ḄḅḌḍḤḥḲḳḶḷṂṃṆṇṚṛṢṣṬṭṾṿẈẉẒẓẠạẸẹỊịỌọỢợỤụỰựỴỵ",
     u"BbDdHhKkLlMmNnRrSsTtVvWwZzAaEeIiOoƠơUuƯưYy"},
    {0x0324, u"Ṳṳ", u"Uu"},
    {0x0325, u"Ḁḁ", u"Aa"},
    {0x0326, u"ȘșȚț", u"SsTt"},
    {0x0327, u"ÇçĢģĶķĻļŅņŖŗŞşŢţȨȩḐḑḨḩ", u"CcGgKkLlNnRrSsTtEeDdHh"},
    {0x0328, u"ĄąĘęĮįŲųǪǫ", u"AaEeIiUuOo"},
    {0x032D, u"ḒḓḘḙḼḽṊṋṰṱṶṷ", u"DdEeLlNnTtUu"},
    {0x032E, u"Ḫḫ", u"Hh"},
    {0x0330, u"ḚḛḬḭṴṵ", u"EeIiUu"},
    {0x0331, u"ḆḇḎḏḴḵḺḻṈṉṞṟṮṯẔẕẖ", u"BbDdKkLlNnRrTtZzh"},
    {0x3099,
     u"がぎぐげござじずぜぞだぢづでどばびぶべぼゔゞガギグゲゴザジズゼゾダヂヅデドバビブ"
     u"ベボヴヷヸヹヺヾ",
     u"かきくけこさしすせそたちつてとはひふへほうゝカキクケコサシスセソタチツテトハヒフ"
     u"ヘホウワヰヱヲヽ"},
    {0x309A, u"ぱぴぷぺぽパピプペポ", u"はひふへほハヒフヘホ"},
};
// clang-format on

void appendDecomposed(std::u32string& out, char32_t letter) {
  // A syllable of Hangul is numbered by its first consonant, its vowel and any last consonant.
  if (constexpr char32_t kFirstSyllable = 0xAC00; letter >= kFirstSyllable && letter <= 0xD7A3) {
    constexpr char32_t kVowels = 21;
    constexpr char32_t kEndings = 28;
    const char32_t syllable = letter - kFirstSyllable;
    out += static_cast<char32_t>(0x1100 + syllable / kEndings / kVowels);
    out += static_cast<char32_t>(0x1161 + syllable / kEndings % kVowels);
    if (syllable % kEndings != 0) out += static_cast<char32_t>(0x11A7 + syllable % kEndings);
    return;
  }
  // The signs for micro, ohm, kelvin and angstrom are letters over again.
  if (const std::size_t sign = std::u32string_view(U"\u00B5\u2126\u212A\u212B").find(letter); sign != std::string::npos)
    letter = std::u32string_view(U"\u03BC\u03A9K\u00C5")[sign];
  for (const Accent& accent : kAccents) {
    const bool mayBeComposed = letter >= 0xC0 && letter <= 0xFFFF;
    const std::size_t found = mayBeComposed ? accent.composed.find(static_cast<char16_t>(letter)) : std::string::npos;
    if (found == std::string::npos) continue;
    appendDecomposed(out, accent.bases[found]);
    out += accent.mark;
    return;
  }
  out += letter;
}

// The same for every form of a name.
std::u32string lettersOf(std::string_view name) {
  std::u32string letters;
  while (!name.empty()) appendDecomposed(letters, takeCharacter(name).value_or(kReplacementCharacter));
  // The marks of one letter may come in any order.
  const auto isMark = [](char32_t c) { return c >= 0x300 && c < 0x370; };
  for (auto first = letters.begin(); first != letters.end();) {
    const auto end = std::find_if_not(first + 1, letters.end(), isMark);
    std::sort(first + 1, end);
    first = end;
  }
  return letters;
}

// Calls `visit` with each name in the text that is not all ASCII.
template <typename Visit>
void forEachWideName(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const std::string_view name = text.substr(0, nameLength(text));
    if (countCharacters(name) != name.size()) visit(name);
    name.empty() ? void(takeCharacter(text)) : text.remove_prefix(name.size());
  }
}

// With what is not ASCII as in a string, so that the difference shows.
std::string spelling(std::string_view name) {
  std::string spelt;
  while (!name.empty()) {
    const char32_t c = takeCharacter(name).value_or(kReplacementCharacter);
    c < 0x80 ? append(spelt, static_cast<char>(c)) : append(spelt, "\\u", codeOfCharacter(c));
  }
  return spelt;
}

}  // namespace

void NameForms::findForms() {
  formsByLetters_.emplace();
  for (Index file = 0; file < sources_.count(); ++file) {
    const std::string_view text = sources_.text(file);
    forEachWideName(text, [&](std::string_view name) {
      const auto begin = static_cast<Index>(name.data() - text.data());
      (*formsByLetters_)[lettersOf(name)].try_emplace(name, Span{file, begin, begin + sizeOf(name)});
    });
  }
}

std::string NameForms::explain(const std::string& message) {
  // The cause takes the place of the cure, which would only suggest a name that looks just like the mistake.
  const std::string_view problem = std::string_view(message).substr(0, message.find("; "));
  std::string cause;
  forEachWideName(problem, [&](std::string_view name) {
    if (!cause.empty()) return;
    if (!formsByLetters_) findForms();
    for (const auto& [other, span] : (*formsByLetters_)[lettersOf(name)]) {
      if (other == name) continue;
      const Place place = sources_.place(span.file, span.begin);
      cause = concat("two names differ only in their Unicode form: ", spelling(name), " here, and ", spelling(other),
                     " at ", sources_.name(span.file), ':', place.line, ':', place.column, "; copy one over the other");
    }
  });
  return cause.empty() ? message : withCure(problem, cause);
}

std::vector<Diagnostic> explained(const Diagnostics& diagnostics, const Sources& sources) {
  std::vector<Diagnostic> list = diagnostics.sorted();
  NameForms forms(sources);
  for (Diagnostic& diagnostic : list) diagnostic.message = forms.explain(diagnostic.message);
  return list;
}

}  // namespace arche
