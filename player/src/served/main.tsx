// The page of `archec sim --serve`. It asks the server for the model's latest build, and runs each that comes.

import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { element } from "../page.ts";
import { classes } from "../shell/context.ts";
import { useTheme } from "../shell/theme.ts";
import type { Build } from "../stage/run.ts";
import { Stage } from "../stage/stage.ts";
import { StageView } from "../stage/stage-view.tsx";

const ASK_EVERY_MS = { answering: 150, silent: 1000 };

/** Why the run that is shown may not be that of the files. */
interface Trouble {
  title: string;
  details: string;
}

const stage = new Stage();

async function ask(path: string): Promise<Response> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

/** With errors, the build is the last good one, if there has been any. */
async function showLatest(): Promise<Trouble | null> {
  const { errors, ...build }: Build & { errors: string } = await (await ask("run")).json();
  try {
    if (build.program) await stage.show(build);
  } catch (error) {
    return { title: "The model could not start.", details: error instanceof Error ? error.message : String(error) };
  }
  document.title = stage.connection?.model.title || stage.connection?.model.system || "Arche";
  return errors ? { title: "The model has errors.", details: errors } : null;
}

async function follow(report: (trouble: Trouble | null) => void): Promise<never> {
  for (let shown = ""; ; ) {
    try {
      const version = await (await ask("version")).text();
      if (version !== shown) report(await showLatest());
      shown = version;
    } catch {
      report({ title: "archec has stopped, so changes to the files are not followed.", details: "" });
      shown = "";
    }
    await new Promise((resolve) => setTimeout(resolve, ASK_EVERY_MS[shown ? "answering" : "silent"]));
  }
}

function ServedPage(): VNode {
  const [trouble, setTrouble] = useState<Trouble | null>(null);
  useEffect(() => void follow(setTrouble), []);
  return (
    <>
      {trouble && (
        <section class={classes("old-run", trouble.details && "has-errors")} role="alert">
          <p>
            <b>{trouble.title}</b> {stage.run && "This is an old run."}
          </p>
          {trouble.details && <pre>{trouble.details}</pre>}
        </section>
      )}
      <StageView stage={stage} theming={useTheme()} />
    </>
  );
}

render(<ServedPage />, element("player"));
