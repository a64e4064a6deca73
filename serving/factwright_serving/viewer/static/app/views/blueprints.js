// Each blueprint's specification and graph.
import { html } from "htm/preact";
import { link, linkHere } from "../address.js";
import { boot, useTitle } from "../base.js";
import { sentenceCase } from "../format.js";
import { Empty, Loaded, useData } from "../loading.js";
import { CopyButton, Pairs, Section, Tabs } from "../parts/controls.js";
import { BlueprintGraph } from "../parts/graph.js";
import { StrategyMap } from "./map.js";

function conditionsInWords({ all, any }) {
  const words = ({ feature, op, value }) =>
    op === "==" && value === true ? feature : `${feature} ${op} ${JSON.stringify(value)}`;
  const either = any.length > 1 && all.length ? `(${any.map(words).join(" or ")})` : any.map(words).join(" or ");
  const rules = [...all.map(words), either].filter(Boolean).join(" and ");
  return rules ? html`<code>${rules}</code>` : "Any claim";
}

function Specification({ blueprint, yaml }) {
  const { name, description, origin, policy_constraints: policy, required_checks: checks } = blueprint;
  const { examples } = blueprint.selector_hints.positive;
  const step = ({ id, actions, activates_checks: activated }) =>
    html`<li>
      <strong>${sentenceCase(id)}</strong>
      ${actions.map(
        ({ intent, query_guidance: hint }) => html`<p dir="auto">${intent} <span class="muted">${hint}</span></p>`,
      )}
      ${!actions.length && html`<p class="muted">Updates the ledger from the evidence.</p>`}
      ${activated.length > 0 && html`<p class="note">Opens: ${activated.map(sentenceCase).join(", ")}</p>`}
    </li>`;
  const rules = [
    ["Open to", conditionsInWords(blueprint.entry_conditions)],
    ["May use", policy.allowed_actions.map(sentenceCase).join(", ")],
    ["Iterations", `At most ${policy.max_iterations}`],
    ["Counter-evidence", policy.require_counterevidence_search && "Must be searched for"],
  ];
  return html`<div class="stack">
    <header class="title">
      <h2 class="large" dir="auto">${sentenceCase(name)}</h2>
      <p dir="auto">${description}</p>
      <p class="note" dir="auto">${origin}</p>
    </header>
    <div class="card halves top">
      <${BlueprintGraph} blueprint=${blueprint} />
      <div class="stack">
        <h3>Steps</h3>
        <ul class="listing steps">
          ${blueprint.verification_graph.nodes.map(step)}
        </ul>
      </div>
    </div>
    <div class="halves">
      <div class="card stack">
        <h3>Required checks</h3>
        <ul class="listing">
          ${checks.map((check) => html`<li dir="auto">${check.description}</li>`)}
        </ul>
        <p class="note">
          A language model adds its own questions. The local reasoner checks the claim's statements instead.
        </p>
      </div>
      <div class="card stack">
        <h3>When and how it applies</h3>
        <${Pairs} of=${rules} />
        ${examples.length > 0 && html`<p class="note">For claims such as:</p>`}
        ${examples.slice(0, 3).map((example) => html`<blockquote dir="auto">${example}</blockquote>`)}
      </div>
    </div>
    <details class="card">
      <summary>As a file</summary>
      <div class="stack">
        <pre>${yaml}</pre>
        <${CopyButton} text=${yaml} />
      </div>
    </details>
  </div>`;
}

export function BlueprintsView({ at }) {
  useTitle("Blueprints");
  const library = useData("blueprints", { run: at.run });
  const run = at.run ?? library.data?.run;
  const tabs = [
    ["Specifications", link("blueprints", { run: at.run }), at.tab !== "map"],
    ["Map of strategy space", link("blueprints", { run: at.run, tab: "map" }), at.tab === "map"],
  ];
  const specifications = ({ blueprints, strategy }) => {
    if (!blueprints.length) return html`<${Empty} title="There are no blueprints here" />`;
    const chosen = at.name ? blueprints.find(({ blueprint }) => blueprint.name === at.name) : blueprints[0];
    const entry = (one) =>
      html`<a href=${linkHere({ name: one.blueprint.name })} aria-current=${one === chosen && "page"}
        >${sentenceCase(one.blueprint.name)}</a
      >`;
    return html`<div class="with-index">
      <nav aria-label="Blueprints">${blueprints.map(entry)}</nav>
      <div class="stack">
        ${
          chosen
            ? html`<${Specification} ...${chosen} />`
            : html`<${Empty} title="There is no blueprint of that name"
                ><p>One that was assembled for a single claim is drawn in that claim's trace.</p><//
              >`
        }
        ${strategy && html`<${Section} class="card" title="Strategy"><pre>${strategy}</pre><//>`}
      </div>
    </div>`;
  };
  const crumbs =
    run &&
    !boot.checking &&
    html`<p class="crumbs">
      <a href=${link("run", { run })}><bdi>${run}</bdi></a>
    </p>`;
  const map = () => html`<${StrategyMap} at=${{ ...at, run }} />`;
  return html`<div class="stack">
    <header class="title">
      ${crumbs}
      <h1>Blueprints</h1>
      <p class="muted">Each says how to verify one kind of claim.</p>
    </header>
    <${Tabs} label="Views of the blueprints" links=${tabs} />
    <${Loaded} from=${library}>${at.tab === "map" ? map : specifications}<//>
  </div>`;
}
