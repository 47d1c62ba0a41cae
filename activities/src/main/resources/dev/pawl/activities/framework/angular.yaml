dependency: "@angular/cli"
devServer:
  command: ng serve
  subcommands: 'serve|s|dev'
  port: 4200
# It serves the last good bundle after a failure, so only its log tells.
compiler:
  ended: 'Application bundle generation (?:complete|failed)|Compiled successfully|Failed to compile'
  failed: 'Application bundle generation failed|Failed to compile'
  error: '^(?:\S+ \[ERROR\]|Error:) (.+?)(?: \[plugin .*)?$'
