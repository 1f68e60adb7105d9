// The first visit, the editor, the results and the console. The figures are R's for examples/scores.csv.

import {
  SCORES,
  alert,
  button,
  clipboard,
  downloaded,
  editor,
  expect,
  openScript,
  replaceScript,
  results,
  test,
  typeAtEnd,
} from "./support";

const LOAD = "load scores.csv\n";
const ENDLESS = "let long = repeat(1000000, median(normal(1000)))\n";

test("the first visit shows an example that has run, and fetches at most 4 MB for it", async ({
  page,
  context,
}) => {
  const bodies: Promise<Buffer>[] = [];
  context.on("response", (response) => bodies.push(response.body()));
  await page.goto("./");
  await expect(page.getByRole("region", { name: "An example" })).toContainText("r = .60");
  const bytes = (await Promise.all(bodies)).reduce((sum, body) => sum + body.length, 0);
  expect(bytes).toBeGreaterThan(1e6);
  expect(bytes).toBeLessThan(4e6);
  await button(page, "Open the example").click();
  await expect(results(page)).toContainText("95% CI .47 to .71");
  await expect(results(page).locator("figure svg")).toBeVisible();
});

test("a column is completed, and the results follow the typing", async ({ page }) => {
  await openScript(page, LOAD, SCORES);
  await typeAtEnd(page, "r(math, eng");
  await expect(page.getByRole("option", { name: "english" })).toBeVisible();
  await page.keyboard.press("Tab");
  await page.keyboard.type(")");
  await expect(results(page)).toContainText("r = .60");
  await expect(page.locator(".is-function")).toHaveText("r");
});

test("Tab completes a name even if it comes before the list", async ({ page }) => {
  await openScript(page, LOAD, SCORES);
  await typeAtEnd(page, "r(math, ");
  // In one turn of the page, so that no list can come between them.
  await editor(page).evaluate(async (content) => {
    document.execCommand("insertText", false, "eng");
    await Promise.resolve();
    content.dispatchEvent(new KeyboardEvent("keydown", { key: "Tab", bubbles: true, cancelable: true }));
  });
  await page.keyboard.type(")");
  await expect(editor(page)).toContainText("r(math, english)");
});

test("an error is underlined and mended with a click, and old results say that they are old", async ({
  page,
}) => {
  await openScript(page, `${LOAD}# 😀 é\nmean(x)\n`, SCORES);
  await expect(results(page)).toContainText("mean = 101.48");
  await typeAtEnd(page, "r(math, englsh)");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("englsh");
  await expect(results(page)).toContainText("from before your last change");
  await button(page, "Change englsh to english").click();
  await expect(results(page)).toContainText("r = .60");
  await expect(results(page)).not.toContainText("from before your last change");
});

test("the working is one click away", async ({ page }) => {
  await openScript(page, "spearman_brown(0.7, k=2)\n");
  await results(page).getByText("Show the working").click();
  await expect(results(page).locator(".equation").first()).toContainText("1.4 / 1.7");
});

test("sentences, tables and figures are copied in a form that a word processor keeps", async ({ page }) => {
  await openScript(page, `${LOAD}r(math, english)\nfreq(sex)\nplot(math)\n`, SCORES);
  await button(page, "Copy sentence").first().click();
  await expect(page.getByText("The sentence is copied.")).toBeVisible();
  expect(await clipboard(page, "text/html")).toContain("<i>r</i>(115)&nbsp;=&nbsp;.60");
  await button(page, "Copy table").click();
  await expect(page.getByText("The table is copied.")).toBeVisible();
  expect(await clipboard(page, "text/html")).toContain("border-bottom");
  expect(await clipboard(page, "text/plain")).toMatch(/^female\t\d+\t/m);
  await button(page, "Copy figure").click();
  await expect(page.getByText("The figure is copied.")).toBeVisible();
  expect(await clipboard(page, "image/png")).toContain("PNG");
});

test("Stop ends a long run, while the editor goes on working", async ({ page }) => {
  await openScript(page, ENDLESS);
  await expect(button(page, "Stop")).toBeVisible();
  await typeAtEnd(page, "maen([1, 2])");
  await expect(button(page, "Change maen to mean")).toBeVisible();
  await button(page, "Stop").click();
  await expect(results(page)).toContainText("The run was stopped");
  await expect(editor(page)).toContainText(ENDLESS.trim());
  await replaceScript(page, "6 * 7");
  await page.keyboard.press("Control+Enter");
  await expect(results(page)).toContainText("42");
});

test("a crash of the engine gives a plain message, and the script stays", async ({ page }) => {
  await openScript(page, "2 + 3\n");
  await expect(results(page)).toContainText("5");
  const sabotage = () => {
    JSON.parse = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  };
  // The worker of the screen before may be closing, and then can't be reached.
  await Promise.allSettled(page.workers().map((worker) => worker.evaluate(sabotage)));
  await button(page, "Run").click();
  await expect(alert(page)).toContainText("Your script is still here");
  await expect(editor(page)).toHaveText("2 + 3");
  await replaceScript(page, "6 * 7");
  await page.keyboard.press("Control+Enter");
  await expect(results(page)).toContainText("42");
});

test("the console knows the script's data, has a history, and sends a line to the script", async ({
  page,
}) => {
  await openScript(page, LOAD, SCORES);
  await button(page, "Console").click();
  const log = page.getByRole("log");
  await page.keyboard.type("let more = x + 100\nmean(more)\n");
  await expect(log).toContainText("mean = 201.48");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await expect(page.getByRole("textbox", { name: "Console" })).toHaveText("let more = x + 100");
  await button(log, "Add to script").first().click();
  await expect(editor(page)).toContainText("let more = x + 100");
});

test("the script, the report, the data and saved files are downloaded", async ({ page }) => {
  const script = `${LOAD}r(math, english)\nsave [id, math] to "out.csv"\nsave [id, math] to "out.xlsx"\nsave plot(math) to "out.png"\n`;
  await openScript(page, script, SCORES);
  expect((await downloaded(page, button(page, "Download out.csv"))).text).toMatch(/id,math\r?\n1,75\r?\n/);
  expect((await downloaded(page, button(page, "Download out.xlsx"))).text).toMatch(/^PK/);
  expect((await downloaded(page, button(page, "Download out.png"))).text).toMatch(/^.PNG/);
  const take = async (name: string) => {
    await button(page, "Download").click();
    return downloaded(page, button(page.getByRole("dialog"), name));
  };
  expect(await take("Script")).toMatchObject({ name: "test.stat", text: script });
  expect((await take("scores.csv")).bytes).toEqual(SCORES.buffer);
  expect((await take("Report")).text).toMatch(/^<!doctype html>[^]*95% CI \.47 to \.71/i);
});
