dependency: "vite"
devServer:
  command: vite
  subcommands: '(?!build$|preview$|optimize$).*'
  port: 5173
config: vite.config
baseOption: base
placeholder:
  plugins: 'vite|vitest/config|@vitejs/plugin-(?:react|react-swc|react-oxc|vue|vue-jsx)|vite-tsconfig-paths|vite-plugin-svgr|lovable-tagger'
  folders: [public]
  files:
    - like: 'index\.html'
      text: '<!doctype html><p>pawl-placeholder-7c1f</p><script type="module" src="/pawl-placeholder/main.ts"></script>'
    - path: pawl-placeholder/main.ts
      text: |
        $imports
        import "./style.css";
        import.meta.glob("./view.*", { eager: true });
    - path: pawl-placeholder/style.css
      text: '@tailwind base; @tailwind utilities;'
    - path: pawl-placeholder/view.tsx
      with: react
      text: |
        import { useState } from "react";
        export function View({ start }: { start: number }) {
          const [count, setCount] = useState(start);
          return <p onClick={() => setCount(count + 1)}>{[count].map((each) => <b key={each}>{each}</b>)}</p>;
        }
    - path: pawl-placeholder/view.vue
      with: '@vitejs/plugin-vue'
      text: '<script setup>const count = 1;</script><template><p v-if="count">{{ count }}</p></template>'
