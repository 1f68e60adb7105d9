// Bringing data in, looking at them, and analysing them from the menu.

import type { Page } from "@playwright/test";
import {
  SCORES,
  alert,
  button,
  choose,
  editor,
  expect,
  file,
  fileAt,
  goTo,
  openScript,
  results,
  test,
  typeAtEnd,
} from "./support";

const header = (page: Page, name: string) => page.getByRole("columnheader").filter({ hasText: name });

async function openData(page: Page, data: Parameters<typeof choose>[1]): Promise<void> {
  await page.goto("./");
  await choose(page, data);
}

async function pick(page: Page, words: string): Promise<void> {
  await button(page, "Analyse").click();
  await page.getByRole("searchbox").fill(words);
  await page.keyboard.press("Enter");
}

for (const name of ["decimal-commas.csv", "windows-1252.csv", "workbook.xlsx", "spss.sav"]) {
  test(`${name} opens in the grid, and the script loads it`, async ({ page }) => {
    await openData(page, fileAt(`tests/files/${name}`));
    await expect(page.getByRole("cell", { name: "Müller" })).toBeVisible();
    await expect(header(page, "english")).toContainText("numbers, 1 missing");
    await goTo(page, "Script");
    await typeAtEnd(page, "mean(math)");
    await expect(results(page)).toContainText("mean = 70.9");
  });
}

for (const name of ["old.xls", "open.ods"]) {
  test(`${name} opens in the grid`, async ({ page }) => {
    await openData(page, fileAt(`tests/files/${name}`));
    await expect(page.getByRole("row", { name: "Zoë" })).toContainText("1.1252024-02-29");
  });
}

test("the larger engine is fetched only for a file that needs it", async ({ page, context }) => {
  const fetched: string[] = [];
  context.on("request", (request) => fetched.push(request.url()));
  await openData(page, SCORES);
  await expect(header(page, "english")).toBeVisible();
  expect(fetched.join()).not.toContain("/full-");
  await choose(page, fileAt("tests/files/spss.sav"));
  await expect(page.getByRole("cell", { name: "Müller" })).toBeVisible();
  expect(fetched.join()).toContain("/full-");
});

test("a file is dropped on the page, and the grid says what was left out", async ({ page }) => {
  await page.goto("./");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["name,mark\nAda,10\nBo,14\nCy,11\nDi,17\nAverage,13\n"], "my class.csv"));
    return transfer;
  });
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("region", { name: "4 rows and 2 columns" })).toBeVisible();
  await expect(page.locator(".about")).toContainText("Average");
});

test("each answer to a question of `load` is a button", async ({ page }) => {
  await openData(page, fileAt("tests/files/refused/missing-code.csv"));
  await button(page, "Treat -99 as missing").click();
  await expect(header(page, "english")).toContainText("1 missing");
  await goTo(page, "Script");
  await expect(editor(page)).toContainText("load missing-code.csv, missing=[-99]");
});

test("cells are pasted from a spreadsheet", async ({ page }) => {
  await page.goto("./#/data");
  await button(page, "Paste cells").click();
  await page.getByRole("dialog").getByRole("textbox").fill("before\tafter\n1,5\t4\n2,5\t6\n");
  await button(page, "Add the data").click();
  await expect(page.getByRole("cell", { name: "2.5" })).toBeVisible();
});

test("a million rows scroll to their end", async ({ page }) => {
  const rows = Array.from({ length: 1e6 }, (_, row) => `${row + 1},${row % 7}\n`);
  await openData(page, file("large.csv", `id,day\n${rows.join("")}`));
  const grid = page.getByRole("region", { name: "1,000,000 rows and 2 columns" });
  await grid.evaluate((it) => (it.scrollTop = it.scrollHeight));
  await expect(page.getByRole("cell", { name: "1000000", exact: true })).toBeInViewport({ ratio: 1 });
  expect(await page.getByRole("row").count()).toBeLessThan(50);
});

test("a file that is too large is refused with its size", async ({ page }) => {
  await openScript(page, "6 * 7\n");
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(301e6)], "huge.csv"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await expect(alert(page)).toContainText("huge.csv is 301 MB");
  await expect(editor(page)).toHaveText("6 * 7");
});

test("markup in data, names and scripts stays text", async ({ page }) => {
  const tag = "<img src=x onerror=alert(1)>";
  const data = file("<b>.csv", `${tag},n\n${tag},1\n<b>b</b>,2\n`);
  await openScript(
    page,
    `## ${tag} [a](javascript:alert(1))\nload "<b>.csv"\nfreq(\`${tag}\`)\nplot freq(\`${tag}\`)\n`,
    data,
  );
  await expect(results(page).getByRole("table")).toContainText(tag);
  await goTo(page, "Data");
  await expect(page.getByRole("cell", { name: tag })).toBeVisible();
  await button(page, "Analyse").click();
  await expect(page.locator("img[src], [href^=javascript]")).toHaveCount(0);
});

test("Analyse offers the columns that fit, and writes the line", async ({ page }) => {
  await openScript(page, "load scores.csv\n", SCORES);
  await pick(page, "pearson");
  const [x, y] = [page.getByRole("combobox", { name: /^x/ }), page.getByRole("combobox", { name: /^y/ })];
  await expect(x).toContainText("math");
  await expect(x).not.toContainText("school");
  await x.selectOption("math");
  await y.selectOption("english");
  await page.getByRole("checkbox", { name: "Add its plot" }).check();
  await button(page, "Add to script").click();
  await expect(editor(page)).toContainText("r(math, english)plot r(math, english)");
  await expect(results(page)).toContainText("r = .60");
});

test("Analyse finds a test by what it is for", async ({ page }) => {
  await openScript(page, "load scores.csv\n", SCORES);
  await button(page, "Analyse").click();
  for (const words of ["compare two groups", "difference between groups", "paired"]) {
    await page.getByRole("searchbox").fill(words);
    await expect(page.locator(".list b").filter({ hasText: /^t_test$/ })).toBeInViewport();
  }
});

test("a file that the script doesn't load is shown, with the offer to load it", async ({ page }) => {
  await openScript(page, "load scores.csv\n", SCORES);
  await choose(page, file("mine.csv", "x\n10\n20\n"));
  await button(page, "Load it in the script").click();
  await goTo(page, "Script");
  await expect(editor(page)).toContainText("load mine.csv");
});

test("Analyse writes ticked items as a range", async ({ page }) => {
  await openData(page, fileAt("examples/survey.csv"));
  await pick(page, "cronbach");
  await page.getByRole("checkbox", { name: "q7", exact: true }).click();
  await page.getByRole("checkbox", { name: "q9", exact: true }).click({ modifiers: ["Shift"] });
  await page.getByRole("checkbox", { name: "q12", exact: true }).click();
  await button(page, "Add to script").click();
  await expect(editor(page)).toContainText("alpha([q7..q9, q12])");
  await expect(results(page)).toContainText("alpha = ");
});

test("a scale that Analyse has scored is kept, and the next analysis can use it", async ({ page }) => {
  const answers = "a,b,c\nNever,Often,Never\nOften,Never,Sometimes\nSometimes,Sometimes,Often\n";
  await openScript(page, "load words.csv\n", file("words.csv", answers));
  await pick(page, "total");
  await button(page, "All").click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Change/ })
    .click();
  await page.getByRole("textbox", { name: /under the name/ }).fill("worry");
  await button(page, "Add to script").click();
  await expect(editor(page)).toContainText(
    'let worry = total(scale(a..c, answers=["Never", "Sometimes", "Often"]))',
  );
  await pick(page, "mean");
  await page.getByRole("combobox", { name: /^x/ }).selectOption("worry");
  await button(page, "Add to script").click();
  await expect(results(page)).toContainText("mean = 6");
});

test("Analyse says so when the ticked items have been scored under a name", async ({ page }) => {
  await openScript(
    page,
    "load survey.csv\nlet mood = scale(q1..q3, range=1..5, reverse=q1)\n",
    fileAt("examples/survey.csv"),
  );
  await pick(page, "total");
  for (const name of ["q1", "q2"]) await page.getByRole("checkbox", { name, exact: true }).click();
  await expect(page.locator(".reminder")).toContainText("tick only mood");
});

test("Analyse asks which file is meant, if the one on show isn't the script's", async ({ page }) => {
  await openData(page, file("first.csv", "x\n1\n2\n"));
  await expect(header(page, "x")).toBeVisible();
  await choose(page, file("second.csv", "x\n10\n20\n"));
  await expect(page.getByRole("cell", { name: "20" })).toBeVisible();
  await button(page, "Analyse").click();
  await button(page, "Load second.csv").click();
  await expect(page.getByRole("dialog", { name: "Analyse second.csv" })).toBeVisible();
});

test("a file takes the place of another only when the user says so", async ({ page }) => {
  await openScript(page, "load marks.csv\nsum(x)\n");
  await choose(page, file("marks (1).csv", "x\n100\n23\n"));
  await button(page, "Use it as that file").click();
  await expect(results(page)).toContainText("123");
  await choose(page, file("marks.csv", "x\n400\n56\n"));
  await button(page, "Replace it").click();
  await expect(results(page)).toContainText("456");
});

test("a script that another includes is one of its files, and its errors say where they lie", async ({
  page,
}) => {
  await openScript(page, "include tools.stat\ndouble(21)\n", file("tools.stat", "fn double(x) = 2 * x\n"));
  await expect(results(page)).toContainText("42");
  await choose(page, file("tools.stat", "\nfn double(x) = 2 * y\n"));
  await button(page, "Replace it").click();
  await expect(page.locator(".problems")).toContainText("In tools.stat, line 2");
});
