// Reads a report in headless Chromium and Firefox, as a person would.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test as nodeTest } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { chromium, firefox } from "playwright-core";

import { findProgram } from "./workspace.js";

const CHROMIUM = findProgram("chromium", "google-chrome");
const FIREFOX = findProgram("firefox-esr", "firefox");

const BROWSERS = {
  Chromium: (downloadsPath) =>
    chromium.launch({
      executablePath: CHROMIUM,
      downloadsPath,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    }),
  // This channel drives an unmodified Firefox, through WebDriver BiDi.
  Firefox: (downloadsPath) =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: FIREFOX,
      downloadsPath,
      firefoxUserPrefs: { "network.dns.disabled": true },
    }),
};

/** A test that takes an argument gives it to `readerOf`, and runs once in each browser. */
export function test(name, body, browsers = Object.keys(BROWSERS)) {
  if (body.length === 0) return nodeTest(name, body);
  for (const browser of browsers)
    nodeTest(`${name}, in ${browser}`, (t) => body(Object.assign(t, { browser })));
}

class Reader {
  /** Whatever went to the console, to the network or into a dialog. */
  incidents = [];

  constructor(page, file, downloads) {
    this.page = page;
    this.downloads = downloads;
    this.url = pathToFileURL(file).href;
    page.on("console", (message) => this.incidents.push(message.text()));
    page.on("pageerror", (error) => this.incidents.push(error.stack));
    page.on(
      "request",
      (request) => request.url() === this.url || this.incidents.push(request.url()),
    );
    page.on("dialog", (dialog) => this.incidents.push(dialog.message()) && dialog.dismiss());
  }

  /** Waits until all is drawn, and checks what must hold of every view. */
  async settle() {
    await this.page.waitForSelector("main[aria-busy=false]", { state: "attached" });
    await this.page.waitForFunction(() => !document.querySelector(".canvas:empty"));
    const { overflow, text, labels } = await this.page.evaluate(() => ({
      labels: [...document.querySelectorAll(".canvas svg text")].map((node) => node.textContent),
      overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
      text: document.querySelector("main").textContent,
    }));
    assert.deepEqual(this.incidents, [], this.page.url());
    assert(overflow <= 0, `${this.page.url()} is too wide`);
    assert.deepEqual(
      labels.filter((label) => label.endsWith("…")),
      [],
      this.page.url(),
    );
    assert.doesNotMatch(text, /\d{4} (nanoseconds|bytes)/, this.page.url());
    assert.doesNotMatch(text, /NaN|\[object|\bnull\b|Infinity/, this.page.url());
  }

  /** Loads the file anew, as a shared link does. */
  async open(address = "") {
    await this.page.goto("about:blank");
    await this.page.goto(this.url + address);
    await this.settle();
  }

  /** `action` must lead to another view. */
  async follow(action) {
    const title = await this.page.$("h1");
    await action();
    await this.page.waitForFunction((old) => !old.isConnected, title);
    await this.settle();
    assert.notEqual(await this.page.textContent("h1"), "There is no such page");
  }

  async click(link) {
    await this.follow(() => this.page.getByRole("link", { name: link }).first().click());
  }

  async choose(label) {
    await this.page.locator(".choice").getByRole("button", { name: label }).click();
    await this.settle();
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /** All of a table's rows, by the names of its columns. Of equal names, the first counts. */
  async table(title) {
    const table = this.page.getByRole("table", { name: title, exact: true });
    const more = this.page.locator("section", { has: table }).locator(".more");
    while (await more.isVisible()) await more.click();
    return table.evaluate(({ rows: [header, ...rows] }) =>
      rows.map((row) =>
        Object.fromEntries(
          [...row.cells]
            .map((cell, i) => [header.cells[i].textContent, cell.textContent])
            .reverse(),
        ),
      ),
    );
  }

  /** What a screen reader is told of each of a figure's marks. */
  marks(figure, kind) {
    return this.page
      .locator(`#${figure} .role-mark [aria-roledescription="${kind}"]`)
      .evaluateAll((marks) => marks.map((mark) => mark.ariaLabel));
  }

  /** Firefox does not tell Playwright of a download, so this watches the folder. */
  async download(button) {
    await button.click();
    for (; ; await setTimeout(20)) {
      const [name, ...others] = fs.readdirSync(this.downloads);
      if (!name || others.length > 0 || /\.(part|crdownload)$/.test(name)) continue;
      const file = path.join(this.downloads, name);
      const text = fs.readFileSync(file, "utf8");
      if (!text) continue;
      fs.rmSync(file);
      return { name, text };
    }
  }

  async save(figure, format) {
    const button = this.page.locator(`#${figure}`).getByRole("button", { name: format });
    return (await this.download(button)).text;
  }

  /** The texts of an SVG file, which must be well-formed and have nothing active. */
  async textsOfSvg(svg) {
    const { tags, texts } = await this.page.evaluate((source) => {
      const all = [
        ...new DOMParser().parseFromString(source, "image/svg+xml").querySelectorAll("*"),
      ];
      return {
        tags: all.map((node) => node.localName),
        texts: all.filter((node) => node.localName === "text").map((node) => node.textContent),
      };
    }, svg);
    assert.equal(tags[0], "svg");
    assert.deepEqual(
      tags.filter((tag) => /script|img|error|foreign/i.test(tag)),
      [],
    );
    return texts;
  }

  /**
   * From the front page, follows each link whose address matches, and there clicks each tab and
   * each choice. Returns the ids of the figures that were drawn.
   */
  async tour(wanted = /./, inspect = async () => {}) {
    const figures = new Set();
    const addresses = new Set(["#overview"]);
    const look = async () => {
      for (const id of await this.page
        .locator("figure:has(svg)")
        .evaluateAll((all) => all.map(({ id }) => id)))
        figures.add(id);
      const links = await this.page
        .locator("main a")
        .evaluateAll((all) => all.map(({ hash }) => hash));
      for (const link of links.filter((address) => wanted.test(address))) addresses.add(link);
      await inspect();
    };
    await this.open();
    for (const address of addresses) {
      await this.follow(() => this.page.goto(this.url + address));
      const tabs = this.page.locator(".tabs a");
      for (let tab = 0; tab === 0 || tab < (await tabs.count()); tab++) {
        if (tab > 0) await this.follow(() => tabs.nth(tab).click());
        await look();
        for (const label of (await this.texts(".choice button")).slice(1)) {
          await this.choose(label);
          await look();
        }
      }
    }
    return [...figures].sort();
  }
}

/** The browser ends with the test. `options` are those of a Playwright page. */
export async function readerOf(test, file, options = {}) {
  const downloads = fs.mkdtempSync(path.join(os.tmpdir(), "hotgrid-downloads-"));
  const browser = await BROWSERS[test.browser](downloads);
  test.after(async () => {
    await browser.close();
    fs.rmSync(downloads, { recursive: true, force: true });
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(60_000);
  return new Reader(page, file, downloads);
}

export const DARK_PHONE = { viewport: { width: 400, height: 800 }, colorScheme: "dark" };
