// Sends one file or URL to be ingested.

import { post, randomKey } from "../lib/api.js";
import { InputError } from "../ui/feedback.js";

// As base64, with the other fields, this stays under the 4 MiB of a request.
const INLINE_BYTES = 3_000_000;
const MOST_BYTES = 50 * 1024 * 1024;
// The life of an upload's form.
const UPLOAD_MS = 900_000;

/**
 * @typedef {object} Parcel
 * @property {string} label The file's name, or the URL.
 * @property {(options: object) => Promise<object>} send Gives the job's envelope. A retry stores no second copy.
 */

function parcel(label, route, content) {
  let idempotencyKey = randomKey();
  async function send(options) {
    const body = { ...(await content()), ...options, dryRun: false, idempotencyKey };
    return post(route, body).catch((error) => {
      if (error.status !== 409 || !error.message.includes("idempotencyKey")) throw error;
      idempotencyKey = randomKey();
      throw new InputError("Your earlier try was stored after all. Send again to add it with these options too.");
    });
  }
  return { label, send };
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new InputError("It could not be read. If it has moved or changed, choose it again."));
    reader.readAsDataURL(file);
  });
}

async function upload(file) {
  const { uploadId, url, fields } = await post("v1/ingest/uploads", { filename: file.name });
  const body = new FormData();
  for (const [key, value] of Object.entries(fields)) body.append(key, value);
  body.append("file", file);
  // The store is not shown the key. The ingest checks that the file arrived, so the store needs no CORS rule.
  const guards = { mode: "no-cors", credentials: "omit", signal: AbortSignal.timeout(UPLOAD_MS) };
  await fetch(url, { method: "POST", body, ...guards }).catch(() => {
    throw new InputError(`It did not reach ${new URL(url).host}. Send it again, or use recite ingest.`);
  });
  return uploadId;
}

/** @type {(file: File) => Parcel} */
export function fileParcel(file) {
  let uploadId;
  const { label, send } = parcel(file.name, "v1/ingest/file", async () => {
    if (file.size > MOST_BYTES) throw new InputError("It is over the limit of 50 MB.");
    const about = { filename: file.name, contentType: file.type || undefined };
    if (file.size <= INLINE_BYTES) return { ...about, contentBase64: await base64(file) };
    uploadId ??= await upload(file);
    return { ...about, uploadId };
  });
  function refused(error) {
    // The store may have turned the file away unseen. After any other failure, a retry must repeat the same request.
    if (error.status !== 400 || !error.message.includes("uploadId")) throw error;
    uploadId = undefined;
    throw new InputError("The file store did not take it. Send it again, or use recite ingest.");
  }
  return { label, send: (options) => send(options).catch(refused) };
}

/** @type {(url: string) => Parcel} */
export const urlParcel = (url) => parcel(url, "v1/ingest/url", () => ({ url }));
