// The reference scripts hold R's values and what the command prints. The browser's engine must agree with both.

import { readFileSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FromWorker, Kind, Reply, Request, ToWorker } from "../page/engine/protocol";
import { builtFiles, expect, inProject, test } from "./support";

const FOLDERS = [
  "tests/acceptance",
  "tests/language",
  "tests/library",
  "tests/errors",
  "tests/files",
  "examples",
];

declare global {
  function send(message: ToWorker): Promise<unknown>;
  function startEngine(): Promise<unknown>;
}

/** Runs in the page, and speaks to the worker as the page does. */
async function connect({ workerFile, engine }: { workerFile: string; engine: string }): Promise<void> {
  const module = await WebAssembly.compile(Uint8Array.from(atob(engine), (it) => it.charCodeAt(0)));
  const worker = new Worker(workerFile, { type: "module" });
  globalThis.send = (message) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.kind === "reply") resolve(data.value);
        else if (data.kind !== "progress") reject(new Error(JSON.stringify(data)));
      };
      worker.postMessage(message);
    });
  globalThis.startEngine = () => send({ kind: "start", build: "full", module });
}

for (const folder of FOLDERS) {
  test(`the scripts in ${folder} print what the command prints`, async ({ page }) => {
    test.slow();
    await page.goto("./#/marking");
    await page.evaluate(connect, {
      workerFile: builtFiles().find((it) => it.startsWith("assets/worker-")) ?? "",
      engine: readFileSync(inProject("src/web/generated/full/engine_bg.wasm"), "base64"),
    });
    const ask = async <K extends Kind>(kind: K, fields: Request<K>) =>
      (await page.evaluate(
        (request) => send({ kind: "ask", request }),
        JSON.stringify({ kind, ...fields }),
      )) as Reply<K>;
    const store = (name: string, path: string) =>
      page.evaluate(
        ({ name, text }) =>
          send({
            kind: "store",
            name,
            content: new Blob([Uint8Array.from(atob(text), (it) => it.charCodeAt(0))]),
          }),
        { name, text: readFileSync(path, "base64") },
      );

    const storeFilesOf = async (script: string, from: string, root: string, stored: Set<string>) => {
      for (const load of await ask("loads", { script })) {
        const file = join(root, from, load.written);
        if (stored.has(file) || !statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
        stored.add(file);
        await store(from === "." ? load.name : join(from, load.written), file);
        if (script.includes(`include ${load.written}`)) {
          await storeFilesOf(readFileSync(file, "utf8"), dirname(join(from, load.written)), root, stored);
        }
      }
    };

    const names = readdirSync(inProject(folder), { recursive: true, encoding: "utf8" });
    // These may stop with an error, and have no snapshots.
    const scripts = names.filter(
      (name) => name.endsWith(".stat") && !/^(refused|messy)|submissions/.test(name),
    );
    let passed = 0;
    for (const name of scripts) {
      const path = inProject(folder, name);
      const script = readFileSync(path, "utf8");
      await page.evaluate(() => startEngine());
      await storeFilesOf(script, ".", dirname(path), new Set());
      const tested = await ask("test", { name, script });
      expect.soft(tested.failed, name).toBe(0);
      if (tested.failed) expect.soft(tested.updated, name).toBe(script);
      passed += tested.passed;
    }
    expect(passed).toBeGreaterThan(scripts.length);
  });
}
