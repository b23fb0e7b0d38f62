// An OpenID provider on loopback: node provider.cjs MODULE PORT REDIRECT_URI. Any password works.

const [module_, port, redirect] = process.argv.slice(2);

import(module_).then(({ default: Provider }) => {
  const provider = new Provider(`http://127.0.0.1:${port}`, {
    clients: [{ client_id: "ncrt", client_secret: "test", redirect_uris: [redirect] }],
    claims: { email: ["email", "email_verified"], profile: [] },
    conformIdTokenClaims: false,
    pkce: { required: () => false },
    findAccount: (_, name) => ({
      accountId: name,
      claims: () => ({
        sub: name,
        email: `${name.replace("unverified-", "")}@example.org`,
        email_verified: !name.startsWith("unverified-"),
      }),
    }),
  });
  provider.use(async (context, next) => {
    await next();
    // Its sign-in form would fetch a font.
    if (typeof context.body === "string") context.body = context.body.replace(/@import .*/, "");
  });
  provider.listen(port, "127.0.0.1");
});
