/** Requests as plain data, so that any page can send what another screen left. */
import type { FetchOptions } from "openapi-fetch";

import { api, unwrap } from "@/api/client";
import type { paths } from "@/api/schema.gen";

const TIMEOUT_MS = 30_000;

type Method = "post" | "put" | "patch" | "delete";
type Fields = Record<string, unknown>;

export interface Request {
  method: Method;
  path: string;
  params?: { path?: Fields; query?: Fields };
  body?: Fields;
  /** For a body that is only a part: the reply, and the fields within it, that hold the rest. */
  rest?: { path: string; fields: string[] };
}

/** Checked against the API's schema. */
export function request<Path extends keyof paths, Verb extends Method>(
  method: Verb,
  path: Path,
  options: FetchOptions<paths[Path][Verb]>,
): Request {
  return { method, path, ...(options as Pick<Request, "params" | "body">) };
}

/** The revision that a request names, in its body or its query. */
export const revisionOf = ({ body, params }: Request) =>
  Number(body?.revision ?? params?.query?.revision ?? 0);

export function withRevision(request: Request, revision: number): Request {
  const { body, params } = request;
  if (body && "revision" in body) return { ...request, body: { ...body, revision } };
  return { ...request, params: { ...params, query: { ...params?.query, revision } } };
}

const call = api.request as (
  method: string,
  path: string,
  options: object,
) => Parameters<typeof unwrap<Fields | undefined>>[0];

/** The server takes it only as `authorId`'s. A reply without a body is null. */
export async function send(request: Request, authorId: number): Promise<unknown> {
  const { method, path, params, rest } = request;
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  let { body } = request;
  if (rest) {
    const reply = await unwrap(call("get", rest.path, { params, signal }));
    body = { ...rest.fields.reduce((outer, field) => outer?.[field] as Fields, reply), ...body };
  }
  const query = { ...params?.query, author_id: authorId };
  return (await unwrap(call(method, path, { params: { ...params, query }, body, signal }))) ?? null;
}

/** A UUID. `crypto.randomUUID` exists only on HTTPS, which a hospital's own host may lack. */
export function newKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return digits.replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}
