// Fetches the engine, and says which of its two builds a job needs.

import startBrotli, { decompress } from "brotli-dec-wasm/web";
import addresses from "virtual:engines";
import type { Build } from "./protocol";

/** How a zip (.xlsx, .ods), an old workbook (.xls) and an SPSS file begin, in hexadecimal. */
const BINARY_STARTS = ["504b03", "d0cf11", "24464c"];
/** A script that saves such a file, or a request for Word. Quotes in a script are escaped. */
const NEEDS_FULL = /\.(xlsx|png|pdf)\b|"kind":"word"/i;

const modules = new Map<Build, Promise<WebAssembly.Module>>();

/**
 * The files are unpacked here, so that no server has to be set up to compress or to label them. Brotli makes them a
 * quarter smaller than gzip does, but not every browser can unpack it for a script.
 */
async function compile(build: Build): Promise<WebAssembly.Module> {
  const download = async () => {
    const [response] = await Promise.all([fetch(addresses[build]), startBrotli()]);
    return response.ok ? response.arrayBuffer() : undefined;
  };
  const packed = await download().catch(() => undefined);
  if (!packed) {
    modules.delete(build);
    throw new Error("Part of Truescore could not be downloaded. Check your connection, and try again.");
  }
  return WebAssembly.compile(decompress(new Uint8Array(packed)) as Uint8Array<ArrayBuffer>);
}

export function moduleOf(build: Build): Promise<WebAssembly.Module> {
  const module = modules.get(build) ?? compile(build);
  modules.set(build, module);
  return module;
}

export async function buildFor(request: string, files: Blob[]): Promise<Build> {
  const startOf = async (file: Blob) => {
    const bytes = new Uint8Array(await file.slice(0, 3).arrayBuffer());
    return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  };
  const starts = await Promise.all(files.map(startOf));
  return NEEDS_FULL.test(request) || starts.some((start) => BINARY_STARTS.includes(start)) ? "full" : "core";
}
