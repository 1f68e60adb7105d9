// Links that open work: `#script=…` carries a script, and each `open=…` names a file that is hosted beside the page.

import { sharedEngine } from "../engine/client";
import { type Brought, earlierCopy, isScript, lastPart, openFiles, scriptIn } from "./opening";
import type { Project } from "./project";

const LARGEST_SCRIPT_BYTES = 1e6;
const MOST_FILES = 200;
const DAMAGED = "This link is damaged, perhaps because only a part of it was copied. Ask for it again.";

const toBase64 = (bytes: ArrayBuffer) =>
  btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

function packed(script: string): Promise<string> {
  const stream = new Blob([script]).stream().pipeThrough(new CompressionStream("deflate"));
  return new Response(stream).arrayBuffer().then(toBase64);
}

async function unpacked(text: string): Promise<Blob> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, stream) =>
      (size += chunk.length) > LARGEST_SCRIPT_BYTES ? stream.error() : stream.enqueue(chunk),
  });
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (it) =>
      it.charCodeAt(0),
    );
    const stream = new Blob([bytes])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(limit);
    return await new Response(stream).blob();
  } catch {
    throw new Error(DAMAGED);
  }
}

/** It carries no data, apart from the addresses of files that are hosted beside the page. */
export async function linkTo({ state }: Project, script: string): Promise<string> {
  const parts = new URLSearchParams({ name: state.name, script: await packed(script) });
  for (const { address } of state.files) if (address) parts.append("open", address);
  return new URL(`#${parts.toString()}`, location.href).href;
}

async function fetched(path: string, base: string): Promise<Brought> {
  const url = new URL(path, base);
  if (url.origin !== location.origin) {
    throw new Error(
      `This link names \`${path}\`, which is on another site. Truescore opens files only from its own.`,
    );
  }
  const response = await fetch(url).catch(() => undefined);
  // Some servers answer with a page of their own for a file that they don't have.
  if (!response?.ok || response.headers.get("Content-Type")?.startsWith("text/html")) {
    throw new Error(
      `This link names \`${path}\`, which could not be fetched. Check the link and your connection.`,
    );
  }
  return {
    name: decodeURIComponent(lastPart(url.pathname)),
    content: await response.blob(),
    address: url.pathname,
  };
}

const asAddress = (path: string) => path.split(/[/\\]/).map(encodeURIComponent).join("/");

/**
 * A hosted script comes with the files that it loads or includes, and those come with theirs. Any that can't be had is
 * left for the checker to name.
 */
async function dataOf(script: Brought, seen = new Set([script.name])): Promise<Brought[]> {
  const loads = await sharedEngine.ask("loads", { script: await scriptIn(script) });
  const base = new URL(script.address ?? "", location.href).href;
  const fetching = loads.map(async ({ written }) => {
    const path = asAddress(written);
    // A project's files lie as they would on a site that had the first script at its root.
    const { pathname } = new URL(path, new URL(asAddress(script.name), location.origin));
    const name = decodeURIComponent(pathname.slice(1));
    if (seen.has(name) || seen.size > MOST_FILES) return [];
    seen.add(name);
    const file = { ...(await fetched(path, base)), name };
    return [file, ...(isScript(name) ? await dataOf(file, seen) : [])];
  });
  return (await Promise.allSettled(fetching)).flatMap((it) => (it.status === "fulfilled" ? it.value : []));
}

export function isLink(fragment: string): boolean {
  const parts = new URLSearchParams(fragment);
  return parts.has("script") || parts.has("open");
}

/** Gives nothing if the user changes their mind. */
export async function openLink(fragment: string): Promise<Project | undefined> {
  const earlier = await earlierCopy(fragment);
  if (earlier !== "fresh") return earlier;
  const parts = new URLSearchParams(fragment);
  const hosted = await Promise.all(parts.getAll("open").map((path) => fetched(path, location.href)));
  const loaded = (
    await Promise.all(hosted.filter((file) => isScript(file.name)).map((file) => dataOf(file)))
  ).flat();
  const files = [...new Map([...hosted, ...loaded].map((file) => [file.address, file])).values()];
  const script = parts.get("script");
  if (script !== null)
    files.push({ name: `${parts.get("name") ?? "Shared"}.stat`, content: await unpacked(script) });
  return openFiles(files, undefined, fragment);
}
