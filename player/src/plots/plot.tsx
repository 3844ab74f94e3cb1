// One plot: a legend with a reading of each of its values, over their lines.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { PlotFrame } from "../../../web/src/view/index.ts";
import { classes, useConnection, useSize } from "../shell/context.ts";
import { Icon, IconButton } from "../shell/icons.tsx";
import { Name, ValueText } from "../shell/texts.tsx";
import { type Axis, fitNames, LABEL_HEIGHT, widest } from "./axes.ts";
import { type Look, PLOT_COLOURS, PLOT_PADDING, usePicture } from "./chart.tsx";
import { drawingOf } from "./lines.ts";

/** Between the value axis's labels and its two edges. */
const LABEL_MARGINS = 10;
/** A plot grows to give each name a line, up to this height. */
const MOST_LEVELS_HEIGHT = 180;

interface PlotProps {
  values: PlotFrame[];
  firstColour: number;
  time: Axis;
  look: Look;
  /** Names on the value axis are cut to this width. Numbers never are. */
  nameRoom: number;
  markedTime: number | undefined;
  reading(value: PlotFrame): string;
  onAxisWidth(width: number): void;
  onAdd(): void;
}

export function Plot({
  values,
  firstColour,
  time,
  look,
  nameRoom,
  markedTime,
  reading,
  onAxisWidth,
  onAdd,
}: PlotProps): VNode {
  const connection = useConnection();
  const [holder, size] = useSize<HTMLDivElement>();
  const styleOf = (index: number) => ({ colour: (firstColour + index) % PLOT_COLOURS, dashed: index >= PLOT_COLOURS });
  const picture = useMemo(() => {
    const pinned = values.flatMap((each) => (each.pinned ? { ...each, ...each.pinned } : []));
    const { lines, names, axis } = drawingOf([...values, ...pinned], time.range);
    const value = axis(Math.max((size?.height ?? 0) - 2 * PLOT_PADDING, 2 * LABEL_HEIGHT));
    if (names) value.labels = fitNames(value.labels, nameRoom - LABEL_MARGINS);
    const strokes = lines.map((line, index) => ({
      ...line,
      ...styleOf(index),
      rough: values[index]?.rough ?? false,
      pinned: index >= values.length,
    }));
    // The pinned run lies underneath.
    return { time, value, strokes: strokes.toSorted((a, b) => Number(b.pinned) - Number(a.pinned)), names, markedTime };
  }, [values, time, size, nameRoom, firstColour, markedTime]);
  usePicture(holder, size, look, picture);
  const axisWidth = widest(picture.value.labels) + LABEL_MARGINS;
  useLayoutEffect(() => onAxisWidth(axisWidth), [axisWidth]);

  const first = values[0]?.name;
  const levelsHeight = Math.min((picture.names?.length ?? 0) * LABEL_HEIGHT + 2 * PLOT_PADDING, MOST_LEVELS_HEIGHT);
  return (
    <figure class="plot" data-plot={first} aria-busy={values.some(({ rough }) => rough)}>
      <figcaption>
        <ul class="plot-legend">
          {values.map((value, index) => {
            const { name } = value;
            const { colour, dashed } = styleOf(index);
            return (
              <li key={name} class={classes(`colour-${colour}`, dashed && "dashed")} data-value={name}>
                <Name class="plot-name" text={name} />
                <ValueText class="plot-value" text={reading(value)} />
                {values.length > 1 && (
                  <IconButton
                    icon="plot"
                    label={`Give ${name} a plot of its own`}
                    onClick={() => connection.send({ type: "watch", name, beside: null })}
                  />
                )}
                <IconButton
                  icon="close"
                  label={`Remove the plot of ${name}`}
                  onClick={() => connection.send({ type: "unwatch", name })}
                />
              </li>
            );
          })}
        </ul>
        <button
          type="button"
          class="quiet add-value"
          aria-label={`Add value to the plot of ${first}`}
          title="Draw another value in this plot"
          onClick={onAdd}
        >
          <Icon name="plus" />
          <span>Add value</span>
        </button>
      </figcaption>
      <div
        class="plot-area"
        role="img"
        aria-label={`Value axis: ${picture.value.labels.join(", ")}`}
        style={{ "--levels": `${levelsHeight}px` }}
        ref={holder}
      />
    </figure>
  );
}
