import { type Remote, wrap } from "comlink";

import type { Call, Failure, Problem } from "./calls.ts";
import type { WorkerApi } from "./worker.ts";

/** The bundled `worker.ts`, put in by the build. */
declare const WORKER_SOURCE: string;

/** The engine has said no, and is as it was. */
export class Refusal extends Error {
  readonly problems: Problem[];

  constructor({ message, problems }: Failure) {
    super(message.trim());
    this.problems = problems;
  }
}

/** A call that was cut off, since its worker was replaced. */
export class Cancelled extends Error {
  constructor() {
    super("That was cancelled.");
  }
}

/** The engine, in a worker that can be replaced if a call takes too long. */
export class Engine {
  static readonly #script = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  readonly #module: WebAssembly.Module;
  readonly #waiting = new Set<(reason: Error) => void>();
  #running: { worker: Worker; api: Remote<WorkerApi> } | null = null;

  /** From the WebAssembly as the page holds it: gzipped, in base 64. */
  static async load(packed: string): Promise<Engine> {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Engine(await WebAssembly.compile(await new Response(stream).arrayBuffer()));
  }

  private constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** After any error but a `Refusal`, the engine has nothing open. */
  readonly call: Call = (name, argument) =>
    new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      const fail = (thrown: Error | Failure): void => {
        if (!this.#waiting.has(reject)) return;
        reject(thrown instanceof Error ? thrown : new Refusal(thrown));
        if (thrown instanceof Error) this.restart();
      };
      const answer = this.#api().call(name, argument) as Promise<never>;
      void answer.then(resolve, fail).finally(() => this.#waiting.delete(reject));
    });

  /** A second engine, for work that must not hold up this one. */
  another(): Engine {
    return new Engine(this.#module);
  }

  /** Stops whatever runs. */
  restart(): void {
    this.#running?.worker.terminate();
    this.#running = null;
    this.#waiting.forEach((reject) => reject(new Cancelled()));
    this.#waiting.clear();
  }

  #api(): Remote<WorkerApi> {
    if (this.#running) return this.#running.api;
    const worker = new Worker(Engine.#script);
    this.#running = { worker, api: wrap<WorkerApi>(worker) };
    void this.#running.api.start(this.#module);
    return this.#running.api;
  }
}
