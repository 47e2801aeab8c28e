// One tab at a time holds a pet, and only that tab writes it.

/** Browsers have locks only on secure pages. On others, the tab that opens a pet last has it. */
const locks: LockManager | undefined = navigator.locks;
const otherTabs = new BroadcastChannel("kennel-playroom-holding");
const lockName = (id: string): string => `kennel-playroom:${id}`;

export interface Hold {
  release(): Promise<void>;
}

/** Gives null if another tab has the pet, unless this one `takesOver`. */
export async function hold(id: string, takesOver: boolean, onLost: () => void = () => {}): Promise<Hold | null> {
  const [granted, ended] = [Promise.withResolvers<boolean>(), Promise.withResolvers<void>()];
  const keep = (lock: unknown): unknown => {
    granted.resolve(lock !== null);
    return lock && ended.promise;
  };
  const request = locks?.request(lockName(id), takesOver ? { steal: true } : { ifAvailable: true }, keep) ?? keep(true);
  const released = Promise.resolve(request).catch(({ name }: Error) => (name === "AbortError" ? onLost() : keep(true)));
  if (!(await granted.promise)) return null;
  const listener = ({ data }: MessageEvent): unknown => data === id && onLost();
  if (!locks) otherTabs.addEventListener("message", listener);
  otherTabs.postMessage(id);
  return {
    async release() {
      otherTabs.removeEventListener("message", listener);
      ended.resolve();
      await released;
    },
  };
}

/** Resolves once no tab holds the pet. */
export async function whenFree(id: string): Promise<void> {
  await locks?.request(lockName(id), () => {});
}

/** Whether some tab holds each pet. */
export async function heldPets(): Promise<(id: string) => boolean> {
  const { held = [] } = (await locks?.query().catch(() => null)) ?? {};
  return (id) => held.some(({ name }) => name === lockName(id));
}
