export interface Task {
  id: number;
  title: string;
  done: boolean;
}

interface Props {
  task: Task;
  onToggle: (id: number) => void;
  onRemove: (id: number) => void;
}

export function TaskRow({ task, onToggle, onRemove }: Props) {
  return (
    <li>
      <label>
        <input type="checkbox" checked={task.done} onChange={() => onToggle(task.id)} />
        <span>{task.title}</span>
      </label>
      <button aria-label={`Remove ${task.title}`} onClick={() => onRemove(task.id)}>
        ×
      </button>
    </li>
  );
}
