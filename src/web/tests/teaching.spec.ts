// The help, the course, homework and marking.

import { readFileSync } from "node:fs";
import {
  button,
  choose,
  downloaded,
  editor,
  expect,
  file,
  fileAt,
  inProject,
  openScript,
  replaceScript,
  results,
  test,
} from "./support";

const SURVEY = fileAt("examples/survey.csv");

test("the help is searched, and its examples run", async ({ page }) => {
  await page.goto("./#/help");
  await page.getByRole("searchbox").fill("spearman_brown");
  await page.keyboard.press("Enter");
  await button(page, "Run").first().click();
  await expect(page.locator(".help .result").first()).toContainText("reliability = ");
  await page.getByRole("searchbox").fill("cronbach");
  await page.keyboard.press("Enter");
  await expect(page.locator(".help .document")).toContainText("Cronbach's alpha");
  await page.getByRole("link", { name: "alpha", exact: true }).first().click();
  await button(page, "Open as a script").first().click();
  await expect(results(page)).toContainText("alpha = ");
});

test("a lesson gives hints and verdicts, and its progress survives a reload", async ({ page }) => {
  await page.goto("./#/course");
  await page.getByRole("link", { name: "Start the first lesson" }).click();
  const answer = async (text: string) => {
    await page.getByRole("textbox", { name: "Your answer" }).fill(text);
    await page.keyboard.press("Enter");
  };
  await answer("12 / 15");
  await expect(page.getByText("That is the proportion")).toBeVisible();
  await button(page, "Hint").click();
  await expect(page.getByText("Divide the part by the whole")).toBeVisible();
  await answer("12 / 15 * 100");
  await expect(page.getByText("Right.")).toBeVisible();
  await page.getByRole("link", { name: "All lessons" }).click();
  await expect(page.getByText("1 of 6 solved")).toBeVisible();
  await page.reload();
  await expect(page.getByText("1 of 6 solved")).toBeVisible();
  expect((await downloaded(page, button(page, "Download my record"))).text).toContain("First steps");
});

test("what is typed while the page still works on the last input stays", async ({ page }) => {
  // Both happen in one turn of the page, so that no reply can come between them.
  const submitThenType = (input: HTMLInputElement, [first, next]: readonly [string, string]) => {
    input.value = first;
    input.form?.requestSubmit();
    input.value = next;
  };
  await page.goto("./#/course/1");
  const answer = page.getByRole("textbox", { name: "Your answer" });
  await answer.evaluate(submitThenType, ["12 / 15", "80"] as const);
  await expect(page.getByText("That is the proportion")).toBeVisible();
  await expect(answer).toHaveValue("80");
  await page.goto("./#/help");
  await page.getByRole("searchbox").evaluate(submitThenType, ["alpha", "omega"] as const);
  await expect(button(page, "Run").first()).toBeVisible();
  await expect(page.getByRole("searchbox")).toHaveValue("omega");
});

test("every lesson can be taken to its end", async ({ page }) => {
  test.slow();
  await page.goto("./#/course/1");
  const onward = page.getByRole("link", { name: /^Next lesson|^Back to the list/ });
  let tasks = 0;
  for (let lesson = 1; lesson <= 35; lesson++) {
    await expect(page.getByText(`Lesson ${lesson} of 35`)).toBeVisible();
    while (!(await onward.count())) {
      await page.locator(".step:last-child").getByText("Show the solution").dispatchEvent("click");
      await page.keyboard.press("Enter");
      tasks++;
    }
    await onward.click();
  }
  expect(tasks).toBe(211);
});

test("progress that the first release of the command stored is read", async ({ page }) => {
  await page.goto("./#/marking");
  const stored = readFileSync(inProject("tests/data/progress-1.json"), "utf8");
  await page.evaluate((text) => localStorage.setItem("truescore.progress", text), stored);
  await page.goto("./#/course");
  await expect(page.getByRole("link", { name: "Go on with lesson 2" })).toBeVisible();
});

test("a handout is filled in, checked for shape and downloaded", async ({ page }) => {
  const filled = fileAt("examples/assignment/submissions/s101.stat").buffer.toString();
  await page.goto("./");
  await choose(page, file("s101.stat", filled.replace("= alpha(anxiety)", "= ???")), SURVEY);
  await expect(page.locator(".homework")).toContainText("1 answer left");
  await replaceScript(page, filled.replace("= alpha(anxiety)", "= [1, 2]"));
  await expect(results(page)).toContainText("consistency is a column of 2 values");
  await replaceScript(page, filled);
  await expect(results(page)).toContainText("whose alpha is 0.8150561");
  await expect(page.locator(".homework")).toContainText("Every question has an answer");
  expect(await downloaded(page, button(page, "Download to hand in"))).toMatchObject({
    name: "s101.stat",
    text: filled,
  });
});

test("an answer takes the place of the whole blank, and the download says what is lacking", async ({
  page,
}) => {
  const header = "# 3 questions, 3 points. Put each answer in place of the question marks.\n## Why???\n";
  await openScript(page, `${header}let a = ???\nlet b = ???\nlet c = ???\n`);
  await editor(page).locator(".cm-lintRange-hint").nth(1).click();
  await page.keyboard.type("2");
  await button(page, "Next question").click();
  await page.keyboard.type("3");
  await expect(page.locator(".homework")).toContainText("1 answer left");
  const { text } = await downloaded(page, button(page, "Download to hand in"));
  expect(text).toBe(`${header}let a = ???\nlet b = 2\nlet c = 3\n`);
  await expect(page.getByText("downloaded, with 1 answer still to give")).toBeVisible();
  await button(page, "Next question").click();
  await page.keyboard.type("1");
  await expect(editor(page)).toContainText("Why???let a = 1let b");
  await expect(button(page, "Next question")).toBeHidden();
});

test("a class is marked from the course site's zip", async ({ page }) => {
  await page.goto("./#/marking");
  await button(page, "Mark").click();
  await expect(page.getByRole("alert")).toContainText("Add the exercise");
  const folder = "tests/data/handouts-1";
  await choose(
    page,
    fileAt(`${folder}/homework.stat`),
    fileAt(`${folder}/roster.csv`),
    SURVEY,
    fileAt(`${folder}/filled.zip`),
  );
  await button(page, "Mark").click();
  // The points were worked out from the numbers in each copy.
  await expect(page.locator(".points")).toHaveText(["4.5 of 7", "7 of 7", "6 of 7", "7 of 7"]);
  expect((await downloaded(page, button(page, "Download the gradebook"))).text).toMatch(/s103,.*4\.5/);
  expect((await downloaded(page, button(page, "Download all feedback"))).text).toMatch(/^PK[^]*s103/);
});

test("two submissions with one name are both marked", async ({ page }) => {
  await page.goto("./#/marking");
  const renamed = (id: string) => ({
    ...fileAt(`examples/assignment/submissions/${id}.stat`),
    name: "homework.stat",
  });
  await choose(page, renamed("s101"), fileAt("examples/assignment/homework.stat"), renamed("s102"), SURVEY);
  await button(page, "Mark").click();
  await expect(page.locator(".points")).toHaveText(["7 of 7", "4.5 of 7"]);
});

test("the link to an exercise opens the students' copy, without the answers", async ({ page }) => {
  await page.goto("./");
  await choose(page, fileAt("examples/assignment/homework.stat"), SURVEY);
  await button(page, "Share").click();
  await page.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await expect(page.locator(".homework")).toContainText("answers left");
  await expect(editor(page)).not.toContainText("mistake");
});

test("a handout that is dropped again leads back to the student's copy", async ({ page }) => {
  const blank = file("week1.stat", "let answer = ???\n");
  await page.goto("./");
  await choose(page, blank);
  await replaceScript(page, "let answer = 42\n");
  await page.getByRole("link", { name: "Truescore: home" }).click();
  await expect(button(page, "Choose files")).toBeVisible();
  await choose(page, blank);
  await button(page, "Go on with my copy").click();
  await expect(editor(page)).toHaveText("let answer = 42");
});
