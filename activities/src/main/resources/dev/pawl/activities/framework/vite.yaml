dependency: "vite"
devServer:
  command: vite
  subcommands: '(?!build$|preview$|optimize$).*'
  port: 5173
config: vite.config
baseOption: base
