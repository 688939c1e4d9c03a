// Asking the server. A post that is sent twice has one effect.

import { remembered } from "./browser.js";

/** The path that a proxy shows Kiai under, if any. */
export const ROOT = new URL("..", import.meta.url).pathname.slice(0, -1);

export const UNREACHABLE = "Kiai cannot be reached. Try again in a moment.";
export const LOST = "The connection is lost, so this page may be behind. Trying again…";
const TOO_LARGE = "That is larger than the proxy in front of Kiai lets through.";

const PATIENCE_MS = 15_000;
const PATIENCE_WITH_A_FILE_MS = 600_000;
const DOUBT_MS = 60_000;

/** Each post that may or may not have arrived, for as long as it may be tried again. */
const unanswered = new Map();
/** What the page updates by itself, so that a second press differs in it from the first. */
const KEPT_UP_TO_DATE = ["revision", "quoted", "seen"];

export const randomKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** The server's refusal, or with a `status` of 0 its silence. */
export class Failure extends Error {
  constructor(status, { error = UNREACHABLE, reason = error, path = [], opens } = {}) {
    super(reason);
    this.status = status;
    this.field = path[0];
    /** For a file with slips that Kiai can mend, whether it could also be opened as it is. */
    this.opens = opens;
  }
}

export async function exchange(url, options = {}, control = new AbortController()) {
  const timer = setTimeout(() => control.abort(), options.body instanceof Blob ? PATIENCE_WITH_A_FILE_MS : PATIENCE_MS);
  let response;
  let answer;
  try {
    // A fight's own link reaches nothing that is kept beside it, but the host's browser does.
    const key = remembered("home")?.split("/").pop();
    const headers = { ...options.headers, ...(key && { "kiai-key": key }) };
    response = await fetch(url, { ...options, headers, signal: control.signal });
    const isJson = response.headers.get("content-type")?.includes("json");
    answer = await (isJson ? response.json() : response.text());
  } catch {
    throw new Failure(0);
  } finally {
    clearTimeout(timer);
  }
  // A proxy on the way has answers of its own, of any status.
  if (!response.headers.has("kiai")) throw response.status === 413 ? new Failure(413, { error: TOO_LARGE }) : new Failure(0);
  if (response.ok) return { answer, isRepeat: response.headers.has("kiai-repeat") };
  throw new Failure(response.status, typeof answer === "string" ? { error: answer } : answer);
}

export async function post(url, body) {
  const isJson = body.constructor === Object;
  const headers = { "kiai-page": "true", ...(isJson && { "content-type": "application/json" }) };
  const meaning = isJson ? JSON.stringify(body, (name, value) => (KEPT_UP_TO_DATE.includes(name) ? undefined : value)) : body;
  const sameAs = `${url} ${body instanceof Blob ? randomKey() : meaning}`;
  const attempt = unanswered.get(sameAs) ?? { key: randomKey(), content: isJson ? JSON.stringify(body) : body };
  const { key, content } = attempt;
  unanswered.delete(sameAs);
  try {
    return await exchange(`${url}${url.includes("?") ? "&" : "?"}once=${key}`, { method: "POST", headers, body: content });
  } catch (failure) {
    if (!failure.status) {
      unanswered.set(sameAs, attempt);
      setTimeout(() => unanswered.get(sameAs) === attempt && unanswered.delete(sameAs), DOUBT_MS);
    }
    throw failure;
  }
}
