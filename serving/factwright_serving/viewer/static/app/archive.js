// An export's stand-in for the server: the same routes, answered from what export.py wrote.
import { boot } from "./base.js";
import { Refusal } from "./server.js";

const ARCHIVE_ROUTES = {
  runs: () => ({ entries: boot.archive.runs, more: false }),
  run: ({ run }) => archivedRun(run).heading,
  tally: ({ run }) => held(archivedRun(run).tally, "This export holds one claim, and not its run."),
  scores: ({ run }) => held(archivedRun(run).scores, "This export holds one claim, and not its run."),
  claims: ({ run, offset = 0 }) => archivedLines(run, Number(offset), Number(offset) + boot.archive.size),
  lines: ({ run }) => archivedLines(run),
  claim: async (at) => (await bundleOf(at)).claim,
  trace: async (at) => (await bundleOf(at)).trace,
  call: async (at) => held((await bundleOf(at)).calls[at.span], "The claim has no such span."),
  page: async (at) => held((await bundleOf(at)).pages[at.url], "This export holds no copy of the page."),
  picture: async (at) => held((await bundleOf(at)).pictures[at.picture], "This export holds no such picture."),
  blueprints: ({ run }) => (run ? archivedRun(run) : boot.archive).blueprints,
  map: ({ run }) => boot.archive.maps[(run ? archivedRun(run) : boot.archive).map],
};

const bundles = new Map();

export function readArchive(route, parameters) {
  return ARCHIVE_ROUTES[route](parameters);
}

function held(value, otherwise) {
  if (value === undefined) throw new Refusal(otherwise, 404);
  return value;
}

function archivedRun(name) {
  return held(
    boot.archive.runs.find((run) => run.name === name),
    `This export has no run called “${name}”.`,
  );
}

function archivedLines(run, start, end) {
  const { lines } = archivedRun(run);
  return { lines: lines.slice(start, end), total: lines.length, size: boot.archive.size };
}

/** All about one claim. In a folder it is a script of its own, which calls `receiveBundle`. */
function bundleOf({ run, claim }) {
  const { lines, bundles: all } = archivedRun(run);
  const bundle = held(all[lines.findIndex((line) => line.id === claim)], `This export has no claim “${claim}”.`);
  if (typeof bundle !== "string") return bundle;
  if (!bundles.has(bundle)) {
    const loading = new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: bundle, resolve });
      script.onerror = () => {
        bundles.delete(bundle);
        reject(new Refusal(`${bundle} is missing. Keep the export's folder together, and unpack it if it is zipped.`));
      };
      document.head.append(script);
    });
    bundles.set(bundle, loading);
  }
  return bundles.get(bundle);
}

window.receiveBundle = (json) => document.currentScript.resolve(JSON.parse(json));
