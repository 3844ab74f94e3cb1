// Node loads this before the package. The engine goes on interpreting when a module that it made is refused, which would hide a
// fault from a test that only compares results.
import { appendFileSync } from "node:fs";

for (const name of ["Module", "Instance"]) {
  WebAssembly[name] = new Proxy(WebAssembly[name], {
    construct(target, args) {
      try {
        const made = new target(...args);
        appendFileSync(process.env.MODULES_LOG, "made\n");
        return made;
      } catch (error) {
        appendFileSync(process.env.MODULES_LOG, `${error}\n`);
        throw error;
      }
    },
  });
}
