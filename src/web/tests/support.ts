// What the tests share. Every test also checks that the page has no uncaught error and sends nothing.

import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { type Locator, type Page, test as base, expect } from "@playwright/test";

export { expect };

export const inProject = (...path: string[]) => join(import.meta.dirname, "../../..", ...path);

export const builtFiles = () => readdirSync(inProject("target/web"), { recursive: true, encoding: "utf8" });

export const test = base.extend<{ watch: void }>({
  watch: [
    async ({ context, baseURL }, use) => {
      const faults: string[] = [];
      // An address that is exactly one of the page's own files has no room for data.
      const own = new Set(["", "examples/absent.stat", ...builtFiles()].map((file) => baseURL + file));
      context.on("request", (request) => {
        const address = request.url().replace(/#.*/, "");
        const isHarmless = /^(blob|data):/.test(address) || (own.has(address) && request.method() === "GET");
        if (!isHarmless) faults.push(`${request.method()} ${address}`);
      });
      context.on("weberror", (error) => faults.push(String(error.error())));
      await use();
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

export interface Upload {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

export const file = (name: string, content: string | Buffer): Upload => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(content),
});

export const fileAt = (path: string) => file(basename(path), readFileSync(inProject(path)));

export const SCORES = fileAt("examples/scores.csv");

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });

export const goTo = (page: Page, screen: string) =>
  page.getByRole("navigation").getByRole("link", { name: screen }).click();

export const editor = (page: Page) => page.getByRole("textbox", { name: "Script", exact: true });

export const results = (page: Page) => page.getByRole("region", { name: "Results" });

export const alert = (page: Page) => page.locator(".message.trouble");

export async function choose(page: Page, ...files: Upload[]): Promise<void> {
  const chooser = page.waitForEvent("filechooser");
  await button(page, /^(Choose files|Add file)$/).click();
  await (await chooser).setFiles(files);
}

export async function openScript(page: Page, script: string, ...data: Upload[]): Promise<void> {
  await page.goto("./");
  await choose(page, file("test.stat", script), ...data);
  await expect(editor(page)).toBeVisible();
}

/**
 * Playwright's `fill` selects the old text without telling the editor. If the engine's colours arrive just then, the
 * editor puts its own cursor back, and the old text stays. A key's selection is the editor's own.
 */
export async function replaceScript(page: Page, script: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(script);
}

export async function typeAtEnd(page: Page, text: string): Promise<void> {
  await editor(page).press("Control+End");
  await page.keyboard.type(text);
}

export async function downloaded(
  page: Page,
  from: Locator,
): Promise<{ name: string; bytes: Buffer; text: string }> {
  const waiting = page.waitForEvent("download");
  await from.click();
  const download = await waiting;
  const bytes = readFileSync(await download.path());
  return { name: download.suggestedFilename(), bytes, text: bytes.toString() };
}

export const clipboard = (page: Page, type: string) =>
  page.evaluate(async (type) => (await (await navigator.clipboard.read())[0]?.getType(type))?.text(), type);
