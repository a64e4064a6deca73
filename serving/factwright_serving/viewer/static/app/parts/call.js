// One span: what was asked, and what came back.
import { html } from "htm/preact";
import { count, day, dollars, duration, percent, siteOf } from "../format.js";
import { Loaded, useData } from "../loading.js";
import { External, Facts, Notice, Pairs } from "./controls.js";
import { Picture } from "./timeline.js";
import { likelihood } from "./verdict.js";
import { Fork } from "./walk.js";

function Verbatim({ title, text, open = true }) {
  return html`<details class="verbatim" open=${open}>
    <summary>${title}</summary>
    <pre>${text}</pre>
  </details>`;
}

function indented(json) {
  try {
    return JSON.stringify(JSON.parse(json), null, 2);
  } catch {
    return json;
  }
}

function ModelCall({ request, response, of }) {
  const letters = Object.entries(response?.choices ?? {}).map(
    ([letter, log]) => `${letter} ${likelihood(Math.exp(log))}`,
  );
  const turn = ({ role, content, images = [] }) =>
    html` <${Verbatim}
        title=${{ system: "Instructions", user: "Prompt" }[role] ?? "Earlier reply"}
        text=${content}
        open=${role !== "system"}
      />
      ${
        images.length > 0 &&
        html`<ol class="frames">
          ${images.map((digest) => html`<li><${Picture} of=${of} picture=${digest} alt="Shown to the model" /></li>`)}
        </ol>`
      }`;
  return html`${response?.overflow && html`<${Notice}>The prompt did not fit the model's context.<//>`}
    ${response?.text && html`<${Verbatim} title="Reply" text=${indented(response.text)} />`}
    <${Pairs} of=${[["Odds of each letter", letters.join(", ")]]} />
    ${request.turns.map(turn)}
    <${Verbatim} title="The reply's schema" text=${indented(request.schema)} open=${false} />`;
}

function SearchCall({ request, response }) {
  const hit = ({ url, title, snippet, published }) =>
    html`<li>
      <${External} url=${url}>${title || url}<//>
      <${Facts} of=${[siteOf(url), published && day(published)]} />
      <p class="small" dir="auto">${snippet}</p>
    </li>`;
  const { query, provider, domains, until } = request;
  const outcome = response && [response.outcome, response.detail].filter(Boolean).join(": ");
  return html`<${Pairs}
      of=${[
        ["Query", query],
        ["Provider", provider],
        ["Sites", domains?.join(", ")],
        ["Until", until],
        ["Outcome", outcome],
      ]}
    />
    <ol class="listing">
      ${response?.hits.map(hit)}
    </ol>`;
}

function PageCall({ request, response }) {
  const { page, problem, archived } = response ?? {};
  const address = html`<${External} url=${request.url} />`;
  return html`<${Pairs}
      of=${[
        ["Address", address],
        ["Title", page?.title],
        ["Published", page?.published],
        ["Archived", archived],
        ["Problem", problem],
      ]}
    />
    ${page && html`<${Verbatim} title="Text" text=${page.text} />`}`;
}

function PagesCall({ request, response }) {
  const one = (url, n) => html`<li class="stack"><${PageCall} request=${{ url }} response=${response?.[n]} /></li>`;
  return html`<ol class="listing">
    ${request.urls.map(one)}
  </ol>`;
}

/** An encoder's texts, each with its score if it has one. */
function EncoderCall({ request, response, deciding }) {
  const scoreOf = (score) =>
    typeof score === "number"
      ? `relevance ${percent(score)}`
      : `supports ${percent(score.support)}, contradicts ${percent(score.refute)}`;
  const text = (one, n) =>
    html`<li class=${n === deciding?.text && "deciding"}>
      ${n === deciding?.text && html`<p class="small"><span class="tag">${deciding.evidence}</span> The verdict rests most on this.</p>`}
      ${Array.isArray(response) && html`<strong class="small">${scoreOf(response[n])}</strong>`}
      <p class="small" dir="auto">${one}</p>
    </li>`;
  return html`<${Pairs}
      of=${[
        ["Statement", request.statement],
        ["Query", typeof request.query === "string" && request.query],
      ]}
    />
    <ol class="listing">
      ${request.texts.map(text)}
    </ol>`;
}

function OtherCall({ request, response }) {
  return [
    ["Request", request],
    ["Response", response],
  ].map(
    ([title, value]) => value !== null && html`<${Verbatim} title=${title} text=${JSON.stringify(value, null, 2)} />`,
  );
}

function callPart({ effect }, { family }) {
  if (["SearchWeb", "SearchOwn", "SearchCorpus"].includes(effect)) return SearchCall;
  if (effect === "ReadIndexed") return PagesCall;
  return { model: ModelCall, page: PageCall, encoder: EncoderCall }[family] ?? OtherCall;
}

/** The iteration to keep, for a fork to make this call again. */
function iterationBefore(step, iterations) {
  const number = step?.match(/\/iteration-(\d+)/)?.[1];
  return number ? iterations[number - 1] : step?.includes("/judge") && iterations.at(-1);
}

export function CallPanel({ of, span, iterations, deciding }) {
  const body = (call) => {
    const { attributes } = call;
    const [taken, given] = ["input", "output"].map((side) => attributes[`gen_ai.usage.${side}_tokens`]);
    const before = iterationBefore(attributes["factwright.step"], iterations);
    return html`<${Facts}
        of=${[
          attributes["gen_ai.request.model"],
          span.reused ? "answered from the record" : duration(span.seconds),
          taken != null && `${count(taken)} tokens in, ${count(given)} out`,
          attributes["factwright.cost"] != null && dollars(attributes["factwright.cost"]),
        ]}
      />
      ${deciding?.is_call === false && html`<${Notice} tone="unknown">No one call in this record decided the verdict. The local judge reached it by rule, from the evidence as it had been read.<//>`}
      ${span.error && html`<${Notice} tone="false"><pre>${span.error}</pre><//>`}
      <${callPart(call, span)} ...${call} of=${of} deciding=${deciding} />
      <${Verbatim} title="Span attributes" text=${JSON.stringify(attributes, null, 2)} open=${!call.request} />
      ${before && html`<${Fork} line=${before.fork} saying="To go on live from just before this" />`}`;
  };
  return html`<h3>${span.title}${span.family === "model" && html`: <bdi>${span.detail}</bdi>`}</h3>
    <${Loaded} from=${useData("call", { ...of, span: span.id })}>${body}<//>`;
}
