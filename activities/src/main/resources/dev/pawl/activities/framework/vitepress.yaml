dependency: "vitepress"
devServer:
  command: vitepress dev
  subcommands: '|dev'
  port: 5173
