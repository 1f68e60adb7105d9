// Turns the files that a user brings into a project. A script always gets a project of its own, so none is overwritten.

import { choose } from "../dialogs";
import { sharedEngine } from "../engine/client";
import { Project, checkSize } from "./project";

const LARGEST_SCRIPT_MB = 1;

export interface Brought {
  name: string;
  content: Blob;
  address?: string;
}

export const brought = (files: File[]): Brought[] =>
  files.map((file) => ({ name: file.name, content: file }));

/** Notepad and some browsers add `.txt` to the name. */
export const isScript = (name: string) => /\.stat(\.txt)?$/i.test(name);

export const isPicture = (name: string) => /\.(png|jpe?g|gif|svg|webp)$/i.test(name);

export const isData = (name: string) => !isScript(name) && !isPicture(name);

export const lastPart = (path: string) => path.replace(/.*[/\\]/, "");

const endingOf = (name: string) => (/\.[^.]*$/.exec(name)?.[0] ?? "").toLowerCase();

const withoutEnding = (name: string) => name.replace(/(\.stat)?\.[^.]*$/i, "");

export async function scriptIn({ name, content }: Brought): Promise<string> {
  if (content.size > LARGEST_SCRIPT_MB * 1e6) {
    throw new Error(
      `\`${name}\` is larger than ${LARGEST_SCRIPT_MB} MB, which is the most that a script here may be.`,
    );
  }
  const bytes = await content.arrayBuffer();
  try {
    // The editor counts a line break as one character.
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error(`\`${name}\` isn't UTF-8 text. Save it again with the encoding UTF-8.`);
  }
}

const placesIn = async (script: string) => (await sharedEngine.ask("loads", { script })).map((it) => it.name);

/** Whether the script leaves one of these data files unread. */
export async function hasUnloaded({ state }: Project, names: string[]): Promise<boolean> {
  const places = await placesIn(state.script);
  return state.files.some(({ name }) => names.includes(name) && isData(name) && !places.includes(name));
}

/** The copy that the user goes on with, `fresh` if they want a new one, or nothing if they change their mind. */
export async function earlierCopy(link: string): Promise<Project | "fresh" | undefined> {
  const earlier = Project.all().find((project) => project.state.link === link);
  if (!earlier) return "fresh";
  const text = `Your copy is called “${earlier.state.name}”. A fresh copy leaves it as it is.`;
  const answers = ["Go on with my copy", "Start a fresh copy"];
  const answer = await choose("You have opened this before", text, answers);
  return answer === answers[1] ? "fresh" : answer ? earlier : undefined;
}

/** Gives the project that now holds the files, which is `current` unless a script is among them. */
export async function openFiles(
  files: Brought[],
  current?: Project,
  link?: string,
): Promise<Project | undefined> {
  const texts = await Promise.all(files.filter((it) => isScript(it.name)).map(scriptIn));
  const wanted = await Promise.all([...texts, current?.state.script ?? ""].map(placesIn));
  // A script that another includes is one of that one's files.
  const isOwn = ({ name }: Brought) =>
    isScript(name) && !wanted.flat().some((it) => lastPart(it) === lastPart(name));
  const [scripts, others] = [files.filter(isOwn), files.filter((it) => !isOwn(it))];
  for (const { name, content } of others) {
    checkSize(name, content);
    if (/\.zip$/i.test(name)) {
      throw new Error(
        `Unpack \`${name}\`, and open the files in it. To mark a class's work, take the zip to Marking.`,
      );
    }
  }
  const opened = [];
  for (const file of scripts) {
    const [origin, script] = [link ?? `${file.name}, ${file.content.size} bytes`, await scriptIn(file)];
    const earlier = link ? "fresh" : await earlierCopy(origin);
    if (earlier)
      opened.push(earlier === "fresh" ? Project.create(withoutEnding(file.name), script, origin) : earlier);
  }
  if (!scripts.length && others[0]) {
    const data = others.find((it) => isData(it.name));
    if (!current && !data)
      throw new Error(
        `\`${others[0].name}\` is neither data nor a script. Choose a CSV, Excel or SPSS file, or a \`.stat\` file.`,
      );
    opened.push(current ?? Project.create(withoutEnding(data?.name ?? ""), "", link));
  }
  for (const project of opened) await addData(project, others);
  return opened[0];
}

async function addData(project: Project, files: Brought[]): Promise<void> {
  const places = [...new Set(await placesIn(project.state.script))];
  const unmet = places.filter(
    (place) => ![...project.state.files, ...files].some((it) => lastPart(it.name) === lastPart(place)),
  );
  for (const { name, content, address } of files) {
    // A chosen file comes without its folder, so it goes where the script looks for a file of its name.
    const own = places.filter((place) => lastPart(place) === name);
    const place =
      own.length === 1 ? own.join("") : files.length === 1 ? await standingInFor(name, unmet) : name;
    const free = await withoutLoss(project, place, content);
    if (free) await project.addFile(free, content, { address });
  }
  const first = files.find((file) => isData(file.name));
  if (first && !places.some(isData)) {
    const line = await sharedEngine.ask("loadLine", { file: first.name });
    project.update({ script: withLine(project.state.script, line) });
  }
}

/** A second download gets another name, though it is the file that the script waits for. */
async function standingInFor(name: string, unmet: string[]): Promise<string> {
  const [wanted, ...more] = unmet.filter((place) => endingOf(place) === endingOf(name));
  if (!wanted || more.length) return name;
  const text = `The script needs \`${wanted}\`, and you have added \`${name}\`.`;
  const answers = ["Use it as that file", "Keep its own name"];
  return (await choose("Is this the file?", text, answers)) === answers[0] ? wanted : name;
}

/** The name under which a file can be added, or nothing if it isn't to be. */
async function withoutLoss(project: Project, name: string, content: Blob): Promise<string | undefined> {
  const names = project.state.files.map((file) => file.name);
  const old = project.state.files.find((file) => file.name === name && !file.isSaved);
  const held = old && (await project.content(old).catch(() => undefined));
  return held ? nameBeside(name, names, held, content) : name;
}

/** Asks what is to become of a file that has the `name` of another. */
export async function nameBeside(
  name: string,
  taken: string[],
  old: Blob,
  content: Blob,
): Promise<string | undefined> {
  if (await isSame(old, content)) return undefined;
  const answers = ["Replace it", "Keep both"];
  const text = `A file called \`${name}\` is already here, and this one is different.`;
  const answer = await choose(`Replace ${name}?`, text, answers);
  return answer === answers[0] ? name : answer && freeName(name, taken);
}

export async function isSame(a: Blob, b: Blob): Promise<boolean> {
  return a.size === b.size && indexedDB.cmp(await a.arrayBuffer(), await b.arrayBuffer()) === 0;
}

/** It has no number in it, which marking could take for a student's id. */
export function freeName(name: string, taken: string[]): string {
  let free = name;
  while (taken.includes(free))
    free = `${free.slice(0, free.length - endingOf(free).length)} other${endingOf(name)}`;
  return free;
}

/** The script with one more line at its end, and room to type the next. */
export function withLine(script: string, line: string): string {
  return `${script}${script === "" || script.endsWith("\n") ? "" : "\n"}${line}\n`;
}
