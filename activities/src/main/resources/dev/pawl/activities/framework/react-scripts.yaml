dependency: "react-scripts"
devServer:
  command: react-scripts start
  subcommands: 'start'
  port: 3000
  ignoresPortOption: true
