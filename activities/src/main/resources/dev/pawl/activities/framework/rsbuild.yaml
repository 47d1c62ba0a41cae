dependency: "@rsbuild/core"
devServer:
  command: rsbuild dev
  subcommands: '|dev'
  port: 3000
