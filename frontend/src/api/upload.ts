import { defaultOptions, type DetailedError, type HttpResponse, Upload } from "tus-js-client";

import { ApiError, FROM_PAGE, UNREACHABLE, type Schemas } from "./client";
import { setSignInExpired } from "./expiry";

// Small enough for a reverse proxy's usual limit on a request's size.
const CHUNK_BYTES = 32 * 2 ** 20;
// Ten minutes in all, which outlasts a server's restart or a walk between wireless networks.
const RETRY_DELAYS_MS = [0, 1000, ...Array<number>(200).fill(3000)];
/** No connection, a piece out of turn, and a proxy whose server is away. */
const PASSING_TROUBLE = new Set([0, 409, 502, 503, 504]);

/** A file, or something whose bytes are made on demand and are the same each time. */
export interface Sendable extends Pick<File, "name" | "size" | "lastModified"> {
  slice(start: number, end: number): Blob | Promise<Blob>;
}

interface Options {
  signal: AbortSignal;
  onProgress: (fraction: number) => void;
  /** Called with true when the connection is lost, and with false once the server answers. */
  onWaiting: (isWaiting: boolean) => void;
}

/** Sends a file with the tus protocol, or what the server still lacks of it. Returns its id. */
export async function upload(file: Sendable, options: Options): Promise<string> {
  const { signal, onProgress, onWaiting } = options;
  const fingerprint = await recognise(file);
  const [earlier] = await defaultOptions.urlStorage.findUploadsByFingerprint(fingerprint);
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const slice = async (start: number, end: number) => ({
      value: await file.slice(start, end),
      done: end >= file.size,
    });
    const transfer = new Upload(new Blob(), {
      endpoint: "/api/v1/uploads/",
      headers: FROM_PAGE,
      metadata: { filename: file.name },
      chunkSize: CHUNK_BYTES,
      fileReader: { openFile: async () => ({ size: file.size, slice, close() {} }) },
      fingerprint: async () => fingerprint,
      retryDelays: RETRY_DELAYS_MS,
      onAfterResponse(request, response) {
        // Whatever the reason that an upload cannot be looked up, tus would begin it anew.
        const isGone = request.getMethod() === "HEAD" && response.getStatus() === 404;
        if (response.getStatus() >= 400 && !isGone) throw refusal(response);
        onWaiting(false);
      },
      onShouldRetry(error) {
        const willPass = PASSING_TROUBLE.has(explain(error).status);
        onWaiting(willPass);
        return willPass;
      },
      onProgress: (sent, total) => onProgress(total ? sent / total : 1),
      onSuccess: () => resolve(transfer.url!.split("/").at(-1)!),
      onError: (error) => reject(explain(error)),
    });
    signal.addEventListener("abort", () => {
      void transfer.abort();
      reject(signal.reason);
    });
    if (earlier) transfer.resumeFromPreviousUpload(earlier);
    transfer.start();
  });
}

/** For an upload that has become a video. Until then this browser remembers it, across reloads. */
export async function forgetUpload(uploadId: string): Promise<void> {
  const { urlStorage } = defaultOptions;
  const uploads = await urlStorage.findAllUploads();
  const ended = uploads.filter(({ uploadUrl }) => uploadUrl?.endsWith(uploadId));
  await Promise.all(ended.map(({ urlStorageKey }) => urlStorage.removeUpload(urlStorageKey)));
}

/** Recorders give different patients' files one name and size, so some content counts too. */
export async function recognise(file: Sendable): Promise<string> {
  const start = Math.min(Math.floor(file.size / 2), 2 ** 22);
  const sample = await file.slice(start, Math.min(start + 32, file.size));
  return [
    file.name,
    file.size,
    file.lastModified,
    new Uint8Array(await sample.arrayBuffer()),
  ].join();
}

function refusal(response: HttpResponse): ApiError {
  const status = response.getStatus();
  if (status === 401) setSignInExpired(true);
  const body = response.getHeader("Content-Type") === "application/json" && response.getBody();
  const problem: Schemas["Problem"] | null = body ? JSON.parse(body) : null;
  return new ApiError(
    status,
    problem?.detail ?? `The server refused the upload (error ${status}).`,
  );
}

function explain(error: Error | DetailedError): ApiError {
  const cause = "causingError" in error ? error.causingError : error;
  if (cause instanceof ApiError) return cause;
  if (cause instanceof ProgressEvent) return new ApiError(0, UNREACHABLE);
  return new ApiError(400, "The file cannot be read. Has it been moved or changed?");
}
