dependency: "astro"
devServer:
  command: astro dev
  subcommands: 'dev'
  port: 4321
config: astro.config
baseOption: base
routes:
  - page: 'src/pages/(?!404\.|500\.)((?:(?!_)[^/]+/)*(?!_)[^/]+)\.(?:astro|mdx?|html)'
