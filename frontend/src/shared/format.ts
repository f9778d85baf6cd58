const twoDigits = (value: number) => String(value).padStart(2, "0");

/** 4:05, or 1:04:05 from an hour on. */
export function clock(seconds: number): string {
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(whole % 60)}`;
}

/** Rounded, but never to 0% or 100%, which would claim none or all. */
export function percent(fraction: number): string {
  const rounded = Math.round(fraction * 100);
  if (rounded === 0 && fraction > 0) return "<1%";
  if (rounded === 100 && fraction < 1) return ">99%";
  return `${rounded}%`;
}

// `toLocaleString` makes one anew each time, which shows in a grid of a hundred pictures.
const COUNTS = new Intl.NumberFormat("en");

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${COUNTS.format(count)} ${count === 1 ? noun : nouns}`;
}

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function roughly(seconds: number): string {
  if (seconds < 60) return "under a minute";
  const [minutes, hours] = [Math.round(seconds / 60), seconds / 3600];
  if (minutes < 90) return `about ${minutes} min`;
  return hours < 48 ? `about ${hours.toFixed(1)} h` : `about ${Math.round(hours / 24)} days`;
}

export const timeLeft = (seconds: number) => `${roughly(seconds)} left`;

/** A calendar date (2026-03-01), which is the same day in every time zone. */
export const day = (date: string) =>
  new Date(date).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });

export const moment = (timestamp: string) =>
  new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
