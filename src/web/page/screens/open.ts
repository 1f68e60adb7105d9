// Opens the files that a user has chosen, and goes to where they will want to look first.

import { brought, hasUnloaded, isScript, openFiles } from "../keeping/opening";
import type { Project } from "../keeping/project";
import { goTo } from "./screen";

export async function openChosen(files: File[], current?: Project): Promise<void> {
  const project = await openFiles(brought(files), current);
  if (project && project !== current)
    goTo(files.some((file) => isScript(file.name)) ? "script" : "data", project.id);
  // Nothing would show that such a file has come, and the Data screen offers to load it.
  else if (
    project &&
    (await hasUnloaded(
      project,
      files.map((file) => file.name),
    ))
  )
    goTo("data", project.id);
  // Without this, a browser that is short of room may clear the site's storage. Plain HTTP has no such request.
  if (project && isSecureContext) void navigator.storage.persist();
}
