dependency: "@vue/cli-service"
devServer:
  command: vue-cli-service serve
  subcommands: 'serve'
  port: 8080
config: vue.config
baseOption: publicPath
