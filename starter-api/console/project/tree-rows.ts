export interface TreeNode {
  path: string;
  name: string;
  depth: number;
  /** Only a folder has them. */
  children?: Map<string, TreeNode>;
}

const collator = new Intl.Collator("en", { numeric: true });

export function treeOf(paths: Iterable<string>): TreeNode {
  const root: TreeNode = { path: "", name: "", depth: -1 };
  for (const path of paths) {
    let node = root;
    for (const name of path.split("/")) {
      const children = (node.children ??= new Map<string, TreeNode>());
      node = children.get(name) ?? { path: node === root ? name : `${node.path}/${name}`, name, depth: node.depth + 1 };
      children.set(name, node);
    }
  }
  return root;
}

/** What shows beneath a folder, in order. */
export function rowsOf(folder: TreeNode, expanded: Set<string>): TreeNode[] {
  return [...(folder.children?.values() ?? [])]
    .sort((a, b) => Number(!a.children) - Number(!b.children) || collator.compare(a.name, b.name))
    .flatMap((node) => (expanded.has(node.path) ? [node, ...rowsOf(node, expanded)] : [node]));
}

export const foldersAbove = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
