dependency: "unplugin-auto-import"
autoImports: true
