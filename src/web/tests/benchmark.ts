// Times the page. docs/speed.md says how to run it.

import { execFileSync } from "node:child_process";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { type Browser, type Page, expect, test } from "@playwright/test";
import { SCORES, button, editor, goTo, inProject, openScript, replaceScript, results } from "./support";

declare const times: number[];

const RUNS = 7;
const PUPILS = process.env.PUPILS ?? "";
const CORRELATE = "load pupils.csv\nr(math, english)\n";

function print(what: string, times: number[]): void {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  console.log(`${what}: median ${sorted[sorted.length >> 1]} ms, from ${sorted[0]} to ${sorted.at(-1)}`);
}

/** From the start of navigation until `text` is on the page, with an empty cache each time. */
async function firstVisits(browser: Browser, address: string, text: string): Promise<number[]> {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const page = await browser.newPage();
    await page.addInitScript((text) => {
      const shown = new Promise((resolve) => {
        const look = () => document.body?.textContent.includes(text) && resolve(performance.now());
        new MutationObserver(look).observe(document, { childList: true, subtree: true });
      });
      Object.assign(window, { shown });
    }, text);
    await page.goto(address);
    times.push(await page.evaluate<number>("shown"));
    await page.close();
  }
  return times;
}

/** Gives the time from each `event` to the next change that makes `selector` match more or fewer elements. */
function watch(page: Page, event: string, selector: string): Promise<void> {
  return page.evaluate(
    ({ event, selector }) => {
      const times: number[] = [];
      const count = () => document.querySelectorAll(selector).length;
      let [started, before] = [0, count()];
      document.addEventListener(event, ({ timeStamp }) => (started = timeStamp), true);
      new MutationObserver(() => {
        if (count() !== before) times.push(performance.now() - started);
        before = count();
      }).observe(document, { childList: true, subtree: true });
      Object.assign(window, { times });
    },
    { event, selector },
  );
}

test("the first result", async ({ browser }) => {
  const folder = inProject("target/web/webr");
  cpSync(inProject("src/web/node_modules/webr/dist"), folder, { recursive: true });
  writeFileSync(
    `${folder}/first.html`,
    `<body><script type="module">
      const webR = new (await import("./webr.js")).WebR({ baseUrl: new URL("./", location).href });
      await webR.init();
      const code = 'with(read.csv(text = ${JSON.stringify(SCORES.buffer.toString()).replaceAll("\\", "\\\\")}), cor.test(math, english))';
      document.body.append((await webR.evalRString(\`paste(capture.output(\${code}), collapse = " ")\`)));
    </script>`,
  );
  print("webR", await firstVisits(browser, "webr/first.html", "product-moment"));
  rmSync(folder, { recursive: true });
  print("Truescore", await firstVisits(browser, "./", "r = .60"));
});

test("errors after a keystroke", async ({ page }) => {
  const line = (n: number) =>
    [
      `let gain${n} = post - pre + ${n}`,
      `r(math, gain${n - 1}) where x > ${70 + (n % 30)}`,
      `mean(gain${n - 2}) by school`,
      `t_test(english + ${n}, group=sex)`,
      `alpha([math, english, science]) where id != ${(n % 100) + 1}`,
      `classify(test > ${40 + (n % 25)}, actual)`,
    ][n % 6];
  const script = Array.from({ length: 298 }, (_, n) => line(n)).join("\n");
  await openScript(page, `load scores.csv\n${script}\nlet last = math`, SCORES);
  await expect(results(page)).toContainText("let last");
  await editor(page).press("Control+End");
  await watch(page, "keydown", ".problems .problem");
  for (let press = 0; press < 40; press++) {
    await page.keyboard.press(press % 2 ? "Backspace" : "q", { delay: 150 });
  }
  print("Errors in 300 lines", await page.evaluate(() => times));
});

test("a million rows", async ({ browser }) => {
  const [command, added, ran, frames] = [[], [], [], []] as [number[], number[], number[], number[]];
  for (let run = 0; run < RUNS; run++) {
    const started = performance.now();
    const env = { ...process.env, RAYON_NUM_THREADS: "1" };
    execFileSync("truescore", ["-e", CORRELATE.replace("pupils.csv", JSON.stringify(PUPILS))], { env });
    command.push(performance.now() - started);

    const page = await browser.newPage();
    await openScript(page, CORRELATE);
    await expect(results(page)).toContainText("can't run yet");
    await watch(page, "change", ".results .result");
    await page.locator(".toolbar input[type=file]").setInputFiles(PUPILS);
    await page.waitForFunction(() => times.length);
    added.push(...(await page.evaluate(() => times)));
    await replaceScript(page, `${CORRELATE}r(math, science)`);
    await watch(page, "click", ".results .result");
    await button(page, "Run").first().click();
    await page.waitForFunction(() => times.length);
    ran.push(...(await page.evaluate(() => times)));

    await goTo(page, "Data");
    await page.getByRole("cell").first().waitFor();
    const scrolled = page.locator(".grid").evaluate(async (grid) => {
      const times = [];
      for (let frame = 0, last = performance.now(); frame < 100; frame++, last = performance.now()) {
        grid.scrollTop += 70_000;
        await new Promise(requestAnimationFrame);
        times.push(performance.now() - last);
      }
      return times;
    });
    frames.push(...(await scrolled));
    await page.close();
  }
  print("The command, on one thread", command);
  print("From adding the file to r", added);
  print("Running the script again", ran);
  print("A frame while scrolling", frames);
});
