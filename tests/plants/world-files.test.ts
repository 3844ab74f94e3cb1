// Which files a page takes to MuJoCo, and what is said of those that are missing, elsewhere or wrong.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { archec, archecPath, packageArchec, temporaryFolder } from "../support/archec.ts";
import { files as benchFiles } from "./bench.ts";

const WEDGE = benchFiles["world/meshes/wedge.obj"];
const modelOf = (mjcf: string) => `component C {}\nsystem S {\n  part c: C\n  plant "${mjcf}" {}\n}`;
const withMesh = (file: string, more = "") =>
  `<mujoco>${more}\n<asset><mesh name="m" file="${file}"/></asset><worldbody><geom type="mesh" mesh="m"/></worldbody></mujoco>`;

/** The npm package's archec also has MuJoCo load them. */
function writePage(files: Record<string, string>, flags: string[] = [], program = packageArchec) {
  const folder = temporaryFolder({ "robot/main.arche": modelOf("w.xml"), "secret.obj": WEDGE, ...files });
  const cwd = join(folder, "robot");
  const outcome = archec(["sim", "main.arche", "--mujoco", "--html", "sim.html", ...flags], { cwd, program });
  const page = existsSync(join(cwd, "sim.html")) ? readFileSync(join(cwd, "sim.html"), "utf8") : "";
  const world = /id="arche-world">([^<]*)</.exec(page)?.[1];
  return { ...outcome, carried: world && JSON.parse(world).files.map(([path]) => path) };
}

test.each([
  ["a mesh beside it", { "robot/w.xml": withMesh("a.obj"), "robot/a.obj": WEDGE }, ["a.obj"]],
  ["a name with an entity", { "robot/w.xml": withMesh("a&amp;b.obj"), "robot/a&b.obj": WEDGE }, ["a&b.obj"]],
  [
    "a meshdir, which outranks an assetdir",
    { "robot/w.xml": withMesh("a.obj", '<compiler meshdir="m" assetdir="x"/>'), "robot/m/a.obj": WEDGE },
    ["m/a.obj"],
  ],
  [
    "paths that are stripped",
    { "robot/w.xml": withMesh("/home/ada/a.obj", '<compiler strippath="true"/>'), "robot/a.obj": WEDGE },
    ["a.obj"],
  ],
  [
    "a mesh beside the included file that names it, and none from a comment",
    {
      "robot/w.xml": '<mujoco><!-- <include file="old.xml"/> --><include file="in/part.inc"/></mujoco>',
      "robot/in/part.inc": withMesh("a.obj"),
      "robot/in/a.obj": WEDGE,
    },
    ["in/part.inc", "in/a.obj"],
  ],
  [
    "an attached model, with a meshdir of its own",
    {
      "robot/w.xml": '<mujoco><asset><model name="hand" file="hand/h.xml"/></asset></mujoco>',
      "robot/hand/h.xml": withMesh("a.obj", '<compiler meshdir="m"/>'),
      "robot/hand/m/a.obj": WEDGE,
    },
    ["hand/h.xml", "hand/m/a.obj"],
  ],
  [
    "a mesh from above, within a folder that has an arche.json",
    { "robot/w.xml": withMesh("../secret.obj"), "arche.json": "{}" },
    ["../secret.obj"],
  ],
])("a page carries %s", (_, files, others) => {
  expect(writePage(files)).toMatchObject({ status: 0, stderr: "", carried: ["w.xml", ...others] });
});

test("the package reaches as far as the MJCF that the model names", () => {
  const files = { "robot/main.arche": modelOf("../zoo/w.xml"), "zoo/w.xml": withMesh("../secret.obj") };
  expect(writePage(files).carried).toEqual(["../zoo/w.xml", "../secret.obj"]);
});

describe("no page is written", () => {
  const outside = (path: string) => `w.xml:2:28: Error opening file '${path}': it is outside the package`;

  test.each([
    [{}, "main.arche:4:9: Error opening file 'w.xml': there is no such file"],
    [{ "robot/w.xml": withMesh("gone.stl") }, "w.xml:2:28: Error opening file 'gone.stl': there is no such file"],
    [{ "robot/w.xml": withMesh("../secret.obj") }, outside("../secret.obj")],
    [{ "robot/w.xml": withMesh("secret.obj", '<compiler meshdir=".."/>') }, outside("../secret.obj")],
    [
      { "robot/w.xml": withMesh("../secret.obj"), "robot/arche.json": "{}", "arche.json": "{}" },
      outside("../secret.obj"),
    ],
    [{ "robot/w.xml": withMesh("/no/such/place.obj") }, outside("/no/such/place.obj")],
    [{ "robot/main.arche": "system S {}" }, "S has no MuJoCo plant"],
  ])("for %j", (files, text) => {
    const { status, stderr, carried } = writePage(files, [], archecPath);
    expect([status, stderr, carried]).toEqual([2, expect.stringContaining(text), undefined]);
  });

  const including = { "robot/w.xml": '<mujoco><include file="in.xml"/></mujoco>' };
  test.each([
    [
      { "robot/w.xml": '<mujoco>\n<worldbody>\n<geom size="big"/></worldbody></mujoco>' },
      "w.xml:3: XML Error: bad format",
    ],
    [{ "robot/w.xml": "<mujoco>\n<worldbody></mujoco>" }, "w.xml:2: XML parse error"],
    [{ "robot/w.xml": "" }, "w.xml: ParseXML: empty file 'w.xml'"],
    [{ "robot/w.xml": withMesh("a.stl"), "robot/a.stl": "no mesh" }, "w.xml:2: "],
    [{ "robot/w.xml": '<mujoco>\n<extension><plugin plugin="mujoco.pid"/></extension></mujoco>' }, "has no plugins"],
    [
      { ...including, "robot/in.xml": '<mujocoinclude>\n\n<worldbody><geom size="big"/></worldbody></mujocoinclude>' },
      "in.xml:3: XML Error: bad format",
    ],
    [{ ...including, "robot/in.xml": "<mujoco>\n<worldbody></mujoco>" }, "in.xml:2: "],
    [
      { ...including, "robot/in.xml": '<mujoco><worldbody>\n<body name="air"><joint/></body></worldbody></mujoco>' },
      "in.xml:2: mass and inertia of moving bodies",
    ],
  ])("when MuJoCo refuses %j", (files, text) => {
    const { status, stderr, carried } = writePage(files);
    expect([status, stderr, carried]).toEqual([2, expect.stringContaining(text), undefined]);
  });

  test("for more files than a page takes", () => {
    const names = Array.from({ length: 5001 }, (_, at) => `${at}.obj`);
    const meshes = names.map((name) => `<mesh file="${name}"/>`).join("");
    const files = Object.fromEntries(names.map((name) => [`robot/${name}`, ""]));
    const { status, stderr } = writePage({ ...files, "robot/w.xml": `<mujoco>${meshes}</mujoco>` }, [], archecPath);
    expect([status, stderr]).toEqual([2, expect.stringContaining("'4999.obj': an MJCF may have 5000 files at most")]);
  });

  test("over a file of the plant's", () => {
    const { status, stderr } = writePage({ "robot/w.xml": withMesh("a.obj"), "robot/a.obj": WEDGE }, [
      "--csv",
      "a.obj",
    ]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("a.obj is one of the model's own files")]);
  });
});

test.each([[[]], [["--test"]], [["--html", "/dev/null", "--json"]]])(
  "the native archec points to `gen` for %j",
  (flags) => {
    const { status, stderr } = archec([
      "sim",
      "examples/rover/main.arche",
      "--system",
      "InMujoco",
      "--mujoco",
      ...flags,
    ]);
    expect(stderr).toContain("`archec gen examples/rover/main.arche --system InMujoco --target mujoco`");
    expect(status).toBe(2);
  },
);
