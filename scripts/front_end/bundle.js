// @ts-check
// Bundles the web app and its libraries into one classic script, since a page that is opened from disk cannot load
// modules. With --check, it writes nothing, and fails if the committed files are out of date.
import { build } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const STATIC = join(HERE, "../../serving/factwright_serving/viewer/static");
const LIBRARIES = join(HERE, "node_modules");

/** @param {[string, string]} library Its name and version. */
function licence([name, version]) {
  const file = readdirSync(join(LIBRARIES, name)).find((one) => /^licen[cs]e/i.test(one));
  if (!file) throw new Error(`${name} has no licence file.`);
  return `# ${name} ${version}\n\n${readFileSync(join(LIBRARIES, name, file), "utf8").trim()}\n`;
}

const { outputFiles } = await build({
  entryPoints: [join(STATIC, "app/main.js")],
  nodePaths: [LIBRARIES],
  banner: { js: "// Made from app/ by `make bundle`. The licences of its libraries are in LICENSES.txt." },
  bundle: true,
  format: "iife",
  target: "es2023",
  minify: true,
  legalComments: "none",
  write: false,
});
const { dependencies } = JSON.parse(readFileSync(join(HERE, "package.json"), "utf8"));
const made = { "bundle.js": outputFiles[0].text, "LICENSES.txt": Object.entries(dependencies).map(licence).join("\n") };

for (const [name, text] of Object.entries(made)) {
  if (!process.argv.includes("--check")) writeFileSync(join(STATIC, name), text);
  else if (readFileSync(join(STATIC, name), "utf8") !== text) {
    console.error(`The web app's ${name} is out of date. Run \`make bundle\`, and commit it.`);
    process.exitCode = 1;
  }
}
