// Times, counts and text for display. A time is in UTC, unless it comes with its speaker's offset in minutes.

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", timeZone: "UTC" });
const MINUTE_MS = 60_000;

const shifted = (time, offset) => new Date(time).getTime() + (offset ?? 0) * MINUTE_MS;

/**
 * An offset as RFC 3339 writes it, such as "+05:30".
 * @type {(offset: number) => string}
 */
export const zone = (offset) =>
  `${offset < 0 ? "-" : "+"}${new Date(Math.abs(offset) * MINUTE_MS).toISOString().slice(11, 16)}`;

/** @type {(time: string | number, offset?: number) => string} */
export const day = (time, offset) => DAY.format(shifted(time, offset));

/** @type {(time: string | number, offset?: number) => string} */
export const moment = (time, offset) => `${MOMENT.format(shifted(time, offset))} UTC${offset ? zone(offset) : ""}`;

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/**
 * An API constant, such as "caused_by", as words.
 * @type {(constant: string) => string}
 */
export const words = (constant) => constant.replaceAll("_", " ");

/** @type {(constant: string) => string} */
export const title = (constant) => constant[0].toUpperCase() + words(constant.slice(1));

/**
 * The start of a text, on one line.
 * @param {string} text
 * @param {number} most Code points.
 * @returns {string}
 */
export function clip(text, most) {
  const points = [...text.trim().replace(/\s+/g, " ")];
  return points.length > most ? `${points.slice(0, most - 1).join("")}…` : points.join("");
}
