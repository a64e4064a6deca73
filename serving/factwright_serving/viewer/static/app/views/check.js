// The form that takes a claim, or an input to find claims in.
import { html } from "htm/preact";
import { useId, useState } from "preact/hooks";
import { link } from "../address.js";
import { boot, useTitle, useWindowEvent } from "../base.js";
import { markSent, peekDraft, useDraft } from "../drafts.js";
import { count } from "../format.js";
import { useData } from "../loading.js";
import { Notice, Section, useArrival } from "../parts/controls.js";
import { characters, FilePicker, tooLong, Trouble, troubleWithFiles, useSending } from "../parts/forms.js";
import { CheckHistory, hasOpenChecks } from "../parts/history.js";
import { requestJson } from "../server.js";

const EFFORTS = { fast: "Fast", standard: "Standard", thorough: "Thorough" };

const BLANK_CHECK = { claim: "", date: "", claimant: "", effort: "standard", files: [] };
const NEW_CHECK = "new check";

/** Whether it can be checked as it stands. In anything else, the claims are found first. */
function isOneClaim({ claim, files }) {
  const words = claim.trim();
  const sentences = [...new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(words.slice(0, 400))];
  const asks = /[?？؟]\W*$/.test(words);
  const shown = files.every(({ type, name }) => /^(image|video)\//.test(type) || /\.hei[cf]$/i.test(name));
  const linked = /https?:\/\/|www\./i.test(words);
  return sentences.length === 1 && words.length <= 400 && !linked && shown && !(files.length && asks);
}

function CheckForm({ name, form, change }) {
  const sending = useSending();
  const [dragging, setDragging] = useState(false);
  const [claimField, about] = [useArrival(true, "nearest"), useId()];
  const field = (name) => ({ name, value: form[name], onInput: (event) => change({ [name]: event.target.value }) });
  const add = (files) => files.length && change({ files: [...form.files, ...files] });
  const { limits } = boot.checking;
  const trouble = {
    claim: tooLong("The text", form.claim, limits.input),
    claimant: tooLong("The name", form.claimant, limits.claimant),
    files: troubleWithFiles(form.files),
  };
  const size = characters(form.claim);

  // A file that is dropped beside the form would otherwise replace the page.
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  useWindowEvent("dragover", (event) => carriesFiles(event) && (event.preventDefault(), setDragging(true)));
  useWindowEvent("dragleave", () => setDragging(false));
  useWindowEvent("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    setDragging(false);
    add(event.dataTransfer.files);
  });
  const paste = ({ clipboardData }) => clipboardData.getData("text/plain") || add(clipboardData.files);
  const shortcut = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.currentTarget.requestSubmit();

  const submit = (event) => {
    event.preventDefault();
    if (Object.values(trouble).some(Boolean))
      return event.target.querySelector(".trouble").scrollIntoView({ block: "nearest" });
    sending.send(async () => {
      const { files, claim, ...fields } = form;
      if (!claim.trim() && !files.length) throw new Error("Type a claim, paste a post or a link, or add a file.");
      const finding = event.submitter?.name === "find" || !isOneClaim(form);
      const body = new FormData();
      body.append(finding ? "from" : "claim", finding ? claim : claim.trim());
      if (finding) body.append("check", 0);
      for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
      for (const file of files) body.append("media", file);
      const job = await requestJson(finding ? "v1/inputs" : "v1/jobs", { method: "POST", body });
      await markSent(name, job.id);
      if (name === NEW_CHECK) change({ effort: form.effort });
      location.hash = link(finding ? "input" : "job", { job: job.id });
    });
  };

  const single = isOneClaim(form) || !(form.claim.trim() || form.files.length);
  return html`<form
    class="card ask ${dragging ? "dragging" : ""}"
    onSubmit=${submit}
    onPaste=${paste}
    onKeyDown=${shortcut}
  >
    <textarea
      ...${field("claim")}
      dir="auto"
      rows="4"
      aria-label="The claim, post or link"
      aria-describedby=${about}
      aria-invalid=${Boolean(trouble.claim)}
      ref=${claimField}
      placeholder="A claim, a post, a speech or a link, in any language"
    />
    <${Trouble} id=${about} words=${trouble.claim} />
    ${
      size > limits.claim &&
      !trouble.claim &&
      html`<p id=${about} class="note" role="status">
        This has ${count(size, "character")}, and one claim can have at most ${count(limits.claim)}. Shorten it, or find
        the claims in it and choose among them.
      </p>`
    }
    <${FilePicker}
      files=${form.files}
      change=${(files) => change({ files })}
      hint="A picture, video, recording or document. You can also drop or paste it here."
    />
    <div class="options">
      <label
        >Said by
        <input ...${field("claimant")} dir="auto" placeholder="Optional" aria-invalid=${Boolean(trouble.claimant)}
      /></label>
      <label>Said on <input ...${field("date")} type="date" max="9999-12-31" /></label>
      <label
        >Effort
        <select ...${field("effort")}>
          ${Object.entries(EFFORTS).map(([value, name]) => html`<option value=${value}>${name}</option>`)}
        </select></label
      >
      <button class="primary" aria-disabled=${Boolean(sending.busy)}>
        ${sending.busy ? "Sending…" : single ? "Check it" : "Find the claims"}
      </button>
      ${single && form.claim.trim() && html`<button name="find">Find the claims first</button>`}
    </div>
    <${Trouble} words=${trouble.claimant} />
    ${sending.error && html`<${Notice} tone="false" role="alert">${sending.error.message}<//>`}
  </form>`;
}

/** With `edit`, the form holds what that job was given, and the draft of a new check stays as it is. */
export function CheckView({ at }) {
  useTitle("Check a claim");
  const recent = useData("history", {}, { poll: hasOpenChecks }).data?.entries.slice(0, 5) ?? [];
  const name = at.edit ?? NEW_CHECK;
  const [form, change] = useDraft(name, { ...BLANK_CHECK, claim: at.words ?? "" }, Boolean(at.edit));
  const other = at.edit && peekDraft(NEW_CHECK);
  return html`<div class="narrow sections">
    <header class="title">
      <h1>Check a claim</h1>
      <p class="muted">You get a verdict, the quotes that it rests on, and what could not be verified.</p>
    </header>
    ${
      Boolean(other?.claim || other?.files.length) &&
      html`<${Notice} tone="unknown">What you had begun to type is kept. <a href="#/">Go back to it</a><//>`
    }
    ${form && html`<${CheckForm} key=${name} name=${name} form=${form} change=${change} />`}
    ${
      recent.length > 0 &&
      html`<${Section} title="Recent checks" aside=${html`<a href=${link("runs")}>All checks</a>`}
        ><${CheckHistory} entries=${recent}
      /><//>`
    }
  </div>`;
}
