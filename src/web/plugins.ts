// The steps of the build that are particular to this page.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";
import type { Plugin } from "vite";

const EXAMPLES = new URL("../../examples/", import.meta.url);

const digest = (parts: (string | Uint8Array)[]) =>
  parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 12);

/** A module `virtual:NAME` that exports `value`, and the files that go with it. */
function withFiles(name: string, value: unknown, files: [string, string | Uint8Array][]): Plugin {
  const id = `virtual:${name}`;
  return {
    name,
    resolveId: (wanted) => (wanted === id ? id : null),
    load: (wanted) => (wanted === id ? `export default ${JSON.stringify(value)}` : null),
    buildStart() {
      for (const [fileName, source] of files) this.emitFile({ type: "asset", fileName, source });
    },
  };
}

export function engines(): Plugin {
  const packed = (build: string, quality: number): [string, Uint8Array] => {
    const engine = readFileSync(new URL(`generated/${build}/engine_bg.wasm`, import.meta.url));
    const params = { [constants.BROTLI_PARAM_QUALITY]: quality, [constants.BROTLI_PARAM_LGWIN]: 24 };
    const bytes = brotliCompressSync(engine, { params });
    return [`assets/${build}-${digest([bytes])}.bin`, bytes];
  };
  // The best packing is slow, so only the engine that the first result waits for gets it.
  const [core, full] = [packed("core", 11), packed("full", 9)];
  // The engine is the largest download, so it starts before the page's code has arrived.
  const preload = { tag: "link", attrs: { rel: "preload", as: "fetch", crossorigin: true, href: core[0] } };
  return {
    ...withFiles("engines", { core: core[0], full: full[0] }, [core, full]),
    transformIndexHtml: () => [preload],
  };
}

/** Their snapshots, and their lines on running the command, are of no use in the page. */
export function examples(): Plugin {
  const names = readdirSync(EXAMPLES).filter((name) => /\.(stat|csv)$/.test(name));
  const files = names.map((name): [string, string] => [
    `examples/${name}`,
    readFileSync(new URL(name, EXAMPLES), "utf8").replace(/^(#>.*|##.*`truescore .*)\n/gm, ""),
  ]);
  const titled = files.flatMap(([address, text]) => {
    const title = /^## # (.*)/.exec(text)?.[1];
    return title ? { title, address } : [];
  });
  return withFiles(
    "examples",
    titled.sort((a, b) => a.title.localeCompare(b.title)),
    files,
  );
}

/** The page carries Truescore and two fonts, so their licences go with it. */
export function licences(): Plugin {
  const fonts = "../present/plot/fonts";
  const paths = ["../../LICENSE", `${fonts}/LICENSE-DejaVu.txt`, `${fonts}/LICENSE-Droid.txt`];
  const text = paths.map((path) => readFileSync(new URL(path, import.meta.url), "utf8")).join("\n\n");
  return withFiles("licences", null, [["LICENSE.txt", text]]);
}

/** Tells the service worker which files to keep. */
export function offline(): Plugin {
  return {
    name: "offline",
    enforce: "post",
    generateBundle(_, { "offline.js": worker, ...others }) {
      if (worker?.type !== "chunk") throw new Error("The service worker is missing from the build.");
      const version = digest(
        Object.values(others).map((file) => (file.type === "chunk" ? file.code : file.source)),
      );
      const addresses = Object.keys(others).map((name) => (name === "index.html" ? "./" : name));
      worker.code = worker.code.replace("OWN_FILES", JSON.stringify({ version, addresses }));
    },
  };
}
