// Has Mermaid parse and draw the diagrams of code. scripts/test-diagrams.sh runs this file.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

// Only `require` looks in NODE_PATH. Mermaid needs a window from the moment that it is loaded.
const require = createRequire(import.meta.url);
const { window } = new (require("jsdom").JSDOM)("<body></body>", { pretendToBeVisual: true });
Object.assign(globalThis, { window, document: window.document, CSSStyleSheet: window.CSSStyleSheet });
// jsdom measures nothing, and the size of a box does not matter here.
window.SVGElement.prototype.getBBox = () => ({ x: 0, y: 0, width: 10, height: 10 });
const { default: mermaid } = await import(pathToFileURL(require.resolve("mermaid")).href);

/** @param {string[]} place The project's root, and a folder in it. */
function diagramOf(...place) {
  return execFileSync(process.env.DIAGRAM ?? "diagram", place, { encoding: "utf8" });
}

/**
 * What a reader sees of a diagram.
 * @param {string} diagram
 */
async function draw(diagram) {
  await mermaid.parse(diagram);
  const page = document.createElement("div");
  page.innerHTML = (await mermaid.render("drawn", diagram)).svg;
  const labels = [...page.querySelectorAll(".node .nodeLabel")];
  return {
    labels: labels.map((label) => label.textContent).sort(),
    markup: labels.flatMap((label) => [...label.querySelectorAll(":not(p)")].map((it) => it.tagName)),
    arrows: page.querySelectorAll("path.flowchart-link").length,
  };
}

const NAMES = {
  keywords: ["end", "graph", "subgraph", "flowchart", "style", "class", "click", "default", "o", "x", "direction LR"],
  signs: ['a"b', "it's", "[a]", "(a)", "{a}", "a|b", "a;b", "a-->b", "%% a", "%%{init}%%", "#35;", "a&amp;b", "a@{b}"],
  markup: ["<b>a", "<img src=x onerror=a()>", "`a`", "```", "__init__", "*a*", "- a", "1. a", "www.a.org", "[a](b)"],
  scripts: ["größe", "時刻表", "🚢", "a b", "a_b-c", "---"],
};

for (const [kind, stems] of Object.entries(NAMES)) {
  test(`names with ${kind} stay text`, async (context) => {
    const root = mkdtempSync(join(tmpdir(), "beleg-diagram-"));
    context.after(() => rmSync(root, { recursive: true }));
    const names = stems.map((stem) => `${stem}.js`);
    for (const name of names) {
      writeFileSync(join(root, name), 'import "./hub.js";\n');
    }
    writeFileSync(join(root, "hub.js"), "");
    const expected = { labels: [...names, "hub.js"].sort(), markup: [], arrows: names.length };
    assert.deepEqual(await draw(diagramOf(root)), expected);
  });
}

for (const folder of ["crates", "crates/code", "crates/guard/src/shell", "nowhere"]) {
  test(`the diagram of ${folder} is drawn as it is written`, async () => {
    const diagram = diagramOf(".", folder);
    const { labels, arrows } = await draw(diagram);
    assert.ok(labels.length <= 15);
    assert.equal(labels.length, diagram.split('["').length - 1);
    assert.equal(arrows, diagram.split("-->").length - 1);
  });
}

test("the parser refuses a keyword as the name of a box", async () => {
  await assert.rejects(mermaid.parse("flowchart TD\n    graph --> end\n"));
});
