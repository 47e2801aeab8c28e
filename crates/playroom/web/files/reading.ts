// From what the user picks or drops to files in memory.

import type { Files } from "../calls.ts";
import { type Entry, unzip } from "./archive.ts";

const MOST_MIB = 256;
const MOST_FILES = 5000;

const isHidden = (path: string): boolean => /(^|\/)(\.[^/]|__MACOSX\/|node_modules\/)/.test(path);

function checkSize(files: number, bytes: number): void {
  if (files > MOST_FILES) throw new Error(`That is more than the playroom's limit of ${MOST_FILES} files.`);
  if (bytes > MOST_MIB * 2 ** 20) throw new Error(`That is more than the playroom's limit of ${MOST_MIB} MiB. The kennel command has no such limit.`);
}

/** A zip archive is a folder of its name. `paths` are those within dropped folders. */
export async function readFiles(picked: File[], paths = new Map<File, string>()): Promise<Files> {
  const entries: Entry[] = [];
  for (const file of picked) {
    const path = (paths.get(file) ?? (file.webkitRelativePath || file.name)).normalize();
    const folder = /^([^/]+)\.zip$/i.exec(path)?.[1];
    if (!folder) {
      entries.push({ path, size: file.size, read: async () => new Uint8Array(await file.arrayBuffer()) });
      continue;
    }
    const refuse = (error: Error): never => {
      throw new Error(`Cannot unpack ${path}: ${error.message}`, { cause: error });
    };
    for (const entry of await unzip(file).catch(refuse)) entries.push({ ...entry, path: `${folder}/${entry.path}`, read: () => entry.read().catch(refuse) });
  }
  const wanted = entries.filter(({ path }) => !isHidden(path));
  checkSize(wanted.length, wanted.reduce((sum, { size }) => sum + size, 0));
  const files = new Map<string, Uint8Array>();
  for (const { path, read } of wanted) files.set(path, await read());
  return files;
}

/** Call it while the drop is being handled: the browser takes the items away afterwards. */
export async function readDropped(transfer: DataTransfer): Promise<Files> {
  const [entries, loose] = [[...transfer.items].map((item) => item.webkitGetAsEntry()), [...transfer.files]];
  if (!entries.some((entry) => entry?.isDirectory)) return readFiles(loose);
  const paths = new Map<File, string>();
  for (const entry of entries) {
    checkSize(entries.length, 0);
    if (!entry || isHidden(entry.name)) continue;
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      paths.set(file, entry.fullPath.slice(1));
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const more = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let batch = await more(); batch.length; batch = await more()) entries.push(...batch);
  }
  return readFiles([...paths.keys()], paths);
}
