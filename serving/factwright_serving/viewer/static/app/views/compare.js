// Two runs: choosing them, and the claims on which they differ.
import { html } from "htm/preact";
import { linkHere, Redirect } from "../address.js";
import { boot, useTitle } from "../base.js";
import { count, moment } from "../format.js";
import { Empty, Loaded, together, useData, Waiting } from "../loading.js";
import { Section, Select } from "../parts/controls.js";
import { DifferingClaims, Incomparable, RunName } from "../parts/differences.js";
import { figure, Figures, RECALL_MEASURES, VERDICT_MEASURES } from "../parts/scores.js";
import { refine } from "../parts/table.js";
import { read } from "../server.js";
import { SideBySide } from "./side-by-side.js";

const RUNS_OFFERED = 100;

/** The first runs or checks, a page at a time. Each has a name and a title, and a check has its claim. */
async function runChoices(_route, _parameters, signal) {
  const entries = [];
  for (let more = true; more && entries.length < RUNS_OFFERED;) {
    const listing = await read(boot.checking ? "history" : "runs", { offset: entries.length }, signal);
    entries.push(...listing.entries);
    more = listing.more;
  }
  const ofCheck = ({ id, claim, created, parent }) => ({
    name: id,
    claim,
    title: `${moment(created)}${parent ? ", revised" : ""}: \u2068${claim.slice(0, 60)}\u2069`,
  });
  return boot.checking
    ? entries.filter(({ status }) => status !== "queued").map(ofCheck)
    : entries.filter(({ heading }) => heading).map(({ name }) => ({ name, title: name }));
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
    const text = entries.find(({ name }) => name === run)?.claim;
    const against = at.against ?? (others.find(({ claim }) => claim === text) ?? others[0]).name;
    const titles = new Map(entries.map(({ name, title }) => [name, title]));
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
    if (!at.run || !at.against) return html`<${Redirect} to=${linkHere({ run, against })} />`;
    const View = at.claim || boot.checking ? SideBySide : Differences;
    return html`<${View} at=${at} choosers=${choosers} />`;
  };
  const choices = useData("choices", {}, { load: runChoices, poll: () => !boot.checking });
  return html`<div class="stack"><${Loaded} from=${choices}>${body}<//></div>`;
}

function ScorePair({ names, headings }) {
  const loaded = names.map((run) => useData("scores", { run }, { poll: (data) => data.changing }));
  const both = loaded.map(({ data }) => data);
  if (loaded.some(({ error }) => error)) return null;
  if (!both.every(Boolean)) return html`<div class="card"><${Waiting}>Scoring…<//></div>`;
  const measures = [...VERDICT_MEASURES, ...RECALL_MEASURES].filter((name) =>
    both.some(({ scores }) => scores[name] != null),
  );
  const rows = both.map(({ scores }, n) => [
    html`<${RunName} name=${names[n]} upperBound=${headings[n].upper_bound} />`,
    scores.claims < headings[n].claims
      ? `${count(scores.claims)} of ${count(headings[n].claims)}`
      : count(scores.claims),
    ...measures.map((name) => figure(name, scores[name])),
  ]);
  const note = html`Each run on its own claims. <code>factwright compare</code> gives paired differences with their
    intervals.`;
  return html`<${Section} class="card" title="Scores" note=${note}>
    <${Figures} label="Scores" columns=${["Claims", ...measures.map((name) => both[0].titles[name])]} rows=${rows} />
  <//>`;
}

function Differences({ at, choosers }) {
  const names = [at.run, at.against];
  const loaded = names.map((run) => useData("run", { run }, { poll: ({ ended, claims }) => ended < claims }));
  const body = (headings) =>
    html`<${Incomparable} sides=${headings.map((heading, n) => ({ ...heading, name: names[n] }))} />
      <${ScorePair} names=${names} headings=${headings} />
      <${DifferingClaims} at=${at} headings=${headings} />`;
  return html`<header class="title"><h1>Compare</h1></header>
    ${choosers} <${Loaded} from=${together(loaded)}>${body}<//>`;
}
