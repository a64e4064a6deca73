// A blueprint's graph, laid out by dagre, with the path that a claim took through it.
import * as dagre from "@dagrejs/dagre";
import { html } from "htm/preact";
import { useId, useMemo } from "preact/hooks";
import { grouped } from "../base.js";
import { count, sentenceCase } from "../format.js";
import { Scroller } from "./controls.js";

const LINE_HEIGHT = 15;

export function wrapped(text, width) {
  const lines = [];
  for (const word of text.match(new RegExp(`\\S{1,${width}}`, "gu")) ?? []) {
    if (lines.length && lines.at(-1).length + word.length < width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

/** Nodes are numbered, and the number after the last is the verdict. */
function layOut({ nodes }) {
  const graph = new dagre.graphlib.Graph().setGraph({
    nodesep: 28,
    ranksep: 30,
    edgesep: 24,
    marginx: 14,
    marginy: 14,
  });
  const numberOf = (id) =>
    String(nodes.some((node) => node.id === id) ? nodes.findIndex((node) => node.id === id) : nodes.length);
  nodes.forEach((node, n) => {
    const lines = wrapped(sentenceCase(node.id), 22);
    const actions = new Set(node.actions.map(({ action }) => (action === "media" ? "examine media" : "search")));
    const note = node.type === "synthesis" ? "take stock" : [...actions].join(", ") || "act";
    graph.setNode(String(n), { id: node.id, lines, note, width: 184, height: 36 + lines.length * LINE_HEIGHT });
    const ways = grouped(node.transition.length ? node.transition : [{ if: "continue" }], (way) => numberOf(way.to));
    for (const [target, same] of ways) {
      const label = wrapped(
        same
          .map((way) => way.if)
          .filter((when) => when !== "continue")
          .join(", or "),
        24,
      );
      const size = {
        width: 6.4 * Math.max(0, ...label.map((line) => line.length)),
        height: label.length * LINE_HEIGHT,
      };
      graph.setEdge(String(n), target, { lines: label, ...size, labelpos: "c" });
    }
  });
  graph.setNode(String(nodes.length), { lines: ["Verdict"], width: 104, height: 32 });
  dagre.layout(graph);
  return { graph, numberOf };
}

function curveThrough([first, ...points]) {
  const bends = points.slice(0, -1).map(({ x, y }, n) => {
    const next = points[n + 1];
    return n === points.length - 2
      ? `Q${x} ${y} ${next.x} ${next.y}`
      : `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return `M${first.x} ${first.y}${bends.join("") || `L${points[0].x} ${points[0].y}`}`;
}

/** dagre leaves room for a transition from a node to itself, but its points for one make no loop. */
function loopBeside({ x, y, width }) {
  return `M${x + width / 2} ${y - 13}c34 -8 34 34 0 26`;
}

function TextLines({ lines, x, middle, ...rest }) {
  const top = middle - ((lines.length - 1) * LINE_HEIGHT) / 2;
  return lines.map((line, n) => html`<text x=${x} y=${top + n * LINE_HEIGHT} ...${rest}>${line}</text>`);
}

/** `path` lists the nodes visited, and `judged` says whether the verdict followed. Both are optional. */
export function BlueprintGraph({ blueprint, path, judged }) {
  const { graph, numberOf } = useMemo(() => layOut(blueprint.verification_graph), [blueprint]);
  const arrow = useId();
  const steps = path ? [...path.map(numberOf), ...(judged ? [numberOf(null)] : [])] : [];
  const stateOf = (taken) => (!path ? "" : taken ? "taken" : "untaken");
  const edge = ({ v, w }) => {
    const { points, lines, x, y, width, height } = graph.edge(v, w);
    const taken = steps.some((step, n) => step === v && steps[n + 1] === w);
    return html`<g class="edge ${stateOf(taken)}">
      <path d=${v === w ? loopBeside(graph.node(v)) : curveThrough(points)} marker-end="url(#${arrow}${taken})" />
      ${lines.length > 0 && html`<rect x=${x - width / 2} y=${y - height / 2} width=${width} height=${height} />`}
      <${TextLines} lines=${lines} x=${x} middle=${y} />
    </g>`;
  };
  const node = (name) => {
    const { id, lines, note, x, y, width, height } = graph.node(name);
    const visits = (path ?? []).flatMap((visited, n) => (visited === id ? [n + 1] : [])).join(",");
    return html`<g
      class="node ${stateOf(steps.includes(name))}"
      transform="translate(${x - width / 2} ${y - height / 2})"
    >
      <rect width=${width} height=${height} rx=${note ? 8 : 16} />
      <${TextLines} lines=${lines} x=${width / 2} middle=${height / 2 - (note ? 8 : 0)} />
      ${note && html`<text class="kind" x=${width / 2} y=${height - 16}>${note}</text>`}
      ${
        visits &&
        html`<g class="visit"
          ><rect x="-10" y="-10" width=${14 + 7 * visits.length} height="21" rx="10.5" /><text
            x=${3.5 * visits.length - 3}
            y="1"
            >${visits}</text
          ></g
        >`
      }
    </g>`;
  };
  const marker = (taken) =>
    html`<marker
      id="${arrow}${taken}"
      class=${taken && "taken"}
      viewBox="0 0 8 8"
      refX="8"
      refY="4"
      markerWidth="8"
      markerHeight="8"
      markerUnits="userSpaceOnUse"
      orient="auto"
      ><path d="M0 0L8 4 0 8z"
    /></marker>`;
  const { width, height } = graph.graph();
  const described = path?.length ? `. The path taken: ${path.map(sentenceCase).join(", then ")}` : "";
  return html`<${Scroller} label="The graph of ${blueprint.name}">
    <svg
      class="graph"
      viewBox="0 0 ${width} ${height}"
      style=${{ maxWidth: `${width}px`, minWidth: `${0.75 * width}px` }}
      role="img"
      aria-label="${count(blueprint.verification_graph.nodes.length, "step")}${described}"
    >
      <defs>${[true, false].map(marker)}</defs>
      ${graph.edges().map(edge)} ${graph.nodes().map(node)}
    </svg>
  <//>`;
}
