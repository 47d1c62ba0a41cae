// What a path in the project says about its file.

/** Never served, even if the app's pages name them. Nuxt writes the server's settings into its bundle. */
export const SECRET = anyOf(
  /(^|\/)(\.env(\.[^/]*|rc)?|[^/]+\.env|\.dev\.vars[^/]*|\.(npm|yarn|net|pypi)rc(\.yml)?|\.git-credentials)$/,
  /(^|\/)\.(git|ssh|aws|docker|nuxt\/dev|output\/server|wrangler\/state)\//,
);

/** Keys, credentials and databases, whoever wrote them. */
export const SENSITIVE = anyOf(
  /(^|\/)\.[^/]+$/,
  /\.(key|pem|p8|p12|pfx|ppk|jks|keystore|tfstate|tfvars)$|(^|\/)id_(rsa|dsa|ecdsa|ed25519)$|(^|\/)\.?bunfig\.toml$/,
  /(secrets?|credentials?|service[-_]?account[^/]*|adminsdk[^/]*|client_secret[^/]*)\.(json|ya?ml|toml|ini|txt)$/,
  /\.(sqlite3?|db3?|duckdb|nedb)([-.](wal|shm|journal|bak))?$|\.rdb$|(^|[/._-])(db|database)\.json$/,
);

/** What a browser runs or draws text with. Tools generate such files all the time, and apps keep no data in them. */
export const CODE = /\.([cm]?[jt]sx?|vue|svelte|astro|mdx|html?|css|s[ac]ss|less|styl|wasm|woff2?|[ot]tf)(\.map)?$/;

/** What a server may run. */
export const SCRIPT = /\.([cm]?[jt]sx?|py)$/;

export const COMPONENT = /\.([jt]sx|vue|svelte|astro|mdx)$/;

export const TEMPLATE = /\.(html?|ejs|pug|jade|hbs|handlebars|mustache|njk|liquid|eta)$/;

/** These say what an alias or a package's name stands for. */
export const SETTINGS = /(^|\/)((vite|astro|svelte|nuxt)\.config\.\w+|([jt]sconfig[^/]*|package)\.json)$/;

/** Data that an app reads itself, as opposed to uploads, which it hands on. */
export const RECORDS = /\.(json[l5]?|ndjson|[ct]sv|ya?ml|xml|sql|log)$/i;

export const UPLOADS = /(^|\/)[^/]*upload[^/]*\//i;

/** Folders that exist to be served, and those of packages. */
export const PUBLISHED = /(^|\/)(public|static|\.well-known|node_modules)\//;

/** What build tools write. A compiled server may keep its data there too, in a folder that says so. */
export const BUILD_OUTPUT = anyOf(
  /(^|\/)(dist|build|out|_site)\/(?!(.*\/)?(data|storage|uploads)\/)/,
  /(^|\/)\.(angular|astro|docusaurus|next|nuxt|output|quasar|react-router|storybook|svelte-kit|tanstack|vinxi|vite\w*)\//,
  /(^|\/)\.(content[\w-]*|generated|source|velite)\//,
);

export const HIDDEN_FOLDER = /(^|\/)\.[^/]+\//;

export const BACK_END = /(^|\/)(server|backend)\//;

/** Outside the project, a page needs only packages, such as those of a Vite that npx runs, and Vite's bundles of them. */
export const PACKAGE = /\/node_modules\/|\/deps\/[^/]+\.js(\.map)?$/;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "i");
}
