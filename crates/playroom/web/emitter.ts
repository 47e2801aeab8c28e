/** Named events, each with the type of its detail. */
export class Emitter<Events> {
  readonly #listeners: { [Name in keyof Events]?: ((detail: Events[Name]) => void)[] } = {};

  on<Name extends keyof Events>(name: Name, listener: (detail: Events[Name]) => void): void {
    (this.#listeners[name] ??= []).push(listener);
  }

  /** A listener that throws is reported, and cannot leave a change of state half made. */
  protected emit<Name extends keyof Events>(name: Name, detail: Events[Name]): void {
    for (const listener of this.#listeners[name] ?? []) {
      try {
        listener(detail);
      } catch (error) {
        reportError(error);
      }
    }
  }
}
