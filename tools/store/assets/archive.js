// "Download all": puts the files that the page carries into one zip file, uncompressed, each under its path.
{
  const button = /** @type {HTMLButtonElement} */ (document.getElementById("archive"));
  const links = /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("#files a"));

  const crcOfByte = Array.from({ length: 256 }, (_, byte) => {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ 0xedb88320 : crc >>> 1;
    return crc;
  });
  /** @param {Uint8Array} bytes */
  const crc32 = (bytes) => ~bytes.reduce((crc, byte) => (crc >>> 8) ^ (crcOfByte[(crc ^ byte) & 255] ?? 0), -1);

  /** @param {number[]} values */
  const shorts = (...values) => values.flatMap((value) => [value & 255, (value >>> 8) & 255]);
  /** @param {number[]} values */
  const longs = (...values) => values.flatMap((value) => shorts(value, value >>> 16));

  const zip = () => {
    const [version, utf8Names, stored, midnight, firstDay] = [20, 0x800, 0, 0, 0x21];
    const entries = [];
    const directory = [];
    let offset = 0;
    for (const { href, textContent } of links) {
      const name = new TextEncoder().encode(textContent);
      const bytes = Uint8Array.from(atob(href.slice(href.indexOf(",") + 1)), (letter) => letter.charCodeAt(0));
      const facts = [
        ...shorts(version, utf8Names, stored, midnight, firstDay),
        ...longs(crc32(bytes), bytes.length, bytes.length),
        ...shorts(name.length, 0),
      ];
      const header = Uint8Array.of(...longs(0x04034b50), ...facts, ...name);
      entries.push(header, bytes);
      directory.push(...longs(0x02014b50), ...shorts(version), ...facts, ...shorts(0, 0, 0), ...longs(0, offset));
      directory.push(...name);
      offset += header.length + bytes.length;
    }
    const end = [...longs(0x06054b50, 0), ...shorts(links.length, links.length), ...longs(directory.length, offset)];
    return new Blob([...entries, Uint8Array.from([...directory, ...end, ...shorts(0)])], { type: "application/zip" });
  };

  const saver = document.createElement("a");
  saver.download = button.dataset.name ?? "";
  button.addEventListener("click", () => {
    saver.href ||= URL.createObjectURL(zip());
    saver.click();
  });
  /** @type {HTMLElement} */ (button.parentElement).hidden = links.length < 2;
}
