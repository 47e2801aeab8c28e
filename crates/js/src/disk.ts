// The files of this machine, where there are any. Asking for Node's modules at run time keeps them
// from a bundler's sight. The engine calls these methods, and takes what they throw as a message.
const fs = globalThis.process?.getBuiltinModule?.("node:fs");
const paths = globalThis.process?.getBuiltinModule?.("node:path");

function attempt<T>(work: (files: typeof fs) => T): T {
  if (!fs) throw "there is no disk here; give the files' text instead";
  try {
    return work(fs);
  } catch (error) {
    throw (error as Error).message;
  }
}

/** The engine knows only this separator. */
export function withSlashes(path: string): string {
  return paths?.sep === "\\" ? path.replaceAll("\\", "/") : path;
}

export const disk = {
  read: (path: string) => attempt((files) => files.readFileSync(path)),
  list: (path: string) => attempt((files) => files.readdirSync(path)),
  kind(path: string): string | undefined {
    try {
      const found = fs.statSync(path);
      return found.isFile() ? "file" : found.isDirectory() ? "folder" : "stream";
    } catch {
      return undefined;
    }
  },
  isAbsolute: (path: string) => paths?.isAbsolute(path) ?? false,
  real(path: string): string {
    try {
      return withSlashes(fs.realpathSync(path));
    } catch {
      return withSlashes(paths?.resolve(path) ?? path);
    }
  },
};
