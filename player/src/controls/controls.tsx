// The tabs that act on a run: send, push, values, waits, faults and pause conditions.

import type { VNode } from "preact";
import { useId, useMemo } from "preact/hooks";
import type { Frame } from "../../../web/src/view/index.ts";
import { Cases } from "../experiments/cases.tsx";
import { Params } from "../experiments/params.tsx";
import { useConnection, useFocus } from "../shell/context.ts";
import { Panel } from "../shell/panel.tsx";
import { partsWithInputs } from "../shell/parts.ts";
import { Breakpoints } from "./breakpoints.tsx";
import { Faults } from "./faults.tsx";
import { useKept } from "./kept.ts";
import { Push } from "./push.tsx";
import { Send } from "./send.tsx";
import { Values } from "./values.tsx";
import { Waits } from "./waits.tsx";

interface ControlsProps {
  frame: Frame;
  selected: number;
  onSelect(part: number): void;
  /** For a host that lists its keys in a tab. */
  keys?: VNode;
}

export function Controls({ frame, selected, onSelect, keys }: ControlsProps): VNode {
  const { model } = useConnection();
  const [paramFilter, setParamFilter] = useKept("param filter", "");
  const receivers = useMemo(() => partsWithInputs(model), [model]);
  const send = useMemo(() => <Send parts={receivers} selected={selected} />, [receivers, selected]);
  const push = useMemo(() => <Push />, [model]);
  const faults = useMemo(
    () => <Faults selected={selected} now={frame.faults} />,
    [model, selected, JSON.stringify(frame.faults)],
  );
  const pauses = useMemo(() => <Breakpoints breakpoints={frame.breakpoints} />, [JSON.stringify(frame.breakpoints)]);
  const plotted = frame.plots.map((plot) => plot.name);
  const values = useMemo(
    () => <Values part={selected} inspector={frame.inspector} plotted={plotted} onSelect={onSelect} />,
    [selected, frame.inspector, plotted.join()],
  );
  const waits = useMemo(() => <Waits waits={frame.waits} onSelect={onSelect} />, [frame.waits]);
  const { experiment } = frame;
  const params = <Params experiment={experiment} filter={paramFilter} onFilter={setParamFilter} />;
  const tabs = [
    { name: "Send", view: send, shown: !model.readOnly && receivers.length > 0 },
    { name: "Push", view: push, shown: !model.readOnly && model.pushable.length > 0 },
    { name: "Values", view: values, shown: true },
    { name: "Waits", view: waits, shown: model.hasWaits },
    { name: "Faults", view: faults, shown: !model.readOnly },
    { name: "Pause when", view: pauses, shown: true },
    { name: "Params", view: params, shown: experiment.canRerun },
    { name: "Cases", view: <Cases experiment={experiment} />, shown: experiment.cases.length > 0 },
    { name: "Keys", view: keys, shown: keys !== undefined },
  ].filter((tab) => tab.shown);
  const [wanted, keepOpen] = useKept("tab", "");
  const open = Math.max(
    tabs.findIndex(({ name }) => name === wanted),
    0,
  );
  const setOpen = (index: number): void => keepOpen(tabs[index]?.name ?? "");
  const id = useId();
  useFocus({
    inspectedPart: tabs[open]?.view === values ? selected : -1,
    waits: tabs[open]?.view === waits,
    paramFilter: tabs[open]?.view === params ? paramFilter.trim() : null,
  });

  function onKey(event: KeyboardEvent): void {
    const move = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!move || event.defaultPrevented) return;
    const next = (open + move + tabs.length) % tabs.length;
    setOpen(next);
    document.getElementById(`${id}-tab-${next}`)?.focus();
  }

  const head = (
    <div class="tabs" role="tablist" onKeyDown={onKey}>
      {tabs.map(({ name, view }, index) => (
        <button
          key={name}
          type="button"
          role="tab"
          id={`${id}-tab-${index}`}
          aria-selected={index === open}
          aria-controls={`${id}-${index}`}
          tabIndex={index === open ? 0 : -1}
          onClick={() => setOpen(index)}
        >
          {name}
          {view === pauses && frame.breakpoints.length > 0 && <span class="badge">{frame.breakpoints.length}</span>}
        </button>
      ))}
    </div>
  );
  return (
    <Panel area="controls" title="Controls" head={head}>
      {tabs.map(({ name, view }, index) => (
        <div
          key={name}
          class="panel-body tab-body"
          role="tabpanel"
          id={`${id}-${index}`}
          aria-labelledby={`${id}-tab-${index}`}
          hidden={index !== open}
        >
          {view}
        </div>
      ))}
    </Panel>
  );
}
