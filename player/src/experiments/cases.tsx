// The model's test cases, each with its verdict. Choosing one runs it, and shows that run.

import type { VNode } from "preact";
import type { ExperimentFrame } from "../../../web/src/view/index.ts";
import { useConnection } from "../shell/context.ts";

export function Cases({ experiment: { cases, judging, shownCase, seed } }: { experiment: ExperimentFrame }): VNode {
  const { send } = useConnection();
  const judged = cases.filter(({ verdict }) => verdict !== null);
  const passed = judged.filter(({ verdict }) => verdict === "pass");
  return (
    <div class="form cases">
      <div class="actions">
        <button type="button" onClick={() => send({ type: judging < 0 ? "judgeCases" : "stopJudging" })}>
          {judging < 0 ? "Run all" : "Stop"}
        </button>
        <span class="tally" role="status">
          {judged.length > 0 && `${passed.length} of ${judged.length} passed, `}seed {seed}
        </span>
      </div>
      <ul>
        {cases.map(({ plan, id, title, verdict, reason }, row) => (
          <li key={`${plan}/${id}`}>
            <button
              type="button"
              aria-current={row === shownCase}
              title={`Run ${plan}/${id}, and show it`}
              onClick={() => send({ type: "showCase", row })}
            >
              <span class={`verdict ${verdict}`}>{row === judging ? "running" : (verdict ?? "not run")}</span>
              <span>
                <b>{id}</b> {title}
                {reason && <small>{reason}</small>}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
