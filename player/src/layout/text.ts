// Diagrams are set in a monospace face, so text is measured by counting and never by the browser.

const ADVANCE = 0.605;
const LONGEST_NUMBER = "-9223372036.854775807 s".length;
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\u{1f300}-\u{1faff}]/u;

export function textWidth(text: string, fontSize: number): number {
  let cells = 0;
  for (const character of text) cells += WIDE.test(character) ? 1.7 : 1;
  return Math.ceil(cells * ADVANCE * fontSize);
}

/** `text`, cut with an ellipsis if it is wider than `width`. Half a number would be another, so a number goes whole. */
export function clip(text: string, width: number, fontSize: number): string {
  if (textWidth(text, fontSize) <= width) return text;
  const characters = [...text].slice(0, Math.floor(width / (ADVANCE * fontSize)));
  while (characters.length > 0 && textWidth(`${characters.join("")}…`, fontSize) > width) characters.pop();
  const kept = characters.join("");
  return `${/^[\d._eE]/.test(text.slice(kept.length)) ? kept.replace(/(?<![\p{L}\d_])\d[\d._eE+-]*$/u, "") : kept}…`;
}

/** A name and its value on one line. The name gives way first. A number is never cut: it is set smaller. */
export function fitValue(
  name: string,
  value: string,
  width: number,
  fontSize: number,
): { name: string; value: string; fontSize: number } {
  const shortestName = Math.min(textWidth(name, fontSize), textWidth("abc…", fontSize));
  const space = textWidth(" ", fontSize);
  const shown =
    /^-?\d/.test(value) && value.length <= LONGEST_NUMBER
      ? value
      : clip(value, Math.max(width - textWidth(name, fontSize) - space, width / 2), fontSize);
  const kept = clip(name, Math.max(width - textWidth(shown, fontSize) - space, shortestName), fontSize);
  return {
    name: kept,
    value: shown,
    fontSize: fontSize * Math.min(width / textWidth(`${kept} ${shown}`, fontSize), 1),
  };
}

/** `text` in lines no wider than `width`, broken at spaces. A longer word has half as much again before it is cut. */
export function wrap(text: string, width: number, fontSize: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(joined, fontSize) <= width) lines[lines.length - 1] = joined;
    else lines.push(clip(word, width * 1.5, fontSize));
  }
  return lines;
}
