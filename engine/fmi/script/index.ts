// Reads an FMU's description for the WebAssembly builds, with fflate and parse-xml. See ../archive.h.

import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import { unzipSync } from "fflate/browser";

type Element = [depth: number, name: string, attributes: Record<string, string>];
type Fault = { fault: "damaged" | "missing" | "oversized" | "malformed"; why?: string };

function unzipOne(archive: Uint8Array, wanted: string, mostBytes: number): Uint8Array | Fault {
  let isOversized = false;
  try {
    const [bytes] = Object.values(
      unzipSync(archive, {
        filter({ name, originalSize }) {
          if (name.replace(/^\.[\\/]/, "") !== wanted) return false;
          isOversized = originalSize > mostBytes;
          return !isOversized;
        },
      }),
    );
    return bytes ?? { fault: isOversized ? "oversized" : "missing" };
  } catch (error) {
    return { fault: "damaged", why: Object(error).message };
  }
}

function listElements(bytes: Uint8Array): string | Fault {
  const elements: Element[] = [];
  const add = (node: unknown, depth: number): void => {
    if (!(node instanceof XmlElement)) return;
    elements.push([depth, node.name, node.attributes]);
    for (const child of node.children) add(child, depth + 1);
  };
  try {
    add(parseXml(new TextDecoder().decode(bytes)).root, 0);
    return JSON.stringify(elements);
  } catch (error) {
    const [why] = String(Object(error).message).split(" (line ");
    return { fault: "malformed", why: error instanceof XmlError ? `line ${error.line}: ${why}` : why };
  }
}

/** Gives the elements as JSON. A fault is not thrown, since an exception must not pass through the compiler. */
export default function readXmlInZip(archive: Uint8Array, name: string, mostBytes: number): string | Fault {
  const found = unzipOne(archive, name, mostBytes);
  return found instanceof Uint8Array ? listElements(found) : found;
}
