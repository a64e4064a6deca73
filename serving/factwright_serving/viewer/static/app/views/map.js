// The map of strategy space: a point for each article that a pool was learned from.
import { Chart } from "chart.js/auto";
import { html } from "htm/preact";
import { link } from "../address.js";
import { grouped } from "../base.js";
import { count, sentenceCase } from "../format.js";
import { Empty, Loaded, useData } from "../loading.js";
import { Plot, themeColour } from "../parts/charts.js";
import { Facts, Section, Select } from "../parts/controls.js";
import { wrapped } from "../parts/graph.js";
import { refine } from "../parts/table.js";

const POINT_SHAPES = ["circle", "triangle", "rect", "rectRot", "crossRot", "cross", "star"];
const SERIES_COLOURS = 8;
const SCATTER = 0.012;

/** Equal fingerprints lie on one spot, and would look like one article. So they are spread, as a sunflower's seeds. */
function spreadOut(points) {
  const extent =
    Math.max(...points.map(({ position }) => position[0])) - Math.min(...points.map(({ position }) => position[0]));
  const near = (value) => Math.round(value / (extent * SCATTER || 1));
  return [...grouped(points, ({ position }) => position.map(near).join()).values()].flatMap((same) =>
    same.map((point, n) => {
      const radius = (extent * SCATTER * Math.sqrt(n)) / (points.length > 500 ? 4 : 1);
      return {
        ...point,
        x: point.position[0] + radius * Math.cos(2.4 * n),
        y: point.position[1] + radius * Math.sin(2.4 * n),
      };
    }),
  );
}

/** In a crowd of points only their colour shows, so each cluster also carries its tag from the legend. */
function drawTags(chart) {
  const { ctx: pen, scales } = chart;
  const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  pen.save();
  Object.assign(pen, { font: `bold 14px ${Chart.defaults.font.family}`, textAlign: "center", textBaseline: "middle" });
  Object.assign(pen, {
    fillStyle: themeColour("ink"),
    strokeStyle: themeColour("card"),
    lineWidth: 4,
    lineJoin: "round",
  });
  for (const { tag, data } of chart.data.datasets.filter((series, n) => series.tag && chart.isDatasetVisible(n))) {
    for (const cluster of grouped(data, (point) => point.cluster).values()) {
      const [x, y] = ["x", "y"].map((axis) => scales[axis].getPixelForValue(median(cluster.map((at) => at[axis]))));
      pen.strokeText(tag, x, y);
      pen.fillText(tag, x, y);
    }
  }
  pen.restore();
}

function mapConfiguration(points, by) {
  const groups = [...grouped(spreadOut(points), (point) => point[by])].sort(
    (a, b) => !a[0] - !b[0] || b[1].length - a[1].length,
  );
  const series = ([name, data], n) => {
    const colour = themeColour(name ? `series-${n % SERIES_COLOURS}` : "line-strong");
    // A cluster's name begins with its number.
    const tag = name && (by === "cluster" ? name.split(":")[0] : String.fromCharCode(65 + (n % 26)));
    const title = !name ? "In no cluster" : by === "cluster" ? name : `${tag}: ${sentenceCase(name)}`;
    const label = `${title} (${count(data.length)})`;
    const pointStyle = POINT_SHAPES[n % POINT_SHAPES.length];
    return {
      label,
      tag,
      data,
      pointStyle,
      backgroundColor: colour,
      borderColor: colour,
      radius: points.length > 500 ? 2.5 : 5,
    };
  };
  const callbacks = { title: ([{ raw }]) => wrapped(raw.statement, 48), label: ({ dataset }) => dataset.label };
  return {
    type: "scatter",
    plugins: [{ id: "tags", afterDatasetsDraw: drawTags }],
    data: { datasets: groups.map(series) },
    options: {
      parsing: false,
      layout: { padding: 8 },
      scales: { x: { display: false }, y: { display: false } },
      plugins: {
        legend: {
          position: "bottom",
          align: "start",
          labels: { usePointStyle: true, boxHeight: 8, color: themeColour("ink") },
        },
        tooltip: { usePointStyle: true, filter: (_, n) => n === 0, callbacks },
      },
    },
  };
}

export function StrategyMap({ at }) {
  const by = at.by === "cluster" ? "cluster" : "blueprint";
  const body = ({ points, clusters, drawing }) => {
    if (!points.length && !drawing) {
      return html`<${Empty} title="These blueprints have no map">
        <p>
          Only a pool that <code>factwright learn</code> made has one. If it has moved, name it with${" "}<code
            >--guidance POOL</code
          >.
        </p>
      <//>`;
    }
    const options = [
      ["blueprint", "Marked by blueprint"],
      ["cluster", "Marked by cluster"],
    ];
    const chooser =
      !drawing &&
      html`<${Select} label="Marking" value=${by} options=${options} choose=${(value) => refine({ by: value })} />`;
    const label = "Articles, placed by how they were verified. The list below has the same groups.";
    const merged = ([name, own]) =>
      html`<li>
        <a href=${link("blueprints", { run: at.run, name })}>${sentenceCase(name)}</a>
        <${Facts} of=${own.map(([, cluster, size]) => `${cluster} (${count(size)})`)} />
      </li>`;
    return html`<${Section}
        class="card"
        title="How the articles were verified"
        aside=${chooser}
        note="Each point is a published fact-check. Those that lie close were verified in the same way."
      >
        ${
          drawing
            ? html`<img class="drawing" src=${drawing} alt=${label} />`
            : html`<${Plot} tall label=${label} of=${[points, by]} configure=${() => mapConfiguration(points, by)} />`
        }
      <//>
      <${Section} class="card" title="The clusters that each blueprint merged">
        <ul class="listing">
          ${[...grouped(clusters, ([blueprint]) => blueprint)].map(merged)}
        </ul>
      <//>`;
  };
  return html`<${Loaded} from=${useData("map", { run: at.run })}>${body}<//>`;
}
