import type { Calls, Files, Request, Response } from "./calls.ts";

/** The bundled `worker.ts`, put in by the build. */
declare const WORKER_SOURCE: string;

/** A call that was cut off, since its worker was replaced. */
export class Cancelled extends Error {}

/** The engine, in a worker that can be replaced if a call takes too long. */
export class Engine {
  /** Called if the engine has broken down, and has been replaced by one with nothing open. */
  onBreakdown = (): void => {};
  readonly #module: WebAssembly.Module;
  readonly #script = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  readonly #waiting = new Map<number, PromiseWithResolvers<string>>();
  #worker: Worker;
  #nextId = 0;

  /** From the WebAssembly as the page holds it: gzipped, in base 64. */
  static async load(packed: string): Promise<Engine> {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Engine(await WebAssembly.compile(await new globalThis.Response(stream).arrayBuffer()));
  }

  private constructor(module: WebAssembly.Module) {
    this.#module = module;
    this.#worker = this.#start();
  }

  async call<Name extends keyof Calls>(name: Name, argument: Calls[Name][0], files?: Files): Promise<Calls[Name][1]> {
    const [id, answer] = [this.#nextId++, Promise.withResolvers<string>()];
    this.#waiting.set(id, answer);
    this.#worker.postMessage({ id, name, argument, files } satisfies Request);
    return JSON.parse(await answer.promise);
  }

  /** A second engine, for work that must not hold up this one. */
  another(): Engine {
    return new Engine(this.#module);
  }

  /** Stops whatever runs. The new worker has nothing open. */
  restart(): void {
    this.#worker.terminate();
    this.#waiting.forEach(({ reject }) => reject(new Cancelled()));
    this.#waiting.clear();
    this.#worker = this.#start();
  }

  #start(): Worker {
    const worker = new Worker(this.#script);
    worker.postMessage({ module: this.#module } satisfies Request);
    worker.onmessage = ({ data }: MessageEvent<Response>): void => {
      const answer = this.#waiting.get(data.id);
      this.#waiting.delete(data.id);
      if ("json" in data) return answer?.resolve(data.json);
      answer?.reject(new Error(data.error));
      if (!data.isFatal) return;
      this.restart();
      this.onBreakdown();
    };
    return worker;
  }
}
