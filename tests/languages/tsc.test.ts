// What the translator rewrites and the prelude wraps, against what tsc makes of it in Node.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root, temporaryFolder, temporaryModel } from "../support/archec.ts";
import { runNatively } from "../support/page.ts";

const BODIES = [
  "enum Alarm { Off, Alarm } show(Alarm.Alarm, Alarm);",
  "enum E { A = 5, B, 'c-d', F = A | B, G, N = -1, Z } show(E);",
  "enum E { A = 'a', B = A, C = `c`, D = 'd' + B, F = ('f') } show(E);",
  "enum E { A, B } enum E { C = B + 5, D } show(E);",
  "enum E { A = 1 } { enum E { B = 2 } show(E); } show(E);",
  "for (let i = 0; i < 2; i++) { enum E { A = [i].length + i } show(E); }",
  "const A = 9; enum E { B = E.C ?? 1, C = 'xy'.length, D = [1].map((C) => C + 1)[0] } show(E, A);",
  "enum E { delete, class = 4, NaN, undefined, } enum None {} show(E, None);",
  "show(E.B, E['A']); const enum E { A = 1 << 2, B = A * 2 }",
  "const base = 4; const enum E { A = base, B } show(E.B);",
  "switch (1) { case 1: const enum E { A = 2 } show(E.A); }",
  "let n = 1\nenum E {\n  A = 1 as number, // one\n  B = <number>A + 1\n}\n[E.B].forEach((b) => show(b, n))",
  "class P { z = 3; constructor(public x: number, private readonly y = 2, w?: number) {} } show(new P(1));",
  "class A { constructor(protected a: number) {} }\nclass B extends A { b = 2; constructor(public c: number) { show(0); super(c + 1); show(this.c); } } show(new B(5));",
  "class A { x = 1; y = 2; z = 3 } class B extends A { declare x: number; y!: number; z?: number } show(Object.entries(new B()));",
  "abstract class A { abstract x: number; abstract f(): void; static n: number = 1; [key: string]: unknown }\nclass B extends A { f() {} } show(Object.keys(new B()), A.n);",
  "class A { x = 1\n private *each() { yield 2 }\n y = 3\n public ['k']() { return 4 } } show(new A(), [...new A().each()], new A().k());",
  "function f(a: string): string; function f(a: number): number; function f(this: void, a: any) { return a } show(f(1), f.length);",
  "class A { constructor(); constructor(public a?: number) {} f(): void; f(n = 1) { return n } } show(new A(2), new A().f());",
  "const id = <T,>(x: T): T => x; const of = id<number>; show(of(1), id<string>('a'), <any>2, (3 as any)!, 4 satisfies number);",
  "const [a, b, c] = [1, 2, 3]; show(a < b, b > c, (a < b) > (c as any), a < (b >> c));",
  "let a = show\ntype T = number\n(() => show(1))()",
  "let a = show\ninterface I { x: number }\n[1, 2].forEach((n) => show(n))",
  "const list = [5, 6] as number[]\n[0].forEach((n) => show(list, n))",
  "const f = (x: number)\n: number => x + 1; const g = async <T>(x: T) => x; show(f(1), await g(2));",
  "const o: { a?: { b: number } } = {}; show(o.a?.b!, o.a?.b! + 1, 1 + 2 as number);",
  "const f = (): number => { return <number>\n 5 }; show(f());",
  "function f() { return <T,>(x: T): T => x } show(f()(6));",
  "declare const far: number; let type = 1, using = 2, accessor = 3; class A { accessor = 4 } show(type + using + accessor, new A());",
  // The counting of depth, work and NaNs must not show.
  "function* g(): any { const a = yield\n;[a].forEach(show); yield* [id(1)]; yield\nshow(yield(id(2))) } const id = (x: any) => x; show([...g()]);",
  "const f = async (n: number) => (await id(n)) + await id(1) * 2, id = async(x: any)=>x; for await(const x of[f(1)]) show(x, await f(2));",
  "const f = () => ({ n: String(1) })\nshow(f()); try { throw'x' } catch ({ length }: any) { show(length) } try { throw(1) } catch { show(2) }",
  "const a = new Float64Array(new ArrayBuffer(16)); let i = 0; a[i++] += a[i++] = 2; (a)[0, 1] **= 3; const o: any = {}; o['f'] = () => 1; show([...a], i, o.f.name);",
  "class Frame extends Uint8Array { sum() { return this.reduce((a, b) => a + b) } } const f = new Frame([1, 2]); show(f.slice(1).sum(), f instanceof Uint8Array, new Int8Array(1).constructor === Int8Array, Uint16Array.name);",
  "const keys = []; for (const key in new Float32Array(2)) keys.push(key); for (const key in [1]) keys.push(key); const { from } = Array; show(keys, from('ab'), [].slice.call('xy'), [].indexOf.name);",
  "show([NaN, 1].includes(NaN), [1, 2, 1].lastIndexOf(1), [1, 2].fill(0, -1), 'a1b22'.split(/\\d+/), 'aXb'.replace(/x/gi, '-'), [...'a1'.matchAll(/\\d/g)], Math.max(...new Set([1, 2])));",
  "const p = Promise.resolve(1); Promise.race([new Promise(() => {}), p, 2]).then(show); Promise.any([]).catch((e) => show(e.name)); p.then(() => show('a')).then(() => show('b')); show(Promise.resolve(p) === p, await Promise.all([p, p.finally(() => 0)]));",
];

test("each body logs what it does when tsc has compiled it", async () => {
  const show = "const show = (...values: unknown[]) => log(JSON.stringify(values));\n";
  const functions = BODIES.map((body) => `async function (log: any) {\n${show}${body}\n}`);
  const folder = temporaryFolder({ "bodies.ts": `[${functions.join(",\n")}]` });
  const flags = ["--target", "es2024", "--noCheck", "bodies.ts"];
  expect(spawnSync(join(root, "node_modules", ".bin", "tsc"), flags, { cwd: folder }).status).toBe(0);
  // biome-ignore lint/security/noGlobalEval: it runs what tsc made of the bodies above.
  const compiled = globalThis.eval(readFileSync(join(folder, "bodies.js"), "utf8"));
  const components = BODIES.map((body, i) => `component C${i} { fn main() \`\`\`ts\n${show}${body}\n\`\`\` }`);
  const parts = BODIES.map((_, i) => `part c${i}: C${i}`);
  const { events } = runNatively(temporaryModel(`${components.join("\n")}\nsystem S { ${parts.join(" ")} }`));
  for (const [i, body] of BODIES.entries()) {
    const expected: string[] = [];
    await compiled[i]((text) => expected.push(text));
    expect(expected.length, body).toBeGreaterThan(0);
    const logged = events.filter(({ part }) => part === `c${i}`).map(({ text }) => text);
    expect.soft(logged, body).toEqual(expected);
  }
});
