// The site in a real browser. scripts/test-site.sh builds it and runs this.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

// Unlike `import`, `require` looks in NODE_PATH, where the driver is installed.
const { chromium } = createRequire(import.meta.url)("playwright-core");

const { SITE, CASE, CHROMIUM } = process.env;
const PHONE = { viewport: { width: 320, height: 640 } };
const root = pathToFileURL(join(SITE, "/")).href;
const files = readdirSync(SITE, { recursive: true }).filter((file) => file.endsWith(".html"));
const fileUrl = (file) => pathToFileURL(join(SITE, file)).href;

const browser = await chromium.launch({ executablePath: CHROMIUM });
after(() => browser.close());

/** A test in a new tab, which also fails on any console error and any request that leaves the site. */
function inBrowser(name, options, body) {
  test(name, async (t) => {
    const context = await browser.newContext({ baseURL: root, offline: true, ...options });
    t.after(() => context.close());
    context.setDefaultTimeout(15_000);
    const page = await context.newPage();
    const [complaints, requests] = [[], []];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => requests.push(request.url()));
    await body(page, { requests, complaints });
    assert.deepEqual(complaints, []);
    assert.deepEqual(requests.filter((url) => !url.startsWith(root)), []);
  });
}

async function search(page, query) {
  await page.getByRole("searchbox").fill(query);
  await page.getByRole("status").getByText(`“${query}”`).waitFor();
  return page.locator(".hits a").allTextContents();
}

const focused = (page) => page.evaluate("document.activeElement.textContent");

inBrowser("no page runs a source's script, embeds anything or overflows a phone", PHONE, async (page) => {
  assert.ok(files.length > 10);
  for (const file of files) {
    await page.goto(fileUrl(file));
    await page.locator("details").evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));
    assert.equal(await page.evaluate("window.ran"), undefined, file);
    const active = "img, iframe, style, script:not([src]), [onerror], [onload], [onclick], [onmouseover]";
    assert.equal(await page.locator(active).count(), 0, file);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width, file);
  }
});

inBrowser("every link leads to a place in the site, or to the web", {}, async (page) => {
  for (const file of files) {
    await page.goto(fileUrl(file));
    for (const href of await page.locator("a").evaluateAll((links) => links.map((link) => link.href))) {
      if (href.startsWith("https://example.invalid/")) continue;
      const url = new URL(href);
      assert.ok(href.startsWith(root) && existsSync(fileURLToPath(url)), `${file} links to ${href}`);
      if (!url.hash || url.pathname.endsWith("/graph.html")) continue;
      const id = `id="${decodeURIComponent(url.hash.slice(1))}"`;
      assert.ok(readFileSync(fileURLToPath(url), "utf8").includes(id), `${file} links to ${href}`);
    }
  }
});

inBrowser("markup shows as text, and a remote image as a link", {}, async (page) => {
  await page.goto(fileUrl("pages/notes/crew #1.html"));
  assert.match(await page.locator("article").innerText(), /<script>window\.ran = true<\/script>/);
  const chart = page.getByRole("link", { name: "a remote chart" });
  assert.equal(await chart.getAttribute("href"), "https://example.invalid/chart.png");
  assert.deepEqual(await page.locator(".outgoing a").allTextContents(), ["Booking database", "Seat holds", "Web bookings"]);
});

inBrowser("the security policy stops a script that gets into a page", {}, async (page, { complaints }) => {
  await page.goto("index.html");
  const refused = page.waitForEvent("console");
  await page.evaluate(`document.body.append(Object.assign(document.createElement("script"), { text: "ran = true" }))`);
  await refused;
  assert.equal(await page.evaluate("window.ran"), undefined);
  assert.match(complaints.pop(), /Content Security Policy/);
});

inBrowser("search finds words, forms, signs and other scripts", {}, async (page) => {
  await page.goto("search.html");
  for (const [query, first] of [
    ["airlines", "Seat holds"],
    ["postgre", "Booking database"],
    ["ramp", "Crew notes"],
    ["Haus", "Fahrplan"],
    ["strasse", "Fahrplan"],
    ["窓口", "時刻表"],
    ["港", "時刻表"],
    ["c++", "C++"],
    ["C#", "C#"],
    ["$", "$"],
    ["xylophone", undefined],
  ]) {
    assert.equal((await search(page, query))[0], first, query);
  }
  await search(page, "<script>window.ran");
  assert.match(await page.locator(".hits").innerText(), /<script>/);
  assert.equal(await page.evaluate("window.ran"), undefined);
});

inBrowser("the search index loads only for a query", {}, async (page, { requests }) => {
  await page.goto("pages/seat-holds.html");
  await page.goto("search.html");
  assert.deepEqual(requests.filter((url) => url.includes("/data/")), []);
  await search(page, "airlines");
  assert.deepEqual(await page.locator(".hits mark").allTextContents(), ["airlines"]);
});

inBrowser("the keyboard leads from a page through a search to the words", {}, async (page) => {
  await page.goto("pages/seat-holds.html");
  await page.keyboard.press("Tab");
  assert.equal(await focused(page), "Skip to the content");
  await page.keyboard.type("/zeppelin\n");
  await page.locator(".hits a").waitFor();
  await page.keyboard.press("ArrowDown");
  assert.match(await focused(page), /^Hostile/);
  await page.keyboard.press("Enter");
  await page.locator(".claim:target").getByText("zeppelin").waitFor({ state: "visible" });
  await page.goBack();
  await page.getByRole("status").getByText("1 page for “zeppelin”").waitFor();
});

inBrowser("the graph can be moved and walked by keyboard", {}, async (page) => {
  await page.goto("graph.html");
  const canvas = page.locator("canvas");
  const picture = () => page.evaluate(`new Promise((drawn) => requestAnimationFrame(() =>
    requestAnimationFrame(() => drawn(document.querySelector("canvas").toDataURL()))))`);
  const before = await picture();
  await canvas.press("ArrowLeft");
  assert.notEqual(await picture(), before);
  await canvas.press("Enter");
  assert.equal(await focused(page), "Start here");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await page.waitForURL("**/pages/booking-database.html");
});

inBrowser("a page finds itself in the graph", {}, async (page) => {
  await page.goto(fileUrl("pages/notes/crew #1.html"));
  await page.getByRole("link", { name: "Show in the graph" }).click();
  assert.equal(await page.locator(".chosen h2").innerText(), "Crew notes");
});

inBrowser("the index marks each state", {}, async (page) => {
  await page.goto("index.html");
  const marks = (title) => page.locator(".entry", { hasText: title }).locator(".badge").allTextContents();
  assert.deepEqual(await marks("Seat holds"), ["Verified by a person"]);
  assert.deepEqual(await marks("Web bookings"), ["Stale"]);
  assert.deepEqual(await marks("Fahrplan"), ["Held", "Stale"]);
  assert.deepEqual(await marks("Paper ledger"), ["Deprecated"]);
  assert.deepEqual(await marks("Crew notes"), ["Stale since 2020-01-01"]);
});

inBrowser("the theme follows the system until the reader chooses", { colorScheme: "dark" }, async (page) => {
  const isDark = async () => Number((await page.evaluate("getComputedStyle(document.body).backgroundColor")).match(/\d+/)) < 128;
  await page.goto("index.html");
  assert.ok(await isDark());
  await page.getByRole("button", { name: "Switch between light and dark" }).press("Enter");
  await page.goto("pages/seat-holds.html");
  assert.ok(!(await isDark()));
});

inBrowser("pages, passages and links need no JavaScript", { javaScriptEnabled: false }, async (page) => {
  await page.goto("graph.html");
  await page.getByRole("link", { name: "Seat holds" }).click();
  await page.locator(".margin summary").first().click();
  await page.locator("mark").getByText("the place must not go to someone else").waitFor({ state: "visible" });
  const row = page.locator(".claim").first();
  const [claim, source] = await Promise.all([".words", ".source"].map((side) => row.locator(side).boundingBox()));
  assert.ok(claim.x + claim.width < source.x);
  assert.equal(await row.locator("mark").first().innerText(), "two clerks sold the last place on the car deck");
  await page.locator(".incoming").getByRole("link", { name: "Web bookings" }).click();
  assert.equal(await page.locator("h1").innerText(), "Web bookings");
});

inBrowser("a case's page is one file, fits a phone and opens its evidence by keyboard", { ...PHONE, colorScheme: "dark" }, async (page, { requests }) => {
  await page.goto(pathToFileURL(CASE).href);
  await page.locator(".timeline").getByRole("link", { name: "E2" }).press("Enter");
  await page.getByText("Lines 1 to 24 of 24.").waitFor();
  assert.equal(await page.locator("svg rect").count(), 6);
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
  assert.equal(await page.evaluate("getComputedStyle(document.body).backgroundColor"), "rgb(23, 23, 22)");
  assert.deepEqual(requests.splice(0), [pathToFileURL(CASE).href]);
});
