// Reaching the API of Gitea or Forgejo, with the token in the server's environment.

import { messageOf } from "../../core/errors";
import { type ApiAnswer, ForgeUnavailable, TokenRefused, type Transport } from "../api";

const VARIABLE = "GITEA_TOKEN";
const REQUEST_MS = 30_000;

function token(): string {
  return process.env[VARIABLE]?.trim() ?? "";
}

async function request(url: string, path: string, init: RequestInit): Promise<ApiAnswer> {
  try {
    const response = await fetch(`${url}/api/v1/${path}`, { ...init, signal: AbortSignal.timeout(REQUEST_MS) });
    return { status: response.status, headers: response.headers, text: await response.text() };
  } catch (error) {
    const reason = error instanceof Error && error.cause ? error.cause : error;
    throw new ForgeUnavailable(`${url} cannot be reached: ${messageOf(reason) || "no connection"}.`);
  }
}

export function giteaTransport(url: string): Transport {
  const signIn = `Make a token at ${url}/user/settings/applications, with read access to the user and the organization and write access to issues and repositories, and set ${VARIABLE} to it where Muster's server starts.`;
  return {
    url,
    signIn,
    variable: VARIABLE,
    async send({ method, path, headers, body }) {
      if (!/^[!-~]+$/.test(token()))
        throw new TokenRefused(`Muster's server has no token for ${url} in ${VARIABLE}.`, signIn, VARIABLE);
      return request(url, path, { method, body, headers: { ...headers, authorization: `token ${token()}` } });
    },
  };
}

/** A silent host counts as an outage only for an owner who has a token, and so uses this kind of forge. */
export async function answersAt(url: string): Promise<boolean> {
  try {
    const { status, text } = await request(url, "version", {});
    if (status >= 500 || status === 429) throw new ForgeUnavailable(`${url} is out of order (HTTP ${status}).`);
    return /^\{"version":|Only signed in user/.test(text);
  } catch (error) {
    if (token()) throw error;
    return false;
  }
}

/** As a header, and not as a credential, which git would hand to the owner's helpers to keep. */
export function gitSettings(url: string): Record<string, string> {
  return token() ? { [`http.${url}/.extraHeader`]: `Authorization: token ${token()}` } : {};
}
