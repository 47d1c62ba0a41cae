dependency: "gatsby"
devServer:
  command: gatsby develop
  subcommands: 'develop'
  port: 8000
