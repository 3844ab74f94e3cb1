// The side of the text: a tab for each file, and the editor.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { libraryOf } from "../../../../web/language/text.ts";
import { classes } from "../../shell/context.ts";
import { Icon, IconButton } from "../../shell/icons.tsx";
import { useWatched } from "../../stage/watched.ts";
import type { Desk } from "../desk.ts";
import { EDITOR_COMMANDS } from "../editor/setup.ts";
import { isModelFile } from "../project.ts";
import { deleteFile, newFileQuestion, renameFileQuestion } from "./actions.ts";
import type { Question } from "./dialogs.tsx";
import { type Action, Menu } from "./menu.tsx";

export function TextSide({
  desk,
  ask,
  children,
}: {
  desk: Desk;
  ask(question: Question): void;
  children: ComponentChildren;
}): VNode {
  const documents = useWatched(desk.documents);
  const { problems } = useWatched(desk.runner);
  const { shown, paths, view } = documents;
  const { main } = desk.choices;
  const holder = useRef<HTMLDivElement | null>(null);
  const tabs = useRef<HTMLDivElement | null>(null);
  useLayoutEffect(() => holder.current?.append(view.dom), []);
  useLayoutEffect(
    () => tabs.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    [shown],
  );

  const isLibrary = libraryOf(shown) !== undefined;
  const isOwnModel = isModelFile(shown) && !isLibrary;
  const actions: Action[] = [
    ...EDITOR_COMMANDS.map(({ command, title, shown: detail }) => ({
      title,
      detail,
      isOff: !isOwnModel,
      act: () => desk.onCommand(command),
    })),
    {
      title: "Run this file",
      detail: "in place of the one with the mark",
      isOff: !isOwnModel || shown === main,
      act: () => desk.choose({ main: shown, system: "" }),
    },
    { title: "Rename this file…", isOff: isLibrary, act: () => ask(renameFileQuestion(desk)) },
    isLibrary
      ? { title: "Close this library", act: () => documents.remove(shown) }
      : { title: "Delete this file", isOff: shown === main, act: () => deleteFile(desk) },
  ];
  return (
    <section class="text-side own-keys" aria-label="Text">
      <div class="file-tabs">
        <div class="tab-strip" ref={tabs}>
          {paths.map((path) => (
            <button
              key={path}
              type="button"
              class={classes(
                problems.get(path)?.some(({ severity }) => severity === "error") && "has-errors",
                libraryOf(path) && "library",
              )}
              aria-current={path === shown}
              title={
                path === main
                  ? "The file that is run"
                  : libraryOf(path) && "A standard library, which cannot be changed"
              }
              onClick={() => documents.show(path)}
            >
              {path === main && paths.length > 1 && <Icon name="play" />}
              {path}
            </button>
          ))}
        </div>
        <IconButton icon="plus" label="New file" onClick={() => ask(newFileQuestion(desk))} />
        <Menu label="Edit" actions={actions} />
      </div>
      <div class="editor" ref={holder} />
      {children}
    </section>
  );
}
