// Two runs: choosing them, and the claims on which they differ.
import { html } from "htm/preact";
import { useEffect, useState } from "preact/hooks";
import { link } from "../address.js";
import { boot, useTitle } from "../base.js";
import { count, moment } from "../format.js";
import { Empty, Loaded, useData, Waiting } from "../loading.js";
import { Mark, Pager, Section, Select } from "../parts/controls.js";
import { figure, Figures, RECALL_MEASURES, VERDICT_MEASURES } from "../parts/scores.js";
import { refine, SearchBox } from "../parts/table.js";
import { Label, Outcome } from "../parts/verdict.js";
import { read } from "../server.js";
import { SideBySide } from "./side-by-side.js";

const RUNS_OFFERED = 100;

/** The first runs or checks, a page at a time. */
function useRunChoices() {
  const [state, setState] = useState({});
  useEffect(() => {
    const all = async () => {
      const entries = [];
      for (let more = true; more && entries.length < RUNS_OFFERED;) {
        const listing = await read("runs", { offset: entries.length });
        entries.push(...listing.entries);
        more = listing.more;
      }
      return entries.filter((entry) => entry.heading);
    };
    all().then(
      (data) => setState({ data }),
      (error) => setState({ error }),
    );
  }, []);
  return state;
}

export function CompareView({ at }) {
  useTitle("Compare");
  const body = (entries) => {
    const noun = boot.checking ? "checks" : "runs";
    if (entries.length < 2) {
      const cure = boot.checking
        ? html`<a href="#/">Check a claim again, with another effort</a>`
        : html`<p>Name both, as in <code>factwright view runs/example runs/fork</code>.</p>`;
      return html`<header class="title"><h1>Compare</h1></header>
        <${Empty} title="It takes two ${noun} to compare">${cure}<//>`;
    }
    const run = at.run ?? entries[0].name;
    const others = entries.filter(({ name }) => name !== run);
    const text = entries.find(({ name }) => name === run)?.check?.claim;
    const against = at.against ?? (others.find(({ check }) => check?.claim === text) ?? others[0]).name;
    const titles = new Map(
      entries.map(({ name, check, heading }) => [
        name,
        check ? `${moment(heading.started)}: ${check.claim.slice(0, 60)}` : name,
      ]),
    );
    const options = [...new Set([...titles.keys(), run, against])].map((name) => [name, titles.get(name) ?? name]);
    const select = (label, name, value) =>
      html`<${Select}
        label=${label}
        value=${value}
        options=${options}
        choose=${(chosen) => refine({ run, against, [name]: chosen })}
      />`;
    const choosers = html`<div class="pair choosers">
      ${select("First", "run", run)}${select("Second", "against", against)}
    </div>`;
    const View = at.claim || boot.checking ? SideBySide : Differences;
    return html`<${View} at=${{ ...at, run, against }} choosers=${choosers} />`;
  };
  return html`<div class="stack"><${Loaded} from=${useRunChoices()}>${body}<//></div>`;
}

function ScorePair({ names }) {
  const loaded = names.map((run) => useData("scores", { run }));
  const both = loaded.map(({ data }) => data);
  if (loaded.some(({ error }) => error)) return null;
  if (!both.every(Boolean)) return html`<div class="card"><${Waiting}>Scoring…<//></div>`;
  const measures = [...VERDICT_MEASURES, ...RECALL_MEASURES].filter((name) =>
    both.some(({ scores }) => scores[name] != null),
  );
  const rows = both.map(({ scores }, n) => [
    names[n],
    count(scores.claims),
    ...measures.map((name) => figure(name, scores[name])),
  ]);
  const note = html`Each run on its own claims. <code>factwright compare</code> gives paired differences with their
    intervals.`;
  return html`<${Section} class="card" title="Scores" note=${note}>
    <${Figures} label="Scores" columns=${["Claims", ...measures.map((name) => both[0].titles[name])]} rows=${rows} />
  <//>`;
}

function Differences({ at, choosers }) {
  const { run, against, offset, search } = at;
  const sheet = useData("claims", { run, against, offset, search }, { poll: (data) => data.changing });
  const schemes = [run, against].map((name) => useData("run", { run: name }).data?.scheme);
  const verdict = (line, side) =>
    html`<td data-title=${side ? against : run}>
      ${
        line.given
          ? html`<${Label} scheme=${schemes[side]} name=${line.given} />`
          : html`<${Outcome} of=${line.outcome} />`
      }
    </td>`;
  const change = ({ outcome, other }) => {
    if (other.outcome === "right") return html`<${Mark} tone="true" icon="up">Fixed<//>`;
    return outcome === "right"
      ? html`<${Mark} tone="false" icon="down">Broken<//>`
      : html`<span class="muted">Changed</span>`;
  };
  const row = (line) =>
    html`<tr key=${line.id}>
      <td class="id">${line.id}</td>
      <th scope="row"><a href=${link("compare", { run, against, claim: line.id })} dir="auto">${line.claim}</a></th>
      ${[line, line.other].map(verdict)}
      <td>${change(line)}</td>
    </tr>`;
  const table = ({ lines, total, size }) =>
    lines.length
      ? html`<table class="rows">
            <caption role="status">
              ${count(total, "claim")} with different verdicts
            </caption>
            <thead>
              <tr>
                <th class="id">Id</th>
                <th>Claim</th>
                <th>${run}</th>
                <th>${against}</th>
                <th>In the second</th>
              </tr>
            </thead>
            <tbody>
              ${lines.map(row)}
            </tbody>
          </table>
          <${Pager} offset=${Number(offset ?? 0)} shown=${lines.length} size=${size} total=${total} />`
      : html`<${Empty} title="No verdict differs"
          ><p>To see how any claim was checked in both, open it and choose Compare.</p><//
        >`;
  return html`<header class="title"><h1>Compare</h1></header>
    ${choosers} <${ScorePair} names=${[run, against]} />
    <section aria-label="Claims with different verdicts" class="stack">
      <div class="filters" role="search"><${SearchBox} value=${search} /></div>
      <${Loaded} from=${sheet} saying="Reading both runs">${table}<//>
    </section>`;
}
