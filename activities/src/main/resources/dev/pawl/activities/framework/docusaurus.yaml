dependency: "@docusaurus/core"
devServer:
  command: docusaurus start
  subcommands: 'start'
  port: 3000
config: docusaurus.config
baseOption: baseUrl
