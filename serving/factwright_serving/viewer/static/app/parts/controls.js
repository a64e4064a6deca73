// Small pieces that many views share.
import { html } from "htm/preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { linkHere } from "../address.js";
import { useWindowEvent } from "../base.js";
import { count, isWeb, percent } from "../format.js";
import { Icon } from "./icons.js";

/** A word with its shape and colour. `tone` is true, false, mixed or unknown. */
export function Mark({ tone, icon = tone, children }) {
  return html`<span class="mark tone-${tone}"><${Icon} name=${icon} /><span>${children}</span></span>`;
}

export function Notice({ tone = "mixed", role, children }) {
  return html`<div class="notice tone-${tone}" role=${role}>
    <${Icon} name=${tone === "unknown" ? "info" : "warning"} />
    <div>${children}</div>
  </div>`;
}

export function Section({ title, aside, note, children, ...rest }) {
  return html`<section ...${rest}>
    <header class="heading">
      <h2>${title}</h2>
      ${aside}
    </header>
    ${note && html`<p class="note">${note}</p>`} ${children}
  </section>`;
}

/** Short facts in a line. Those that are missing are left out. */
export function Facts({ of }) {
  return html`<ul class="facts">
    ${of.filter(Boolean).map((fact) => html`<li><bdi>${fact}</bdi></li>`)}
  </ul>`;
}

export function Pairs({ of }) {
  const shown = of.filter(([, value]) => value != null && value !== false && value !== "");
  return html`<dl class="pairs">
    ${shown.map(
      ([name, value]) =>
        html`<dt>${name}</dt>
          <dd><bdi>${value}</bdi></dd>`,
    )}
  </dl>`;
}

/** The only way in which a stranger's address becomes a link. */
export function External({ url, children = url }) {
  if (!isWeb(url)) return html`<bdi>${children}</bdi>`;
  return html`<a href=${url} target="_blank" rel="noopener noreferrer"><bdi>${children}</bdi></a>`;
}

export function Bar({ share, tone = "accent" }) {
  return html`<span class="bar tone-${tone}" aria-hidden="true"
    ><span style=${{ width: percent(share || 0, 1) }}
  /></span>`;
}

/** For what may be wider than a phone. */
export function Scroller({ label, children }) {
  return html`<div class="scroller" role="group" aria-label=${label} tabindex="0">${children}</div>`;
}

/** Each of `links` is a name, an address and whether it is the one shown. */
export function Tabs({ label, links, children }) {
  return html`<div class="tabs">
    <nav aria-label=${label}>
      ${links
        .filter(Boolean)
        .map(([name, href, shown]) => html`<a href=${href} aria-current=${shown && "page"}>${name}</a>`)}
    </nav>
    ${children}
  </div>`;
}

export function Select({ label, value, options, choose }) {
  return html`<select aria-label=${label} value=${value ?? ""} onChange=${(event) => choose(event.target.value)}>
    ${options.map(([option, name]) => html`<option value=${option}>${name}</option>`)}
  </select>`;
}

export function Pager({ offset, shown, size, total, more = offset + shown < total }) {
  if (!offset && !more) return null;
  const top = (event) => event.target.closest("section").scrollIntoView();
  const step = (name, to) =>
    html`<a class="button" href=${linkHere({ offset: to || null })} onClick=${top}>${name}</a>`;
  return html`<nav class="pager" aria-label="Pages">
    <span class="muted"
      >${shown > 0 && `${count(offset + 1)}–${count(offset + shown)}${total ? ` of ${count(total)}` : ""}`}</span
    >
    ${offset > 0 && step("Previous", Math.max(0, offset - size))} ${more && step("Next", offset + size)}
  </nav>`;
}

/** Runs `work` when pressed, and then says `done`, or why it failed. */
export function ActionButton({ work, icon, done, children }) {
  const [said, say] = useState();
  const busy = useRef(false);
  const press = async () => {
    if (busy.current) return;
    busy.current = true;
    try {
      await work();
      say({ icon: "tick", text: done });
    } catch (error) {
      say({ icon: "warning", text: error.message });
    }
    busy.current = false;
    setTimeout(say, 5000);
  };
  return html`<button onClick=${press}>
    <${Icon} name=${said?.icon ?? icon} /><span aria-live="polite">${said?.text ?? children}</span>
  </button>`;
}

export function CopyButton({ text, children = "Copy" }) {
  return html`<${ActionButton} icon="copy" done="Copied" work=${() => copyText(text)}>${children}<//>`;
}

export async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page that is served without TLS to another machine has only the older way.
  const supply = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
  document.addEventListener("copy", supply, { once: true });
  if (!document.execCommand("copy")) throw new Error("The browser does not allow copying");
}

export function Command({ line }) {
  const words = line.split(" ").flatMap((word) => [html`<span>${word}</span>`, " "]);
  return html`<div class="command"><code dir="ltr">${words}</code><${CopyButton} text=${line} /></div>`;
}

/** A ref whose element is scrolled to and focused when `wanted` changes to something, or its link is followed again. */
export function useArrival(wanted, block = "center") {
  const element = useRef();
  const arrive = () => {
    if (!wanted) return;
    element.current?.scrollIntoView({ block });
    element.current?.focus({ preventScroll: true });
  };
  useEffect(arrive, [wanted]);
  useWindowEvent("click", ({ target }) => target.closest("a.citation")?.href === location.href && setTimeout(arrive));
  return element;
}
