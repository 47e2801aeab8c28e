// From what the user picks or drops to files in memory.

import { unzipSync } from "fflate";

import type { Files } from "../calls.ts";
import { element } from "../dom.ts";

const MOST_MIB = 256;
const MOST_FILES = 5000;

const isHidden = (path: string): boolean => /(^|\/)(\.[^/]|__MACOSX\/)/.test(path);

function checkSize(files: number, bytes: number): void {
  if (files > MOST_FILES) throw new Error(`That is more than the playroom's limit of ${MOST_FILES} files.`);
  if (bytes > MOST_MIB * 2 ** 20) throw new Error(`That is more than the playroom's limit of ${MOST_MIB} MiB. The kennel command has no such limit.`);
}

/** A zip archive stands for what is in it. `paths` are those within dropped folders. */
export async function readFiles(picked: File[], paths = new Map<File, string>()): Promise<Files> {
  const pathOf = (file: File): string => paths.get(file) ?? (file.webkitRelativePath || file.name);
  const wanted = picked.filter((file) => !isHidden(pathOf(file)));
  let [count, size] = [wanted.length, wanted.reduce((sum, file) => sum + file.size, 0)];
  checkSize(count, size);
  const files: Files = new Map();
  for (const file of wanted) {
    const [path, bytes] = [pathOf(file), new Uint8Array(await file.arrayBuffer())];
    if (!/^[^/]*\.zip$/i.test(path)) {
      files.set(path, bytes);
      continue;
    }
    const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
      checkSize(++count, (size += originalSize));
      return !name.endsWith("/") && !isHidden(name);
    };
    try {
      for (const [name, content] of Object.entries(unzipSync(bytes, { filter }))) files.set(name, content);
    } catch (error) {
      throw new Error(`Cannot unpack ${path}: ${(error as Error).message}`, { cause: error });
    }
  }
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

/** The flags that the user has typed for reading logs, as in `--time-unit ms --sort`. */
export function logOptions(): [flag: string, value: string][] {
  const typed = element<HTMLInputElement>("log-options").value.split(/(?:^|\s)--/).map((it) => it.trim());
  return typed.filter(Boolean).map((flag) => {
    const [, name = "", value = ""] = /^([^=\s]*)[=\s]*(.*)$/.exec(flag) ?? [];
    return [name, value.replace(/^(["'])(.*)\1$/, "$2")];
  });
}
