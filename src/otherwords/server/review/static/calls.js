// Talking to the server, one thing at a time.

import { drawProblem } from "./draw.js";

export const STOPPED = "The review has stopped. Run `otherwords review` again: every saved decision is kept.";

let last = Promise.resolve();
let failures = 0;

export async function post(name, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${name}`, options).catch(() => Promise.reject(new Error(STOPPED)));
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `The request was refused (${response.status}).`);
}

export const call = async (name, body) => (await post(name, body)).json();

/** Keys may be pressed faster than replies come. Each waits its turn, and lapses if an earlier one fails. */
export function inTurn(task) {
  const before = failures;
  last = last
    .then(() => before === failures && task())
    .catch((error) => {
      failures += 1;
      drawProblem(error.message);
    });
}
