// @ts-check
// What the forms share: their limits in plain words, their files, and sending them.
import { html } from "htm/preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { boot } from "../base.js";
import { count } from "../format.js";
import { Mark } from "./controls.js";
import { Icon } from "./icons.js";

/**
 * As the server counts: by code point, with two for a line break in a form.
 * @param {string} text
 */
export function characters(text) {
  return Array.from(text.replace(/\r?\n/g, "\r\n")).length;
}

/**
 * @param {string} what
 * @param {string} text
 * @param {number} most
 */
export function tooLong(what, text, most) {
  const size = characters(text);
  return size > most && `${what} has ${count(size, "character")}, and can have at most ${count(most)}. Shorten it.`;
}

/** @param {File[]} files */
export function troubleWithFiles(files) {
  const { files: most, bytes } = boot.checking.limits;
  /** @param {number} size */
  const megabytes = (size) => `${Number((size / 1e6).toPrecision(3))} MB`;
  const size = files.reduce((sum, file) => sum + file.size, 0);
  const empty = files.find((file) => !file.size);
  if (empty) return `${empty.name} is empty. Remove it, or add it again.`;
  if (files.length > most) return `There are ${files.length} files, and at most ${most} can be sent. Remove some.`;
  return size > bytes && `The files come to ${megabytes(size)}, and at most ${megabytes(bytes)} can be sent at once.`;
}

/**
 * Stands beside the field that it is about, which names its `id` in `aria-describedby`.
 * @param {{ id?: string, words?: string | false }} props
 */
export function Trouble({ id, words }) {
  return words && html`<p id=${id} class="trouble" role="alert"><${Mark} tone="false" icon="warning">${words}<//></p>`;
}

/** @param {{ file: File, remove: () => void }} props */
function Thumbnail({ file, remove }) {
  const address = useMemo(() => URL.createObjectURL(file), [file]);
  const [broken, setBroken] = useState(!/^(image\/(?!svg)|video\/)/.test(file.type));
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  const Preview = file.type.startsWith("video/") ? "video" : "img";
  return html`<li>
    ${
      broken
        ? html`<${Icon} name="page" />`
        : html`<${Preview} src=${address} alt="" aria-hidden="true" onError=${() => setBroken(true)} />`
    }
    <bdi>${file.name}</bdi>
    <button type="button" class="quiet" onClick=${remove} aria-label="Remove ${file.name}">
      <${Icon} name="cross" />
    </button>
  </li>`;
}

/** @param {{ files: File[], change: (files: File[]) => void, hint: string }} props */
export function FilePicker({ files, change, hint }) {
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  /** @param {{ target: HTMLInputElement }} event */
  const picked = ({ target }) => {
    change([...files, ...(target.files ?? [])]);
    target.value = "";
  };
  /** @param {File} file */
  const shown = (file) =>
    html`<${Thumbnail} key=${file} file=${file} remove=${() => change(files.filter((x) => x !== file))} />`;
  return html`${
      files.length > 0 &&
      html`<ul class="attached">
        ${files.map(shown)}
      </ul>`
    }
    <${Trouble} words=${troubleWithFiles(files)} />
    <div class="actions">
      <button type="button" onClick=${() => picker.current?.click()}><${Icon} name="picture" />Add a file</button>
      <span class="note">${hint}</span>
      <input ref=${picker} type="file" multiple hidden onChange=${picked} />
    </div>`;
}

/**
 * `send(work)` does it unless it is being done, and `error` is what it threw.
 * @returns {{ busy?: boolean, error?: Error, send: (work: () => Promise<unknown>) => Promise<void> }}
 */
export function useSending() {
  const [state, setState] = useState(/** @type {{ busy?: boolean, error?: Error }} */ ({}));
  /** @param {() => Promise<unknown>} work */
  const send = async (work) => {
    if (state.busy) return;
    setState({ busy: true });
    await work().then(
      () => setState({}),
      (error) => setState({ error }),
    );
  };
  return { ...state, send };
}
