// A certified OpenID provider. Arguments: port, certificate, key, people file, return address.
// The people file maps each subject to its claims. Naming a subject is all the sign-in there is.
import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { createRequire } from "node:module";

const [port, certificate, key, peopleFile, returnUrl] = process.argv.slice(2);
const frontend = createRequire(new URL("../../frontend/package.json", import.meta.url));
const { default: Provider } = await import(frontend.resolve("oidc-provider"));

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const provider = new Provider(`https://localhost:${port}`, {
  clients: [{ client_id: "endoloop", client_secret: "a secret", redirect_uris: [returnUrl] }],
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  cookies: { keys: ["test"] },
  pkce: { required: () => true },
  claims: { profile: ["name", "preferred_username", "groups"], email: ["email"] },
  conformIdTokenClaims: false,
  // Its own pages load fonts from the internet.
  features: { devInteractions: { enabled: false }, rpInitiatedLogout: { enabled: false } },
  renderError: (context, out) => (context.body = out),
  findAccount: (_context, sub) => ({
    accountId: sub,
    claims(use) {
      const person = JSON.parse(readFileSync(peopleFile))[sub];
      return person.only_in_userinfo && use === "id_token" ? { sub } : { sub, ...person };
    },
  }),
  async loadExistingGrant({ oidc }) {
    const grant = new provider.Grant({ clientId: "endoloop", accountId: oidc.session.accountId });
    grant.addOIDCScope("openid profile email");
    await grant.save();
    return grant;
  },
});

const FORM = '<title>Hospital</title><form><input name="subject" aria-label="Staff number"></form>';
const serve = provider.callback();
const tls = { cert: readFileSync(certificate), key: readFileSync(key) };
createServer(tls, (request, response) => {
  if (!request.url.startsWith("/interaction/")) return serve(request, response);
  const accountId = new URL(request.url, provider.issuer).searchParams.get("subject");
  if (accountId) return provider.interactionFinished(request, response, { login: { accountId } });
  response.setHeader("Content-Type", "text/html").end(FORM);
}).listen(port, "127.0.0.1");
