// JSON whose numbers keep their digits. As a double, the id 1234567890123456789 would end in 6800, and 1.0 would be 1.

/**
 * A number that would not be written back as it was read stays raw: JSON.stringify gives its own digits.
 * @param {string} text
 * @returns {any}
 */
export function parseExact(text) {
  return JSON.parse(text, (_, value, { source }) =>
    typeof value === "number" && String(value) !== source ? JSON.rawJSON(source) : value,
  );
}

/** @type {(value: unknown) => boolean} */
export const isObject = (value) =>
  value !== null && typeof value === "object" && !Array.isArray(value) && !JSON.isRawJSON(value);

function usable(value) {
  if (JSON.isRawJSON(value)) return Number(value.rawJSON);
  if (Array.isArray(value)) return value.map(usable);
  if (!isObject(value)) return value;
  const fields = Object.entries(value).map(([key, each]) => [key, key === "metadata" ? each : usable(each)]);
  return Object.fromEntries(fields);
}

/**
 * Metadata is the user's, and stays exact. The API's own numbers are for arithmetic.
 * @type {(text: string) => any}
 */
export const parseReply = (text) => usable(parseExact(text));
