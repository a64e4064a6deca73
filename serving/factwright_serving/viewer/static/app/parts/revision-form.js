// @ts-check
// The form with which a person revises a result.
import { html } from "htm/preact";
import { useId } from "preact/hooks";
import { link } from "../address.js";
import { boot } from "../base.js";
import { markSent, useDraft } from "../drafts.js";
import { count, isWeb, sentenceCase } from "../format.js";
import { requestJson } from "../server.js";
import { Section, Select, useArrival } from "./controls.js";
import { FilePicker, tooLong, Trouble, troubleWithFiles, useSending } from "./forms.js";
import { Icon } from "./icons.js";

/** @type {RevisionDraft} */
const BLANK_REVISION = { strike: [], links: "", title: "", text: "", files: [], ask: "", rating: "", note: "" };

/**
 * @param {string} run
 * @param {string | undefined} edit The job of a revision that failed or was cancelled.
 */
export function useRevision(run, edit) {
  const name = edit ?? `revision of ${run}`;
  const [draft, change] = useDraft(name, BLANK_REVISION, Boolean(edit));
  return { run, name, isEdit: Boolean(edit), draft: draft ?? BLANK_REVISION, change };
}

/** @typedef {ReturnType<typeof useRevision>} RevisionState */

/** @param {{ id: string, revision: RevisionState }} props */
export function StrikeButton({ id, revision: { draft, change } }) {
  const struck = draft.strike.includes(id);
  const toggle = () => change({ strike: struck ? draft.strike.filter((x) => x !== id) : [...draft.strike, id] });
  return html`<button class="strike" aria-pressed=${struck} aria-label="Strike ${id}" onClick=${toggle}>
    <${Icon} name="strike" />${struck ? "Struck" : "Strike"}
  </button>`;
}

/** @param {RevisionDraft} draft */
function linksIn({ links }) {
  return links.split(/\s+/).filter(Boolean);
}

/** @param {RevisionDraft} draft */
function troubleWith(draft) {
  const { limits } = boot.checking;
  const odd = linksIn(draft).find((address) => !isWeb(address) || !URL.canParse(address));
  const sources = linksIn(draft).length + draft.files.length + Number(Boolean(draft.text.trim()));
  return {
    links:
      (odd && `“${odd.slice(0, 60)}” is not a web address. Give it whole, beginning with https://`) ||
      (sources > limits.sources && `At most ${limits.sources} sources can be added at once.`),
    files: troubleWithFiles(draft.files),
    title: tooLong("The title", draft.title, limits.title),
    text: Boolean(draft.title.trim() && !draft.text.trim()) && "Paste the text that has this title.",
    ask: tooLong("The question", draft.ask, limits.question),
    note: tooLong("The note", draft.note, limits.note),
  };
}

/** @param {RevisionDraft} draft */
function asForm(draft) {
  const { strike, title, text, files, ask, rating, note } = draft;
  const sources = [...linksIn(draft), ...(text.trim() ? [JSON.stringify({ title, text })] : []), ...files];
  const body = new FormData();
  for (const id of strike) body.append("strike", id);
  for (const source of sources) body.append("add", source);
  for (const [name, value] of Object.entries({ ask, rating, note })) if (value.trim()) body.append(name, value);
  return body;
}

/** @param {{ revision: RevisionState, scheme: Scheme }} props */
export function RevisionForm({ revision: { run, name, isEdit, draft, change }, scheme }) {
  const [sending, id] = [useSending(), useId()];
  const form = /** @type {{ current?: HTMLFormElement }} */ (useArrival(isEdit));
  const trouble = troubleWith(draft);
  const isBlank = asForm(draft).keys().next().done;

  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    if (Object.values(trouble).some(Boolean))
      return form.current?.querySelector(".trouble")?.scrollIntoView({ block: "center" });
    sending.send(async () => {
      if (isBlank) throw new Error("Strike a quote, add a source, ask a question or choose a rating.");
      const options = { method: "POST", body: asForm(draft), headers: { Prefer: "respond-async" } };
      const job = await requestJson(`v1/checks/${encodeURIComponent(run)}/revisions`, options);
      await markSent(name, job.id);
      location.hash = link("job", { job: job.id, revises: run });
    });
  };
  /** @type {(key: "links" | "title" | "text" | "ask" | "note", label: string, more?: object) => unknown} */
  const field = (key, label, more = {}) =>
    html`<label>
        ${label}
        <${"rows" in more ? "textarea" : "input"}
          value=${draft[key]}
          dir="auto"
          aria-invalid=${Boolean(trouble[key])}
          aria-describedby=${trouble[key] && id + key}
          onInput=${(/** @type {{ target: HTMLInputElement }} */ { target }) => change({ [key]: target.value })}
          ...${more}
        />
      </label>
      <${Trouble} id=${id + key} words=${trouble[key]} />`;
  const labels = [["", "Leave it as it is"], ...scheme.labels.map((label) => [label.name, sentenceCase(label.name)])];
  const pending = draft.strike.length > 0 ? `${count(draft.strike.length, "piece")} of evidence struck.` : "";
  return html`<${Section} title="Revise" note="A revision is a new result under your name. This one stays as it is.">
    <form class="card revise" onSubmit=${submit} ref=${form} tabindex="-1" aria-label="Revise">
      <fieldset>
        <legend>Add a source</legend>
        ${field("links", "Its link", { placeholder: "https://", inputmode: "url", dir: "ltr" })}
        <${FilePicker}
          files=${draft.files}
          change=${(/** @type {File[]} */ files) => change({ files })}
          hint="A PDF, a document, a saved page or an email."
        />
        ${field("text", "Or its text", { rows: 2, placeholder: "Paste an email from a press office, for example" })}
        ${(draft.text || draft.title) && field("title", "What to call that text")}
      </fieldset>
      <fieldset>
        <legend>Ask a follow-up question</legend>
        ${field("ask", "Your question")}
      </fieldset>
      <fieldset>
        <legend>Set the final rating</legend>
        <${Select}
          label="Your rating"
          value=${draft.rating}
          options=${labels}
          choose=${(/** @type {string} */ rating) => change({ rating })}
        />
        ${field("note", "Your note, which is published with a rating", { rows: 2 })}
      </fieldset>
      <div class="actions save ${isBlank ? "" : "pending"}">
        <button class="primary" aria-disabled=${Boolean(sending.busy)}>
          ${sending.busy ? "Sending…" : "Save the revision"}
        </button>
        <span class="note" role="status">${pending}</span>
        <${Trouble} words=${sending.error?.message} />
      </div>
    </form>
  <//>`;
}
