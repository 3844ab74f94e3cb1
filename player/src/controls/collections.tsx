// A part's lists, each with what it holds, and its statistics, each as a histogram.

import type { VNode } from "preact";
import type { Histogram, ListFrame } from "../../../web/src/view/index.ts";
import { DIGITS, valueText } from "../../../web/src/view/value-text.ts";

export function ListCard({ list: { name, length, capacity, elements } }: { list: ListFrame }): VNode {
  return (
    <figure class="card" data-list={name}>
      <figcaption>
        <b>{name}</b> {length} of {capacity}, oldest first
      </figcaption>
      <ol class="elements">
        {elements.map((text, index) => (
          <li key={index} title={text}>
            {text}
          </li>
        ))}
        {length > elements.length && <li>and {length - elements.length} more</li>}
      </ol>
    </figure>
  );
}

export function HistogramCard({ histogram }: { histogram: Histogram }): VNode {
  const { name, isOverTime, isDuration, low, high, width, weights } = histogram;
  const text = (value: number): string =>
    valueText(isDuration ? Math.round(Number(value.toPrecision(3))) : value, isDuration, DIGITS.box);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const tallest = Math.max(...weights);
  const whole = isOverTime ? "of the time" : "of the values";
  return (
    <figure class="card" data-histogram={name}>
      <figcaption>
        <b>{name}</b> {total > 0 ? `share ${whole}` : "has no values yet"}
      </figcaption>
      {total > 0 && (
        <>
          <div class="bars" role="img" aria-label={`A histogram of ${name}, from ${text(low)} to ${text(high)}`}>
            {weights.map((weight, bar) => (
              <span
                key={bar}
                title={`from ${text(low + bar * width)}: ${((100 * weight) / total).toPrecision(3)}% ${whole}`}
              >
                {weight > 0 && <i style={{ height: `${(100 * weight) / tallest}%` }} />}
              </span>
            ))}
          </div>
          <div class="ends">
            <span>{text(low)}</span>
            <span>{high > low && text(high)}</span>
          </div>
        </>
      )}
    </figure>
  );
}
