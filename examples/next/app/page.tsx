import { vote } from "./actions";
import { votes } from "./votes";

export const dynamic = "force-dynamic";

export default function Page() {
  const total = [...votes.values()].reduce((sum, count) => sum + count, 0);
  return (
    <main>
      <h1>What is for lunch?</h1>
      <p>Each vote runs a Server Action inside the sandbox.</p>
      <form action={vote}>
        {[...votes].map(([dish, count]) => (
          <button key={dish} name="dish" value={dish} style={{ backgroundSize: `${(100 * count) / (total || 1)}%` }}>
            {dish} <b>{count}</b>
          </button>
        ))}
      </form>
      <p role="status">{total === 1 ? "1 vote" : `${total} votes`}</p>
    </main>
  );
}
