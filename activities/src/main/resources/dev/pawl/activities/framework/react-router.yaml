dependency: "@react-router/dev"
devServer:
  command: react-router dev
  subcommands: 'dev'
  port: 5173
config: vite.config
baseOption: base
