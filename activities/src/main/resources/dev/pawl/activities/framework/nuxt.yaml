dependency: "nuxt"
devServer:
  command: nuxt dev
  subcommands: 'dev'
  port: 3000
config: nuxt.config
baseOption: baseURL
autoImports: true
loadingScreen: 'nuxt-loader|__NUXT_LOADING__|(?:Starting|Loading|Reloading|Restarting) Nuxt'
errorPage: '\| Nuxt</title>|"statusCode":\s*40[13][^}]*"stack"'
routes:
  - page: '(?:app/|src/)?pages/(.+)\.vue'
