// The frame round the 3D view. The view itself comes with MuJoCo, so a page that has no plant does not carry it.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Connection } from "../../../web/src/view/index.ts";
import { useConnection } from "../shell/context.ts";
import { Panel } from "../shell/panel.tsx";

export interface WorldView {
  /** It keeps its camera from one run to the next. The result ends this. */
  follow(connection: Connection): () => void;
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

export function WorldPanel(): VNode {
  const connection = useConnection();
  const holder = useRef<HTMLDivElement | null>(null);
  const view = useRef<WorldView | null>(null);
  useLayoutEffect(() => {
    const own = new window.archeWorldView(holder.current as HTMLElement);
    view.current = own;
    return () => own.close();
  }, []);
  useLayoutEffect(() => view.current?.follow(connection), [connection]);
  return (
    <Panel area="world" title="World">
      <div class="panel-body canvas" ref={holder} />
    </Panel>
  );
}
