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
  # The spare loses pawl-warm-up before it is paused, so Vite has no deletion to announce while a project's page loads.
  files:
    - like: 'index\.html'
      text: '<!doctype html><p>pawl-placeholder-7c1f</p><script type="module" src="/pawl-warm-up/main.ts"></script>'
    - path: pawl-warm-up/main.ts
      text: |
        $imports
        import "./style.css";
        for (const view of Object.values(import.meta.glob("./view.*", { eager: true }))) view.show?.(modules);
    - path: pawl-warm-up/style.css
      text: '@tailwind base; @tailwind utilities;'
    # Compiling and rendering it many times gets the server's compilers and React past their slow first runs.
    - path: pawl-warm-up/view.tsx
      with: react
      text: |
        import { createContext, forwardRef, useContext, useEffect, useMemo, useRef, useState } from "react";
        interface Props { rows: number[]; title?: string }
        const Theme = createContext<string>("light");
        const Field = forwardRef<HTMLInputElement, { name: string }>(({ name, ...rest }, ref) => (
          <label style={{ display: "flex", gap: 4, fontWeight: 600 }}>{name}<input ref={ref} name={name} {...rest} /></label>
        ));
        function Rows({ rows, title = "Rows" }: Props) {
          const theme = useContext(Theme);
          const total = useMemo(() => rows.reduce((sum, row) => sum + row, 0), [rows]);
          return (
            <section className={`card ${theme}`} style={{ display: "grid", fontFamily: "ui-sans-serif, system-ui, sans-serif" }}>
              <h2>{title}: {total.toLocaleString()}</h2>
              <table><tbody>{rows.map((row) => <tr key={row}><td><a href="#top">{row}</a></td></tr>)}</tbody></table>
              <svg viewBox="0 0 9 9" width={90}>{rows.map((row) => <path key={row} d={`M${row} 0V9`} stroke="red" />)}</svg>
            </section>
          );
        }
        export function View() {
          const [rows, setRows] = useState([1]);
          const field = useRef<HTMLInputElement>(null);
          useEffect(() => setRows([1, 2, 3, 4, 5, 6]), []);
          return (
            <Theme.Provider value="dark">
              <form onSubmit={(event) => event.preventDefault()}><Field ref={field} name="a" /><button>Add</button></form>
              {rows.length > 0 && <Rows rows={rows} />}
            </Theme.Provider>
          );
        }
        export function show(modules: any[]) {
          for (let copy = 0; copy < 40; copy++) {
            import(/* @vite-ignore */ `/pawl-warm-up/view.tsx?copy=${copy}`).then(({ View }) => {
              const root = document.body.appendChild(document.createElement("div"));
              modules.findLast((each) => each.hydrateRoot)?.createRoot(root).render(<View />);
            });
          }
        }
    - path: pawl-warm-up/view.vue
      with: '@vitejs/plugin-vue'
      text: '<script setup>const count = 1;</script><template><p v-if="count">{{ count }}</p></template>'
