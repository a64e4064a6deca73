// One run: its scores, its claims and its diagnosis.
import { html } from "htm/preact";
import { link } from "../address.js";
import { useTitle } from "../base.js";
import { count } from "../format.js";
import { Loaded, useData } from "../loading.js";
import { Bar, Facts, Notice, Tabs } from "../parts/controls.js";
import { Diagnosis } from "../parts/diagnosis.js";
import { AllScores, Headlines } from "../parts/scores.js";
import { ClaimTable } from "../parts/table.js";
import { runFacts } from "./runs.js";

export function RunView({ at }) {
  useTitle(at.run);
  const heading = useData("run", { run: at.run }, { poll: ({ ended, claims }) => ended < claims });
  return html`<${Loaded} from=${heading}>${(data) => html`<${Run} key=${at.run} at=${at} heading=${data} />`}<//>`;
}

function Run({ at, heading }) {
  const { run, tab = "claims" } = at;
  const scored = useData("scores", { run }, { poll: (data) => data.changing });
  const tally = useData("tally", { run }, { poll: (data) => data.changing }).data;
  const tableLink = (filters) => link("run", { run, ...filters });
  const tabs = Object.entries({ claims: "Claims", diagnosis: "Diagnosis", scores: "All scores" });
  const links = tabs.map(([name, title]) => [
    title,
    link("run", { run, tab: name !== "claims" && name }),
    name === tab,
  ]);
  const { claims: measured, fitted_on: fitted } = scored.data?.scores ?? {};
  const ofScores = (data) =>
    html`<${tab === "scores" ? AllScores : Diagnosis}
      ...${data}
      tally=${tally}
      scheme=${heading.scheme}
      tableLink=${tableLink}
    />`;
  return html`<div class="stack">
    <header class="title">
      <p class="crumbs"><a href=${link("runs")}>Runs</a></p>
      <h1 dir="auto">${run}</h1>
      <${Facts}
        of=${[...runFacts(heading), `leak policy: ${heading.leaks}`, heading.web ? "searched the web" : "offline"]}
      />
      ${heading.ended < heading.claims && html`<${Bar} share=${heading.ended / heading.claims} />`}
    </header>
    ${
      heading.upper_bound &&
      html`<${Notice}
        ><strong>An upper bound.</strong> The “${heading.upper_bound}” arm consulted gold data, so no real system could
        score this.<//
      >`
    }
    <${Headlines} scored=${scored} />
    ${
      measured > 0 &&
      measured < heading.claims &&
      html`<${Notice} tone="unknown">
        These figures are of the ${count(measured, "claim")} checked so far. <code>factwright score</code> counts the
        rest as wrong.
      <//>`
    }
    ${
      fitted > 0 &&
      html`<${Notice}>The calibration was fitted on ${count(fitted)} of these claims, which flatters it.<//>`
    }
    <${Tabs} label="Views of the run" links=${[...links, ["Blueprints", link("blueprints", { run })]]} />
    ${
      tab === "claims"
        ? html`<${ClaimTable} at=${at} heading=${heading} tally=${tally} />`
        : !scored.error &&
          html`<${Loaded} from=${scored} saying="Scoring ${count(heading.claims, "claim")}">${ofScores}<//>`
    }
  </div>`;
}
