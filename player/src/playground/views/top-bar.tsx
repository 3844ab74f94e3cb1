// What applies to the whole model: its name and whether it is stored, opening and saving, how it runs, and sharing.

import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Theming } from "../../shell/theme.ts";
import { ThemeButton } from "../../shell/theme-button.tsx";
import { useWatched } from "../../stage/watched.ts";
import type { Desk } from "../desk.ts";
import { fromExample } from "../keeper.ts";
import { NEW_MODEL } from "../project.ts";
import { linkTo } from "../sharing.ts";
import { FILE_TYPES, saveAll, saveFile } from "../storage/files.ts";
import { addFiles, exportPage, exportSvg, openFiles } from "./actions.ts";
import { LinkDialog, OpenDialog, type Question } from "./dialogs.tsx";
import { type Action, Menu } from "./menu.tsx";

const SOURCES = {
  draft: "Saved in this browser",
  example: "Not edited",
  link: "From a link",
  files: "",
  page: "Not edited",
};

export function TopBar({
  desk,
  theming: [theme, toggleTheme],
  ask,
}: {
  desk: Desk;
  theming: Theming;
  ask(question: Question): void;
}): VNode {
  const { choices, documents } = desk;
  const { source, isUnsaved } = useWatched(desk.keeper);
  const { systems } = useWatched(desk.runner);
  const { connection } = useWatched(desk.stage);
  const [isChoosing, setChoosing] = useState(false);
  const [link, setLink] = useState("");
  const picker = useRef<HTMLInputElement | null>(null);

  function pick(take: typeof openFiles, wantsFolder = false): void {
    const input = picker.current;
    if (!input) return;
    input.webkitdirectory = wantsFolder;
    input.onchange = () => {
      const chosen = [...(input.files ?? [])];
      input.value = "";
      if (chosen.length > 0) desk.attempt(() => take(desk, chosen));
    };
    input.click();
  }

  const fileActions: Action[] = [
    { title: "New model", act: () => desk.open(fromExample(NEW_MODEL)) },
    { title: "Open files…", detail: ".arche, .csv and MJCF files, or a zip of them", act: () => pick(openFiles) },
    { title: "Open a folder…", act: () => pick(openFiles, true) },
    {
      title: "Add files…",
      detail: "to this model, such as a table's CSV, a mesh or an FMU",
      act: () => pick(addFiles),
    },
    {
      title: "Save this file",
      detail: "Ctrl+S",
      act: () => saveFile(documents.shown, documents.view.state.doc.toString()),
    },
    { title: "Save all files", detail: "as a zip file", act: () => saveAll(desk.project) },
    {
      title: "Rename the model…",
      act: () =>
        ask({
          title: "Rename the model",
          label: "The model's name",
          first: choices.name,
          take: (name) => name && desk.choose({ name }),
        }),
    },
  ];
  const exportActions: Action[] = [
    { title: "The page", detail: "a sim.html that runs offline", act: () => desk.attempt(() => exportPage(desk)) },
    { title: "The diagram", detail: "as SVG", act: () => desk.attempt(() => exportSvg(desk, "diagram")) },
    { title: "The state chart", detail: "as SVG", act: () => desk.attempt(() => exportSvg(desk, "machine")) },
    { title: "The plots", detail: "as SVG", act: () => desk.attempt(() => exportSvg(desk, "plots")) },
  ];
  const { store } = document.body.dataset;
  const mark = (
    <svg class="mark" viewBox="0 0 24 24" aria-hidden="true">
      <rect width="24" height="24" rx="6" />
      <path d="M4.5 16H9V8h6v8h4.5" />
    </svg>
  );
  return (
    <header class="top-bar own-keys">
      {store ? (
        <a class="home" href={store} aria-label="Arche store" title="Arche store">
          {mark}
        </a>
      ) : (
        mark
      )}
      <p class="model-name">{choices.name}</p>
      <p class={isUnsaved ? "kept unsaved" : "kept"} role="status">
        {isUnsaved ? "Not stored: save the files" : SOURCES[source]}
      </p>
      <nav aria-label="Model">
        <button type="button" class="quiet" onClick={() => setChoosing(true)}>
          Open
        </button>
        <Menu label="File" actions={fileActions} />
        <Menu label="Export" actions={exportActions} />
        {systems.length > 1 && (
          <select
            aria-label="System"
            value={connection?.model.system}
            onChange={({ currentTarget }) => desk.choose({ system: currentTarget.value })}
          >
            {systems.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
        <fieldset class="switch" aria-label="How it runs">
          <button
            type="button"
            aria-pressed={!choices.platform}
            title="As archec sim: bodies take no time"
            onClick={() => desk.choose({ platform: false })}
          >
            sim
          </button>
          <button
            type="button"
            aria-pressed={choices.platform}
            title="As archec run: with execution times, CPUs, buses and faults"
            onClick={() => desk.choose({ platform: true })}
          >
            run
          </button>
        </fieldset>
      </nav>
      <button type="button" class="primary" onClick={() => desk.attempt(async () => setLink(await linkTo(desk)))}>
        Share
      </button>
      <ThemeButton theme={theme} onClick={toggleTheme} />
      <input type="file" ref={picker} accept={FILE_TYPES} multiple hidden />
      {isChoosing && <OpenDialog desk={desk} onClose={() => setChoosing(false)} />}
      {link && <LinkDialog link={link} onClose={() => setLink("")} />}
    </header>
  );
}
