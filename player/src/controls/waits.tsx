// What each suspended body waits for, the locks that it holds, and the messages that each part has deferred.

import type { VNode } from "preact";
import { formatTime, type WaitingBody, type WaitsFrame } from "../../../web/src/view/index.ts";
import { useConnection } from "../shell/context.ts";
import { Empty } from "../shell/panel.tsx";
import { partName } from "../shell/parts.ts";

function Body({ body: { body, awaited, held, deadline, at } }: { body: WaitingBody }): VNode {
  const { end } = useConnection().model;
  return (
    <p>
      {body} waits for <b>{awaited.join(" or ")}</b>
      {deadline !== null && `, until ${formatTime(deadline, end)}`}
      {held.length > 0 && `, and holds ${held.join(" and ")}`} <small>{at.slice(at.lastIndexOf("/") + 1)}</small>
    </p>
  );
}

export function Waits({ waits, onSelect }: { waits: WaitsFrame | null; onSelect(part: number): void }): VNode {
  const { model } = useConnection();
  return (
    <div class="form-fields waits">
      {waits?.parts.length === 0 && <Empty>Nothing waits now.</Empty>}
      {waits?.parts.map(({ part, bodies, deferred }) => (
        <div key={part} class="card">
          <button type="button" class="quiet" onClick={() => onSelect(part)}>
            {partName(model, part)}
          </button>
          {bodies.map((body) => (
            <Body key={body.body} body={body} />
          ))}
          {deferred.length > 0 && (
            <p>
              deferred <b>{deferred.join(", ")}</b>
            </p>
          )}
        </div>
      ))}
      {waits !== null && waits.more > 0 && <Empty>And {waits.more} more parts.</Empty>}
    </div>
  );
}
