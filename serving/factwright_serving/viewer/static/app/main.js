// The frame around every view, and the start of the app.
import { html } from "htm/preact";
import { render } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import { link, Redirect, useAddress } from "./address.js";
import { boot, remembered, useTitle, useWindowEvent } from "./base.js";
import { forgetSent } from "./drafts.js";
import { ConnectionNotice, Empty, Failure, Loaded, recentAnswers, useData } from "./loading.js";
import { Notice, useArrival } from "./parts/controls.js";
import { Icon } from "./parts/icons.js";
import { apiKey } from "./server.js";
import { BlueprintsView } from "./views/blueprints.js";
import { CheckView } from "./views/check.js";
import { ClaimView } from "./views/claim.js";
import { CompareView } from "./views/compare.js";
import { HistoryView } from "./views/history.js";
import { InputView } from "./views/input.js";
import { JobView } from "./views/job.js";
import { RunView } from "./views/run.js";
import { RunsView } from "./views/runs.js";

const chosenTheme = remembered("localStorage", "factwright.theme");

function viewNamed(name) {
  const views = {
    "": Home,
    runs: boot.checking ? HistoryView : RunsView,
    run: RunView,
    result: ClaimView,
    trace: ClaimView,
    compare: CompareView,
    blueprints: BlueprintsView,
    ...(boot.checking && { job: JobView, input: InputView }),
  };
  return Object.hasOwn(views, name) ? views[name] : NoSuchView;
}

function Home({ at }) {
  if (boot.checking) return html`<${CheckView} at=${at} />`;
  const claim = boot.archive?.claim;
  if (claim != null && boot.archive.runs.length) {
    return html`<${Redirect} to=${link("result", { run: boot.archive.runs[0].name, claim })} />`;
  }
  return html`<${Loaded} from=${useData("runs", {})}>
    ${({ entries }) => {
      const only = entries.length === 1 && link("run", { run: entries[0].name });
      return html`<${Redirect} to=${only || link(entries.length ? "runs" : "blueprints")} />`;
    }}
  <//>`;
}

function NoSuchView() {
  useTitle("Not found");
  return html`<${Empty} title="There is no such page"><a href="#/">Go to the start</a><//>`;
}

/** Each section's name, link and views. */
function sections() {
  const reading = ["runs", "run", "result", "trace"];
  const compare = ["Compare", link("compare", { claim: boot.archive?.claim }), ["compare"]];
  if (boot.archive?.claim != null)
    return [["Check", "#/", reading], ...(boot.archive.runs.length > 1 ? [compare] : [])];
  return [
    ...(boot.checking ? [["Check", "#/", ["", "job", "input"]]] : []),
    [boot.checking ? "History" : "Runs", link("runs"), reading],
    compare,
    ["Blueprints", link("blueprints"), ["blueprints"]],
  ];
}

function ThemeSwitch() {
  const preference = matchMedia("(prefers-color-scheme: dark)");
  const [, update] = useState();
  const dark = chosenTheme.get() ? chosenTheme.get() === "dark" : preference.matches;
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = chosenTheme.get() ?? "";
    dispatchEvent(new Event("themechange"));
    preference.addEventListener("change", update);
    return () => preference.removeEventListener("change", update);
  });
  const flip = (event) => {
    chosenTheme.set(dark !== preference.matches ? null : dark ? "light" : "dark");
    update(event);
  };
  const name = `Switch to the ${dark ? "light" : "dark"} theme`;
  return html`<button class="quiet" onClick=${flip} aria-label=${name} title=${name}>
    <${Icon} name=${dark ? "sun" : "moon"} />
  </button>`;
}

function KeyForm({ done }) {
  const submit = (event) => {
    event.preventDefault();
    apiKey.set(event.target.elements.key.value.trim());
    done();
  };
  return html`<form class="card key stack" onSubmit=${submit}>
    <h1>This server needs a key</h1>
    ${apiKey.get() && html`<${Notice} tone="false" role="alert">That key was not accepted.<//>`}
    <label
      >API key
      <input
        name="key"
        type="password"
        required
        pattern="\\s*[!-~]+\\s*"
        autocomplete="off"
        ref=${useArrival(true, "nearest")}
    /></label>
    <p class="muted">Whoever runs the server gives keys out. Yours is kept only until you close this tab.</p>
    <button class="primary">Continue</button>
  </form>`;
}

function App() {
  const { view, at, place } = useAddress();
  const [locked, setLocked] = useState(false);
  const [fault, clearFault] = useErrorBoundary((error) => console.error(error));
  useEffect(() => fault && clearFault(), [place]);
  useWindowEvent("keywanted", () => (recentAnswers.clear(), setLocked(true)));
  const forgetKey = () => (apiKey.set(null), forgetSent().then(() => location.reload()));
  const skip = (event) => (event.preventDefault(), document.querySelector("main").focus());
  let content = html`<${viewNamed(view)} view=${view} at=${at} />`;
  if (fault) content = html`<${Failure} error=${fault} retry=${clearFault} />`;
  if (locked) content = html`<${KeyForm} done=${() => setLocked(false)} />`;
  return html`<header class="masthead">
      <a class="skip" href="#/" onClick=${skip}>Skip to the content</a>
      <a class="wordmark" href="#/" aria-label="Factwright"><${Icon} name="tick" /><span>Factwright</span></a>
      <nav aria-label="Sections">
        ${sections().map(
          ([name, href, views]) => html`<a href=${href} aria-current=${views.includes(view) && "page"}>${name}</a>`,
        )}
      </nav>
      ${
        apiKey.get() &&
        !locked &&
        html`<button class="quiet" onClick=${forgetKey} aria-label="Forget the key" title="Forget the key">
          <${Icon} name="key" />
        </button>`
      }
      <${ThemeSwitch} />
    </header>
    <main tabindex="-1">${content}</main>
    <${ConnectionNotice} />`;
}

addEventListener("DOMContentLoaded", () => render(html`<${App} />`, document.getElementById("app")));
