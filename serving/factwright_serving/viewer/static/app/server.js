// Requests to the server. All go through fetch, which alone can carry the key.
import { queryString } from "./address.js";
import { readArchive } from "./archive.js";
import { boot, remembered } from "./base.js";
import { duration } from "./format.js";

export const apiKey = remembered("sessionStorage", "factwright.key");

export class Refusal extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

export async function request(path, options = {}) {
  const headers = { ...options.headers, ...(apiKey.get() && { Authorization: `Bearer ${apiKey.get()}` }) };
  let response;
  try {
    response = await fetch(path, { ...options, headers });
  } catch (error) {
    throw error.name === "AbortError" ? error : new Refusal("The server does not answer. Is it still running?");
  }
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("keywanted"));
  const problem = await response.json().catch(() => ({}));
  const seconds = Number(response.headers.get("Retry-After"));
  const wait = seconds ? ` Try again in ${duration(seconds)}.` : "";
  throw new Refusal((problem.detail ?? `The server answered with status ${response.status}.`) + wait, response.status);
}

export async function requestJson(path, options) {
  return (await request(path, options)).json();
}

/** One of the routes of routes.py, from the server or from the export. */
export async function read(route, parameters, signal) {
  return boot.archive
    ? readArchive(route, parameters)
    : requestJson(`ui/${route}${queryString(parameters)}`, { signal });
}

/** Each server-sent event's name and data, until the stream ends. */
export async function* serverEvents(path, signal) {
  const reader = (await request(path, { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const blocks = (rest + chunk.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const field = (name) =>
        block
          .split("\n")
          .find((line) => line.startsWith(`${name}: `))
          ?.slice(name.length + 2);
      if (field("event")) yield [field("event"), JSON.parse(field("data"))];
    }
  }
}
