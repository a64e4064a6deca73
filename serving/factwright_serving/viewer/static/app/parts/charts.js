// Charts, drawn by Chart.js in the theme's colours.
import { Chart } from "chart.js/auto";
import { html } from "htm/preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useWindowEvent } from "../base.js";
import { count } from "../format.js";

/** A canvas cannot read a custom property, so an element reads it for it. */
export function themeColour(name) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** `configure` gives Chart.js's configuration, and is called again when `of` or the theme changes. */
export function Plot({ label, of, configure, tall }) {
  const canvas = useRef();
  const [theme, setTheme] = useState();
  useWindowEvent("themechange", () => setTheme(themeColour("ink")));
  useEffect(() => {
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    const colours = { color: themeColour("muted"), borderColor: themeColour("line") };
    Object.assign(Chart.defaults, { ...colours, animation: false, maintainAspectRatio: false, locale: "en" });
    const chart = new Chart(canvas.current, configure());
    return () => chart.destroy();
  }, [theme, ...of]);
  return html`<div class="plot ${tall ? "tall" : ""}"><canvas ref=${canvas} role="img" aria-label=${label} /></div>`;
}

/** `bars` are pairs of a name and a value. */
export function Columns({ bars, across, up, format = count, most, touching }) {
  const configure = () => ({
    type: "bar",
    data: {
      labels: bars.map(([name]) => name),
      datasets: [{ data: bars.map(([, value]) => value), backgroundColor: themeColour("chart"), borderRadius: 3 }],
    },
    options: {
      categoryPercentage: touching ? 1 : 0.7,
      plugins: {
        legend: { display: false },
        tooltip: { displayColors: false, callbacks: { label: ({ raw }) => `${up}: ${format(raw)}` } },
      },
      scales: {
        x: {
          title: { display: true, text: across },
          grid: { display: false },
          ticks: { maxRotation: 0, maxTicksLimit: 6 },
        },
        y: {
          title: { display: true, text: up },
          max: most,
          ticks: { maxTicksLimit: 6, precision: most ? 2 : 0, callback: (x) => format(x) },
        },
      },
    },
  });
  const values = bars.map(([name, value]) => `${name}: ${format(value)}`).join("; ");
  const label = `${up} by ${across.toLowerCase()}. ${values}`;
  return html`<${Plot} label=${label} of=${[label]} configure=${configure} />`;
}
