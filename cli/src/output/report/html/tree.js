// The entrances as a tree whose root is the internet. One that has several fronts is under each.

const COLUMNS = ["Internet", "Load balancers", "Gateways and classes", "Routes and hosts", "Services behind them"];
const [INTERNET, BALANCERS, GATEWAYS, ROUTES, BACKENDS] = COLUMNS.keys();

function columnOf({ kind }) {
  if (kind === "Service") return BALANCERS;
  return kind === "Gateway" ? GATEWAYS : ROUTES;
}

/** The wanted entrances, and those in front of them. */
function treeOf(entrances, wanted) {
  const byTitle = Map.groupBy(entrances, (entrance) => entrance.title);
  const root = { key: "", column: INTERNET, children: [] };
  const [nodes, classes] = [new Map(), new Map()];

  // A ListenerSet is drawn beside its routes, which go under its Gateway.
  function frontsOf(entrance, depth = 0) {
    const fronts = entrance.through.flatMap((title) => byTitle.get(title) ?? []);
    const drawn = (front) => {
      if (columnOf(front) < columnOf(entrance)) return [front];
      return depth === 0 ? frontsOf(front, 1) : [];
    };
    return [...new Set(fronts.flatMap(drawn))];
  }

  function classNode(names) {
    const label = names.map((name) => name || "no class").join(", ");
    if (!classes.has(label)) {
      classes.set(label, { key: `class ${label}`, column: GATEWAYS, label, children: [] });
      root.children.push(classes.get(label));
    }
    return classes.get(label);
  }

  function nodeOf(entrance) {
    if (nodes.has(entrance)) return nodes.get(entrance);
    const node = { key: entrance.title, column: columnOf(entrance), entrance, children: [] };
    nodes.set(entrance, node);
    const fronts = frontsOf(entrance).map(nodeOf);
    const hasClass = node.column === ROUTES && entrance.classes.length > 0;
    if (fronts.length === 0) fronts.push(hasClass ? classNode(entrance.classes) : root);
    for (const front of fronts) front.children.push(node);
    return node;
  }

  wanted.forEach(nodeOf);
  rank(root);
  return root;
}

/** Counts what is not approved at or behind each node, and puts the nodes with most of that first. */
function rank(node) {
  if (node.size) return;
  node.children.forEach(rank);
  node.unapproved = node.children.reduce((sum, it) => sum + it.unapproved, node.entrance?.lacksApproval ? 1 : 0);
  node.size = node.children.reduce((sum, it) => sum + it.size, 1);
  node.children.sort((a, b) => b.unapproved - a.unapproved || b.size - a.size);
}
