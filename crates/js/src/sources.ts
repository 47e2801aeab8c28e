// What dogs are made from. Load one once, and give it to any number of dogs.
import { disk, withSlashes } from "./disk.js";
import { Source } from "./engine.js";
import { call, text } from "./error.js";
import { type Handle, handle } from "./handle.js";
import type { Mapping, SourceOptions } from "./types.js";
import { checked, entries } from "./values.js";

function bytes(content: string | Uint8Array): Uint8Array {
  if (content instanceof Uint8Array) return content;
  return new TextEncoder().encode(text(content, "a file that is no Uint8Array"));
}

function sourceOptions(options: SourceOptions): SourceOptions {
  return checked(options, "{ lenient: true }", ["name", "lenient"]);
}

/** Behavior files and their manifest. */
export class Pack {
  /** @internal */
  readonly source: Handle<Source>;

  private constructor(source: unknown) {
    if (!(source instanceof Source)) throw new TypeError("use Pack.open or Pack.fromFiles");
    this.source = handle(source, "pack");
  }

  /** The pack that is part of kennel. */
  static builtin(): Pack {
    return new Pack(Source.builtin());
  }

  /** The pack in a folder. A browser has none. */
  static open(folder: string, options: SourceOptions = {}): Pack {
    const { lenient = false } = sourceOptions(options);
    const path = withSlashes(text(folder, "a folder"));
    return new Pack(call(() => Source.open_pack(disk, path, lenient)));
  }

  /** A pack in memory, from each file's path and content. */
  static fromFiles(files: Mapping<string | Uint8Array>, options: SourceOptions = {}): Pack {
    const { name = "pack", lenient = false } = sourceOptions(options);
    const pairs = entries(files, "the files");
    const contents = pairs.map(([, content]) => bytes(content));
    const sizes = Uint32Array.from(contents, (content) => content.length);
    const joined = new Uint8Array(sizes.reduce((sum, size) => sum + size, 0));
    contents.reduce((at, content) => (joined.set(content, at), at + content.length), 0);
    const paths = pairs.map(([path]) => path);
    return new Pack(call(() => Source.pack_of(text(name, "a name"), paths, sizes, joined, lenient)));
  }

  /** From its manifest. */
  get name(): string {
    return JSON.parse(call(() => this.source.get().describe())).name;
  }

  /** Each model, with its personalities. */
  get models(): Record<string, string[]> {
    return JSON.parse(call(() => this.source.get().describe())).models;
  }

  /** Frees its memory now. The dogs that were made from it live on. */
  free(): void {
    this.source.free();
  }
}

/** One behavior file, to run bare: with no body, mood or growth. It still learns. */
export class Behavior {
  /** @internal */
  readonly source: Handle<Source>;

  /** From the file's text. */
  constructor(content: string | Uint8Array, options: SourceOptions = {}) {
    const { name = "b_main", lenient = false } = sourceOptions(options);
    const source = call(() => Source.file_of(text(name, "a name"), bytes(content), lenient));
    this.source = handle(source, "behavior");
  }

  /** The behavior in a file. A browser has none. */
  static open(path: string, options: SourceOptions = {}): Behavior {
    const { lenient = false } = sourceOptions(options);
    const source = call(() => Source.open_file(disk, withSlashes(text(path, "a path")), lenient));
    return Object.assign(Object.create(Behavior.prototype), { source: handle(source, "behavior") });
  }

  /** Frees its memory now. The dogs that were made from it live on. */
  free(): void {
    this.source.free();
  }
}
