// Lengths of time, in ticks.

export const TICK_MS = 100;
export const SECOND = 10;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;

/** `H:MM:SS`. */
export function clockText(tick: number): string {
  const part = (unit: number): string => String(Math.floor(tick / unit) % 60).padStart(2, "0");
  return `${Math.floor(tick / HOUR)}:${part(MINUTE)}:${part(SECOND)}`;
}

/** Roughly, in words. */
export function roughly(ticks: number): string {
  if (ticks >= 48 * HOUR) return `${Math.round(ticks / (24 * HOUR))} days`;
  return ticks >= 2 * HOUR ? `${Math.round(ticks / HOUR)} hours` : `${Math.ceil(ticks / MINUTE)} min`;
}
