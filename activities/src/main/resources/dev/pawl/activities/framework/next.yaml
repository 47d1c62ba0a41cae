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
placeholder:
  plugins: 'next'
  folders: [app, pages, src/app, src/pages, public]
  files:
    - like: '(?:src/)?app/(?:\([^/]+\)/)*layout\.[jt]sx?'
      text: |
        import "$root/pawl-placeholder/style.css";
        export default function Layout({ children }) {
          return <html><body><p>pawl-placeholder-7c1f</p>{children}</body></html>;
        }
    - like: '(?:src/)?app/(?:\([^/]+\)/)*page\.[jt]sx?'
      text: |
        import { View } from "$root/pawl-placeholder/view.jsx";
        export default function Page() {
          return <View />;
        }
    - path: pawl-placeholder/view.jsx
      text: |
        "use client";
        import Link from "next/link";
        export function View() {
          return <Link href="/">pawl-placeholder-7c1f</Link>;
        }
    - path: pawl-placeholder/style.css
      text: '@tailwind utilities;'
