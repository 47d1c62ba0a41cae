dependency: "vinxi"
devServer:
  command: vinxi dev
  subcommands: 'dev'
  port: 3000
