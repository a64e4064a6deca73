// The form that takes a claim, or an input to find claims in.
import { html } from "htm/preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { link } from "../address.js";
import { useTitle, useWindowEvent } from "../base.js";
import { useData } from "../loading.js";
import { Notice, Section, useArrival } from "../parts/controls.js";
import { Icon } from "../parts/icons.js";
import { Refusal, requestJson } from "../server.js";
import { CheckHistory } from "./runs.js";

const EFFORTS = { fast: "Fast", standard: "Standard", thorough: "Thorough" };

/** What was typed, kept until the server has accepted it: asking for a key or leaving the view loses nothing. */
export let draft = { claim: "", date: "", claimant: "", effort: "standard", files: [] };

/** By job, so that one that fails or is cancelled can be edited, files and all. */
export const sentDrafts = new Map();

export function setDraft(next) {
  draft = next;
}

function Thumbnail({ file, remove }) {
  const address = useMemo(() => URL.createObjectURL(file), [file]);
  const [broken, setBroken] = useState(!/^(image\/(?!svg)|video\/)/.test(file.type));
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  const Preview = file.type.startsWith("video/") ? "video" : "img";
  return html`<li>
    ${
      broken
        ? html`<${Icon} name="picture" />`
        : html`<${Preview} src=${address} alt="" aria-hidden="true" onError=${() => setBroken(true)} />`
    }
    <bdi>${file.name}</bdi>
    <button type="button" class="quiet" onClick=${remove} aria-label="Remove ${file.name}">
      <${Icon} name="cross" />
    </button>
  </li>`;
}

/** Whether it can be checked as it stands. In anything else, the claims are found first. */
function isOneClaim({ claim, files }) {
  const words = claim.trim();
  const sentences = [...new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(words.slice(0, 400))];
  const asks = /[?？؟]\W*$/.test(words);
  const shown = files.every(({ type, name }) => /^(image|video)\//.test(type) || /\.hei[cf]$/i.test(name));
  const linked = /https?:\/\/|www\./i.test(words);
  return sentences.length === 1 && words.length <= 400 && !linked && shown && !(files.length && asks);
}

function CheckForm() {
  const [form, setForm] = useState(draft);
  const [sending, setSending] = useState({});
  const [dragging, setDragging] = useState(false);
  const [picker, claimField] = [useRef(), useArrival(true, "nearest")];
  const change = (changes) => setForm((draft = { ...draft, ...changes }));
  const field = (name) => ({ name, value: form[name], onInput: (event) => change({ [name]: event.target.value }) });
  const add = (files) => change({ files: [...draft.files, ...files] });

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

  const submit = async (event) => {
    event.preventDefault();
    if (sending.busy) return;
    if (!draft.claim.trim() && !draft.files.length) {
      return setSending({ error: new Refusal("Type a claim, paste a post or a link, or add a file.") });
    }
    const { files, claim, ...fields } = draft;
    const finding = event.submitter?.name === "find" || !isOneClaim(draft);
    const body = new FormData();
    body.append(finding ? "from" : "claim", claim);
    if (finding) body.append("check", 0);
    for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
    for (const file of files) body.append("media", file);
    setSending({ busy: true });
    try {
      const job = await requestJson(finding ? "v1/inputs" : "v1/jobs", { method: "POST", body });
      sentDrafts.set(job.id, draft);
      draft = { ...draft, claim: "", date: "", claimant: "", files: [] };
      location.hash = link(finding ? "input" : "job", { job: job.id });
    } catch (error) {
      setSending({ error });
    }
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
      ref=${claimField}
      placeholder="A claim, a post, a speech or a link, in any language"
    />
    ${
      form.files.length > 0 &&
      html`<ul class="attached">
        ${form.files.map(
          (file) =>
            html`<${Thumbnail}
              key=${file}
              file=${file}
              remove=${() => change({ files: form.files.filter((x) => x !== file) })}
            />`,
        )}
      </ul>`
    }
    <div class="actions">
      <button type="button" onClick=${() => picker.current.click()}><${Icon} name="picture" />Add a file</button>
      <span class="note">A picture, video, recording or document. You can also drop or paste it here.</span>
      <input
        ref=${picker}
        type="file"
        multiple
        hidden
        onChange=${({ target }) => (add(target.files), (target.value = ""))}
      />
    </div>
    <div class="options">
      <label>Said by <input ...${field("claimant")} dir="auto" placeholder="Optional" maxlength="300" /></label>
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
    ${sending.error && html`<${Notice} tone="false" role="alert">${sending.error.message}<//>`}
  </form>`;
}

export function CheckView() {
  useTitle("Check a claim");
  const recent = useData("runs", {}).data?.entries.slice(0, 5) ?? [];
  return html`<div class="narrow sections">
    <header class="title">
      <h1>Check a claim</h1>
      <p class="muted">You get a verdict, the quotes that it rests on, and what could not be verified.</p>
    </header>
    <${CheckForm} />
    ${
      recent.length > 0 &&
      html`<${Section} title="Recent checks" aside=${html`<a href=${link("runs")}>All checks</a>`}
        ><${CheckHistory} entries=${recent}
      /><//>`
    }
  </div>`;
}
