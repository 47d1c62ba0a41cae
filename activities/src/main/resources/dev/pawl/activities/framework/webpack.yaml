dependency: "webpack-dev-server"
devServer:
  command: webpack serve
  subcommands: 'serve|server|s'
  port: 8080
