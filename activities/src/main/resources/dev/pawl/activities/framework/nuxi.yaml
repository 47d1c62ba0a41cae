dependency: "nuxi"
devServer:
  command: nuxi dev
  subcommands: 'dev'
  port: 3000
