// Saved work, links, and use with no network.

import {
  SCORES,
  alert,
  button,
  choose,
  editor,
  expect,
  fileAt,
  goTo,
  openScript,
  results,
  test,
  typeAtEnd,
} from "./support";

test("a script and its data survive a reload at once after a keystroke", async ({ page }) => {
  await openScript(page, "load scores.csv\n", SCORES);
  await typeAtEnd(page, "mean(x)");
  await page.reload();
  await expect(results(page)).toContainText("mean = 101.48");
});

test("two tabs follow each other, and neither loses a line", async ({ page, context }) => {
  await openScript(page, "1 + 1\n");
  const other = await context.newPage();
  await other.goto(page.url());
  await typeAtEnd(other, "2 + 2\n");
  await expect(editor(page)).toContainText("2 + 2");
  await typeAtEnd(page, "3 + 3\n");
  await expect(editor(other)).toHaveText("1 + 12 + 23 + 3");
});

test("work in version 1 of the format opens, and work in a later one is left alone", async ({ page }) => {
  const first =
    '{"version":1,"name":"Week 1","script":"6 * 7\\n","files":[],"history":["1 + 1"],"changed":1}';
  const later = '{"version":2,"cells":[]}';
  await page.goto("./#/marking");
  await page.evaluate((work) => Object.assign(localStorage, work), {
    "truescore.project.1": first,
    "truescore.project.2": later,
  });
  await page.goto("./#/home");
  await expect(page.getByText("can't open 1 saved script")).toBeVisible();
  await page.getByRole("link", { name: "Week 1" }).click();
  await expect(results(page)).toContainText("42");
  expect(await page.evaluate(() => localStorage.getItem("truescore.project.2"))).toBe(later);
});

test("a browser that can't keep work says so", async ({ page }) => {
  await openScript(page, "1 + 1\n");
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await typeAtEnd(page, "6 * 7");
  await expect(alert(page)).toContainText("Download it before you close the tab");
  await expect(results(page)).toContainText("42");
});

test("a link carries a script, and opening it overwrites nothing", async ({ page }) => {
  await openScript(page, "# é 😀\n6 * 7\n");
  await button(page, "Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.keyboard.press("Escape");
  await page.goto(link);
  await expect(page.getByRole("textbox", { name: "Name of the script" })).toHaveValue("test (2)");
  await expect(editor(page)).toContainText("# é 😀");
  await typeAtEnd(page, "# mine");
  await page.goto(link);
  await button(page, "Go on with my copy").click();
  await expect(editor(page)).toContainText("# mine");
  await page.goto(link.slice(0, -8));
  await expect(alert(page)).toContainText("This link is damaged");
  await expect(page.locator(".kept li")).toHaveCount(2);
});

test("a teacher's link opens a hosted script with the data that it loads", async ({ page }) => {
  await page.goto("./#open=examples/questionnaire.stat");
  await expect(results(page)).toContainText("Loaded survey.csv: 400 rows");
  await page.goto("./#open=examples/absent.stat");
  await expect(alert(page)).toContainText("could not be fetched");
});

test("a hosted script brings the files of the scripts that it includes", async ({ page }) => {
  const hosted = {
    "tour.stat": 'include "../examples/./odell.stat"\nn(pupils) + 1000',
    "odell.stat": "load scores.csv as pupils",
  };
  for (const [name, body] of Object.entries(hosted)) {
    await page.route(`**/examples/${name}`, (route) => route.fulfill({ body }));
  }
  await page.goto("./#open=examples/tour.stat");
  await expect(results(page)).toContainText("1120");
});

test("a link can't make the page ask another site", async ({ page, baseURL }) => {
  // The tests' own server, under another name, is another origin.
  const elsewhere = `${baseURL?.replace("localhost", "127.0.0.1")}examples/scores.csv`;
  await page.goto(`./#open=${elsewhere}`);
  await expect(alert(page)).toContainText("on another site");
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  expect(policy).toMatch(/^default-src 'self';/);
  expect(policy).not.toMatch(/https?:|\*|connect-src/);
});

test.describe("after one visit", () => {
  test.use({ serviceWorkers: "allow" });

  test("everything works with the network off", async ({ page, context }) => {
    await page.goto("./");
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await context.setOffline(true);
    await page.reload();
    await expect(page.getByRole("region", { name: "An example" })).toContainText("r = .60");
    await choose(page, fileAt("tests/files/workbook.xlsx"));
    await expect(page.getByRole("cell", { name: "Müller" })).toBeVisible();
    await goTo(page, "Course");
    await expect(page.getByRole("link", { name: "First steps" })).toBeVisible();
  });
});
