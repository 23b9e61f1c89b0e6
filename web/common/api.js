import { clickIsOver } from "./clicks.js";

const token = new URLSearchParams(location.search).get("token");

/** The server has stopped, or another start of it has the port. */
export class Unreachable extends Error {}

/**
 * Throws the server's own words if it refuses.
 * @param {string} name
 * @param {object} body
 * @returns {Promise<any>}
 */
export async function call(name, body = {}) {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Unreachable("The server does not answer. Is `cm serve` still running?");
  });
  if (response.status === 401) throw new Unreachable("The server was started again, with a new address.");
  if (response.status === 413) throw new Error("That is too large to send.");
  const reply = await response.json();
  await clickIsOver; // A reply leads to a redraw.
  if (!response.ok) throw new Error(reply.error);
  return reply;
}
