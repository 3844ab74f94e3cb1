// The page of `--sweep --html`: a plot of each measure and a table, from which each point opens its run.

import { render, type VNode } from "preact";
import { useState } from "preact/hooks";
import { counted, formatDuration, shortNumber } from "../../../web/src/view/index.ts";
import { element } from "../page.ts";
import { Choice } from "../shell/panel.tsx";
import { useTheme } from "../shell/theme.ts";
import { ThemeButton } from "../shell/theme-button.tsx";
import { Chart, type Measure } from "./chart.tsx";
import { labelOf, type Row, rowsOf, type SweepData } from "./data.ts";
import { RunFrame } from "./run-frame.tsx";

const data: SweepData = JSON.parse(element("arche-sweep").textContent);
const rows = rowsOf(data);
const DIGITS = 5;

function valueMeasure({ name, isDuration }: SweepData["watched"][number]): Measure {
  const of: Measure["of"] = ({ values }) => {
    const { mean, low, high } = values[name] ?? {};
    return [Number(mean ?? Number.NaN), Number(low ?? Number.NaN), Number(high ?? Number.NaN)];
  };
  const shown = (value: number): string =>
    isDuration && Number.isFinite(value)
      ? formatDuration(Math.round(Number(value.toPrecision(DIGITS))))
      : shortNumber(value, DIGITS);
  function text(row: Row): string {
    const [mean, low, high] = of(row);
    return Number.isNaN(low) ? shown(mean) : `${shown(mean)} (${shown(low)} to ${shown(high)})`;
  }
  return { name, isDuration, of, text };
}

const PASSES: Measure = {
  name: rows[0]?.caseName ? "Passed, in %" : "Without error, in %",
  isDuration: false,
  of: ({ passed, failed }) => [(100 * passed) / (passed + failed), Number.NaN, Number.NaN],
  text: ({ passed, failed }) => `${passed} of ${passed + failed}`,
};

const measures = [
  ...(rows.some(({ caseName, failed }) => caseName || failed > 0) ? [PASSES] : []),
  ...data.watched.map(valueMeasure),
];

function SweepPage(): VNode {
  const lengths = data.axes.map(({ texts }) => texts.length);
  const [axis, setAxis] = useState(lengths.indexOf(Math.max(...lengths)));
  const [opened, open] = useState<Row | null>(null);
  const [theme, toggleTheme] = useTheme();
  const [first, last] = data.seeds;
  const seeds = first === last ? `seed ${first}` : `seeds ${first} to ${last} · bars are 95% intervals`;
  return (
    <>
      <header class="masthead">
        <h1>{document.title}</h1>
        <p class="facts">
          A sweep of {counted(data.runs.length, "point")} · {seeds} · choose a point to run it
        </p>
        {data.axes.length > 1 && (
          <Choice
            label="Plot against"
            options={data.axes.map(({ name }, at) => [at, name])}
            value={axis}
            onChange={setAxis}
          />
        )}
        <ThemeButton theme={theme} onClick={toggleTheme} />
      </header>
      <main class="sweep">
        {measures.map((measure) => (
          <Chart key={measure.name} data={data} rows={rows} axis={axis} measure={measure} onOpen={open} />
        ))}
        <section class="panel sweep-table" aria-label="Every point">
          <table>
            <thead>
              <tr>
                <th scope="col">Point</th>
                {measures.map((measure) => (
                  <th key={measure.name} scope="col">
                    {measure.name.replace(", in %", "")}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row, at) => (
                <tr key={at} class={row.failed > 0 ? "failed" : undefined} title={row.failures?.[0]?.reason}>
                  <th scope="row">
                    <button type="button" class="link" onClick={() => open(row)}>
                      {labelOf(data, row)}
                    </button>
                  </th>
                  {measures.map((measure) => (
                    <td key={measure.name}>{measure.text(row)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      </main>
      {opened && <RunFrame data={data} row={opened} onClose={() => open(null)} />}
    </>
  );
}

render(<SweepPage />, element("sweep"));
