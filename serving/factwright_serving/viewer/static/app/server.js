// Requests to the server. All go through fetch, which alone can carry the key.
import { queryString } from "./address.js";
import { readArchive } from "./archive.js";
import { boot, remembered } from "./base.js";
import { duration } from "./format.js";

export const apiKey = remembered("sessionStorage", "factwright.key");

const UNREACHABLE = "The server cannot be reached at the moment.";
const NOT_TAKEN = "The server could not take this as it is. Look it over, and try again.";

/** The endpoint's own words for these are for programs, and speak of fields, headers and jobs. */
const IN_PLAIN_WORDS = {
  400: NOT_TAKEN,
  401: "This server needs a key.",
  408: "The upload stalled. Try again, or give a link to the file.",
  413: "This is too large for the server. Give less, or a link to it.",
  415: NOT_TAKEN,
  429: "You have sent the server a lot in a short time.",
  500: "Something went wrong on the server. Whoever runs it can find the reason in its log.",
  503: "The server is busy, starting or stopping.",
};

export class Refusal extends Error {
  /** `status` is 0 if there was no answer from Factwright, whose own words are `detail`. */
  constructor(message, status = 0, detail = "") {
    super(message);
    this.status = status;
    this.detail = detail;
    this.mayPass = [0, 408, 429, 503].includes(status);
  }
}

function unreachable(error) {
  throw error.name === "AbortError" ? error : new Refusal(UNREACHABLE);
}

export async function request(path, options = {}) {
  const headers = { ...options.headers, ...(apiKey.get() && { Authorization: `Bearer ${apiKey.get()}` }) };
  const response = await fetch(path, { ...options, headers }).catch(unreachable);
  if (response.ok) return response;
  const { status } = response;
  // While Factwright starts or stops, Ray Serve or a proxy answers in its place, and even with 404.
  if (!response.headers.get("Content-Type")?.startsWith("application/problem+json")) {
    throw status === 413 ? new Refusal(IN_PLAIN_WORDS[status], status) : new Refusal(UNREACHABLE);
  }
  if (status === 401) dispatchEvent(new Event("keywanted"));
  const { detail } = await response.json().catch(unreachable);
  const words = status === 422 && options.body ? NOT_TAKEN : (IN_PLAIN_WORDS[status] ?? detail);
  const seconds = Number(response.headers.get("Retry-After"));
  throw new Refusal(seconds ? `${words} Try again in ${duration(seconds)}.` : words, status, detail);
}

export async function requestJson(path, options) {
  return (await request(path, options)).json().catch(unreachable);
}

export async function download(path, name) {
  const address = URL.createObjectURL(await (await request(path)).blob());
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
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
  for (let chunk; !(chunk = await reader.read().catch(unreachable)).done;) {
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
