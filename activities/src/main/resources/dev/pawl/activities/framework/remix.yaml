dependency: "@remix-run/dev"
devServer:
  command: remix vite:dev
  subcommands: 'vite:dev'
  port: 5173
config: vite.config
baseOption: base
routes:
  - page: 'app/routes/([^/]+|[^/]+(?=/route\.))(?:/route)?\.[jt]sx'
    dotsAreSlashes: true
    # A route with no component is an endpoint, which may have effects.
    containing: 'export\s+default'
