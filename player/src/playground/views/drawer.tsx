// Under the editor: the problems with their fixes, the test cases with their verdicts, the outline, and references.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ShownProblem } from "../../../../web/language/presentation.ts";
import { libraryOf, placeText } from "../../../../web/language/text.ts";
import type { Fix, OutlineEntry, Reference } from "../../../../web/language/types.ts";
import type { Place } from "../../../../web/package/types.ts";
import type { ExperimentFrame } from "../../../../web/src/view/index.ts";
import { Cases } from "../../experiments/cases.tsx";
import { ConnectionContext, classes } from "../../shell/context.ts";
import { Empty } from "../../shell/panel.tsx";
import { useWatched } from "../../stage/watched.ts";
import { compiler } from "../compiler/thread.ts";
import type { Desk } from "../desk.ts";
import { isModelFile } from "../project.ts";

const MOST_ROWS = 500;

function go(desk: Desk, place: Place): void {
  desk.attempt(() => desk.goTo(place)).then(() => desk.documents.view.focus());
}

/** The change may be far away or in another file. It is shown, so that the user sees it and Undo takes it back. */
function applyAndShow(desk: Desk, fix: Fix): void {
  desk.applyFix(fix);
  const [first] = fix.edits;
  if (first) go(desk, { ...first, end: first.start });
}

/** It changes far less often than the frame that brings it. */
function useExperiment({ stage }: Desk): ExperimentFrame | undefined {
  const { run } = useWatched(stage);
  const [shown, setShown] = useState<{ key: string; experiment?: ExperimentFrame }>({ key: "" });
  useEffect(() => {
    if (!run) setShown({ key: "" });
    return run?.session.subscribe((update) => {
      if (update.type !== "frame") return;
      const { experiment } = update.frame;
      const key = JSON.stringify([experiment.cases, experiment.judging, experiment.shownCase, experiment.seed]);
      setShown((old) => (old.key === key ? old : { key, experiment }));
    });
  }, [run]);
  return shown.experiment;
}

function Problems({ desk, problems }: { desk: Desk; problems: ShownProblem[] }): VNode {
  if (problems.length === 0) return <Empty>No problems.</Empty>;
  const order = ["error", "warning", "note"];
  return (
    <ul class="findings">
      {problems
        .toSorted((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity))
        .map((problem) => (
          <li key={problem.text} class={`diagnostic is-${problem.severity}`}>
            <button type="button" class="place" onClick={() => go(desk, problem)}>
              <span class="severity">{problem.severity}</span> {problem.message} <small>{placeText(problem)}</small>
            </button>
            {problem.fixes?.map((fix) => (
              <button key={fix.title} type="button" class="fix" onClick={() => applyAndShow(desk, fix)}>
                {fix.title}
              </button>
            ))}
          </li>
        ))}
    </ul>
  );
}

function Outline({ desk }: { desk: Desk }): VNode {
  const { shown } = useWatched(desk.documents);
  const [entries, setEntries] = useState<OutlineEntry[]>([]);
  useEffect(() => {
    if (!isModelFile(shown) || libraryOf(shown)) setEntries([]);
    else compiler.outline(desk.project, shown).then(setEntries, () => undefined);
  }, [shown, desk.runner.problems]);
  const flat = (entry: OutlineEntry, depth: number): [OutlineEntry, number][] => [
    [entry, depth],
    ...entry.children.flatMap((child) => flat(child, depth + 1)),
  ];
  if (entries.length === 0) return <Empty>Nothing is declared in this file.</Empty>;
  return (
    <ul class="findings outline">
      {entries
        .flatMap((entry) => flat(entry, 0))
        .map(([entry, depth]) => (
          <li key={placeText(entry)} style={{ paddingLeft: `${depth * 16}px` }}>
            <button type="button" class="place" title={entry.detail} onClick={() => go(desk, entry)}>
              <code>{entry.name}</code> <small>{entry.kind}</small>
            </button>
          </li>
        ))}
    </ul>
  );
}

function References({ desk, references }: { desk: Desk; references: Reference[] }): VNode {
  const lineOf = ({ file, start }: Place): string => {
    const text = desk.documents.textOf(file);
    return text && start.line <= text.lines ? text.line(start.line).text.trim().slice(0, 200) : "";
  };
  return (
    <ul class="findings">
      {references.slice(0, MOST_ROWS).map((reference) => (
        <li key={placeText(reference)}>
          <button type="button" class="place" onClick={() => go(desk, reference)}>
            <code>{lineOf(reference)}</code> <small>{placeText(reference)}</small>
          </button>
        </li>
      ))}
      {references.length > MOST_ROWS && <li class="aside">and {references.length - MOST_ROWS} more</li>}
    </ul>
  );
}

export function Drawer({ desk, references }: { desk: Desk; references: Reference[] | null }): VNode {
  const { problems } = useWatched(desk.runner);
  const experiment = useExperiment(desk);
  const { connection } = desk.stage;
  const [wanted, setWanted] = useState<string | null>("Problems");
  useEffect(() => void (references && setWanted("References")), [references]);

  const listed = [...problems.values()].flat().filter(({ severity }) => severity !== "hint");
  const verdicts = experiment?.cases.map(({ verdict }) => verdict) ?? [];
  const passed = verdicts.filter((verdict) => verdict === "pass").length;
  const hasFailed = verdicts.some((verdict) => verdict && verdict !== "pass");
  const tabs = [
    {
      name: "Problems",
      badge: listed.length || "",
      tone: listed.some(({ severity }) => severity === "error") && "fail",
      view: <Problems desk={desk} problems={listed} />,
    },
    experiment &&
      connection &&
      verdicts.length > 0 && {
        name: "Tests",
        badge: verdicts.some(Boolean) ? `${passed}/${verdicts.length}` : verdicts.length,
        tone: !desk.runner.hasFailed && (hasFailed ? "fail" : passed === verdicts.length && "pass"),
        view: (
          <ConnectionContext.Provider value={connection}>
            {desk.runner.hasFailed && <p class="old-run">These verdicts are of the old run.</p>}
            <Cases experiment={experiment} />
          </ConnectionContext.Provider>
        ),
      },
    { name: "Outline", badge: "", tone: "", view: <Outline desk={desk} /> },
    references && {
      name: "References",
      badge: references.length,
      tone: "",
      view: <References desk={desk} references={references} />,
    },
  ].filter((tab) => !!tab);
  const open = wanted === null ? undefined : (tabs.find(({ name }) => name === wanted) ?? tabs[0]);
  return (
    <section class={classes("drawer", open && `shows-${open.name.toLowerCase()}`)} aria-label="About the text">
      <div class="tab-strip">
        {tabs.map((tab) => (
          <button
            key={tab.name}
            type="button"
            aria-expanded={tab === open}
            onClick={() => setWanted(tab === open ? null : tab.name)}
          >
            {tab.name}
            {tab.badge !== "" && <span class={classes("verdict", tab.tone)}>{tab.badge}</span>}
          </button>
        ))}
      </div>
      {open && <div class="drawer-body">{open.view}</div>}
    </section>
  );
}
