dependency: "next"
devServer:
  command: next dev
  subcommands: '|dev'
  port: 3000
config: next.config
baseOption: basePath
handlers: '(?:src/)?(?:app/(?:.*/)?route\.\w+|pages/api/.*)'
routes:
  # A folder that starts with _ is private. One with @ or (.) shows only within another page.
  - page: '(?:src/)?app/((?:(?![_@]|\(\.)[^/]+/)*)page\.(?:[jt]sx?|mdx)'
    wrappers: '(?:layout|template|loading|error)\.\w+'
  - page: '(?:src/)?pages/(?!api/|_|404\.|500\.)(.+)\.(?:[jt]sx?|mdx)'
    wrappers: '_(?:app|document)\.\w+'
    containing: 'export\s+default|as default|^#'
