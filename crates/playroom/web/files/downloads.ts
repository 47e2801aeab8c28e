// What the playroom writes, in the forms that the command reads.

import { zipSync } from "fflate";

import type { Files } from "../calls.ts";
import { button, download, notify } from "../dom.ts";
import { Drafts, encode, withEdits } from "../editor/drafts.ts";
import type { Session } from "../session.ts";

function downloadZip(name: string, files: Files): void {
  download(`${name}.zip`, new Uint8Array(zipSync(Object.fromEntries(files))));
}

/** The pack's folder with its scenarios, or the one bare file. Edits that do not run yet are in it. */
export async function downloadPack(session: Session): Promise<void> {
  const drafts = new Drafts(session);
  await drafts.follow();
  const { behavior = "", dog, logs = [] } = session.workspace.setup;
  if (!drafts.pack) return download(behavior, new Uint8Array(drafts.files.get(behavior) ?? []));
  downloadZip(drafts.pack.replaceAll("/", "-"), new Map([...drafts.files].filter(([path]) => path !== dog && !logs.includes(path))));
}

/** The session so far, and how to run it. */
export async function downloadSession(session: Session, extension: "log" | "scenario"): Promise<void> {
  const { files, setup } = session.workspace;
  let name = `session.${extension}`;
  for (let number = 2; files.has(name); number++) name = `session-${number}.${extension}`;
  const { file, messages } = await session.cancellable(() => session.command(`save ${name}`));
  if (!file) throw new Error(messages);
  download(name, file.text);

  const command = extension === "log" ? (await session.keepsake()).replay.replace("session.log", name) : `kennel test ${name}`;
  const needed = [setup.behavior, setup.dog, setup.pack].filter(Boolean);
  const all = new Map([...files].filter(([path]) => withEdits(files).has(path) && !setup.logs?.includes(path)));
  const withFiles = button("Download it with those", () => downloadZip("session", all.set(name, encode(file.text))));
  const text = [`To run it: ${command}`, needed.length ? `It needs ${needed.join(" and ")} beside it.` : "", messages];
  notify("download", text.filter(Boolean).join("\n"), ...(needed.length ? [withFiles] : []));
}
