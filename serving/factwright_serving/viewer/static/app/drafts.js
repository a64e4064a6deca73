// @ts-check
// What has been typed into the forms. Each draft has a name, so that going back to one never overwrites another.
import * as storage from "idb-keyval";
import { useEffect, useState } from "preact/hooks";

const KEPT_MILLISECONDS = 86_400_000;

/** @type {Map<string, object>} */
const drafts = new Map();

/** A browser may forbid storage. Drafts then last as long as the page. */
const unstored = () => undefined;

/**
 * The draft, which is undefined for a moment if it is that of a job and the page has been loaded again since.
 * @template {object} Draft
 * @param {string} name
 * @param {Draft} blank
 * @param {boolean} wasSent The name is then its job's id.
 * @returns {[Draft | undefined, (changes: Partial<Draft>) => void]}
 */
export function useDraft(name, blank, wasSent) {
  const [, update] = useState({});
  /** @param {Partial<Draft>} changes */
  const change = (changes) => {
    drafts.set(name, { ...blank, ...drafts.get(name), ...changes });
    update({});
  };
  useEffect(() => {
    if (wasSent && !drafts.has(name)) sentDraft(name).then((draft) => change(draft ?? {}));
  }, [name]);
  return [/** @type {Draft | undefined} */ (drafts.get(name)) ?? (wasSent ? undefined : blank), change];
}

/** @param {string} name */
export function peekDraft(name) {
  return drafts.get(name);
}

/** @param {string} job */
async function sentDraft(job) {
  return (await Promise.resolve(job).then(storage.get).catch(unstored))?.draft;
}

/**
 * The draft becomes its job's, files and all, to be edited if that fails or is cancelled. It is stored for a day.
 * @param {string} name
 * @param {string} job
 */
export async function markSent(name, job) {
  const draft = drafts.get(name) ?? {};
  drafts.delete(name);
  drafts.set(job, draft);
  const store = async () => {
    await storage.set(job, { draft, time: Date.now() });
    const old = (await storage.entries()).filter(([, { time }]) => time < Date.now() - KEPT_MILLISECONDS);
    await storage.delMany(old.map(([key]) => key));
  };
  await store().catch(unstored);
}

/**
 * One job's, or all.
 * @param {string} [job]
 */
export async function forgetSent(job) {
  const forget = async () => (job ? storage.del(job) : storage.clear());
  await forget().catch(unstored);
}
