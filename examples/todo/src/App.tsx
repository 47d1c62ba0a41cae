import { useState } from "react";
import { TaskRow, type Task } from "./TaskRow";

const firstTasks: Task[] = [
  { id: 1, title: "Start Pawl", done: true },
  { id: 2, title: "Open the preview", done: true },
  { id: 3, title: "Edit src/App.tsx and build again", done: false },
  { id: 4, title: "Break the code, and see this page keep working", done: false },
];

export function App() {
  const [tasks, setTasks] = useState(firstTasks);
  const done = tasks.filter((task) => task.done).length;

  function add(form: FormData) {
    const title = (form.get("title") as string).trim();
    if (title) {
      setTasks([...tasks, { id: (tasks.at(-1)?.id ?? 0) + 1, title, done: false }]);
    }
  }

  function toggle(id: number) {
    setTasks(tasks.map((task) => (task.id === id ? { ...task, done: !task.done } : task)));
  }

  function remove(id: number) {
    setTasks(tasks.filter((task) => task.id !== id));
  }

  return (
    <main>
      <header>
        <h1>Today</h1>
        <p>
          {done} of {tasks.length} done
        </p>
      </header>
      <progress value={done} max={tasks.length || 1} aria-label="Tasks done" />
      <ul>
        {tasks.map((task) => (
          <TaskRow key={task.id} task={task} onToggle={toggle} onRemove={remove} />
        ))}
      </ul>
      <form action={add}>
        <input name="title" placeholder="What comes next?" aria-label="New task" autoComplete="off" required />
        <button>Add</button>
      </form>
    </main>
  );
}
