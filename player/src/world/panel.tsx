// The frame round the 3D view. The view itself comes with MuJoCo, so a page that has no plant does not carry it.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Connection } from "../../../web/src/view/index.ts";
import { useKept } from "../controls/kept.ts";
import { useConnection } from "../shell/context.ts";
import { Panel } from "../shell/panel.tsx";
import { pageScrolls, ZoomButtons } from "../shell/viewport.tsx";

export interface WorldView {
  /** It keeps its camera from one run to the next. The result ends this. */
  follow(connection: Connection): () => void;
  set(switches: Switches): void;
  zoom(factor: number): void;
  fit(): void;
  close(): void;
}

declare global {
  interface Window {
    /** It is there before any run that has a world. */
    archeWorldView: new (
      holder: HTMLElement,
    ) => WorldView;
  }
}

const FIRST_SWITCHES = { Contacts: true, Rays: true, Follow: false };
export type Switches = typeof FIRST_SWITCHES;

export function WorldPanel(): VNode {
  const connection = useConnection();
  const holder = useRef<HTMLDivElement | null>(null);
  const view = useRef<WorldView | null>(null);
  const [switches, setSwitches] = useKept("world", FIRST_SWITCHES);
  useLayoutEffect(() => {
    const own = new window.archeWorldView(holder.current as HTMLElement);
    view.current = own;
    return () => own.close();
  }, []);
  useLayoutEffect(() => view.current?.follow(connection), [connection]);
  useLayoutEffect(() => view.current?.set(switches), [switches]);
  const camera = {
    fitted: false,
    zoom: (factor: number) => view.current?.zoom(factor),
    fit: () => view.current?.fit(),
  };
  return (
    <Panel area="world" title="World" tools={<ZoomButtons control={camera} />}>
      <div
        class="panel-body canvas"
        ref={holder}
        onWheelCapture={(event) => pageScrolls() && !event.ctrlKey && event.stopPropagation()}
      />
      <div class="panel-foot drawing-foot">
        {!connection.model.readOnly && "Drag a body to push it"}
        <span class="foot-buttons">
          {Object.entries(switches).map(([name, isOn]) => (
            <button
              key={name}
              type="button"
              class="quiet"
              aria-pressed={isOn}
              onClick={() => setSwitches({ ...switches, [name]: !isOn })}
            >
              {name}
            </button>
          ))}
        </span>
      </div>
    </Panel>
  );
}
