// Draws the tree. Each leaf has a row, and each other node shares the row of its first child.

const BOX = { width: 262, height: 54, padding: 9 };
const INTERNET_WIDTH = 76;
const [GAP, ROW, TOP] = [36, 62, 26];
/** How many children are drawn at first, and how many more with each click. */
const [FIRST_OF_ROOT, FIRST_OF_OTHERS, STEP] = [12, 4, 25];
const STATES = { none: "! NOT APPROVED", expired: "! APPROVAL EXPIRED", tooLow: "! APPROVAL TOO LOW" };

const widthOf = (column) => (column === INTERNET ? INTERNET_WIDTH : BOX.width);
const leftOf = (column) => (column === INTERNET ? 1 : 1 + INTERNET_WIDTH + GAP + (column - 1) * (BOX.width + GAP));
const ruler = document.createElement("canvas").getContext("2d");

/** The text, less as much of its middle as does not fit a box. */
function fitted(text, weight) {
  ruler.font = `${weight} 12px system-ui, sans-serif`;
  const letters = [...text];
  const cut = (count) => `${letters.slice(0, count).join("")}…${letters.slice(-count).join("")}`;
  const fits = (candidate) => ruler.measureText(candidate).width <= BOX.width - 2 * BOX.padding;
  if (fits(text)) return text;
  let count = Math.min(30, letters.length >> 1);
  while (count > 1 && !fits(cut(count))) count -= 1;
  return cut(count);
}

/** `lines` are pairs of a class and a text. */
function box(classes, column, row, lines, tooltip) {
  const texts = lines.map(([kind, text], index) => {
    const place = { class: kind, x: BOX.padding, y: BOX.height / 2 + 4 + (index - (lines.length - 1) / 2) * 15.5 };
    return svg("text", place, [fitted(text, kind === "detail" || kind === "backend" ? 400 : 700)]);
  });
  return svg("g", { class: `node ${classes}`, transform: `translate(${leftOf(column)} ${TOP + row * ROW})` }, [
    svg("title", {}, [tooltip ?? lines.map(([, text]) => text).join("\n")]),
    svg("rect", { width: widthOf(column), height: BOX.height, rx: 6 }),
    ...texts,
  ]);
}

function entranceBox(entrance, column, row) {
  const { title, level, hosts, addresses, state, owner } = entrance;
  const at = hosts.length > 0 ? hosts : addresses;
  const standing = STATES[state] ?? (state === "approved" ? `✓ ${owner}` : "no approval needed");
  const lines = [
    ["name", title],
    ["detail", some(at, 1) || "no host or address"],
    ["state", `${standing} · ${level}`],
  ];
  const tooltip = [title, ...hosts, ...addresses, `${level}: ${entrance.reason}`, `approval: ${entrance.approval}`];
  return box(entrance.lacksApproval ? "entrance unapproved" : "entrance", column, row, lines, tooltip.join("\n"));
}

function backendBox(backends, row) {
  const shown = backends.length > 3 ? [...backends.slice(0, 2), `and ${backends.length - 2} more`] : backends;
  const lines = shown.map((text) => ["backend", text]);
  return box("plain", BACKENDS, row, lines, backends.join("\n"));
}

function moreBox(hidden, column, row, onPress) {
  const unapproved = hidden.reduce((sum, node) => sum + node.unapproved, 0);
  const lines = [
    ["name", `Show more (${hidden.length} left)`],
    unapproved > 0 ? ["state", `! ${unapproved} NOT APPROVED`] : ["detail", "none lacks an approval"],
  ];
  const more = box(unapproved > 0 ? "more unapproved" : "more plain", column, row, lines);
  more.addEventListener("click", onPress);
  more.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    onPress();
  });
  return filled(more, { role: "button", tabindex: 0 }, []);
}

/** `extra` holds how many more children to draw, by a node's path. `onMore` is given such a path. */
function drawMap(root, extra, onMore) {
  const [edges, boxes] = [[], []];
  const middle = (row) => TOP + row * ROW + BOX.height / 2;
  let row = 0;

  function edge(from, column, isUnapproved) {
    const start = leftOf(from.column) + widthOf(from.column);
    const trunk = start + GAP / 2;
    // Each piece of the trunk is drawn once, so that its dashes stay apart.
    const lead =
      from.lastRow === undefined ? `M${start} ${middle(row)}` : `M${trunk} ${middle(from.lastRow)}V${middle(row)}`;
    edges.push(svg("path", { class: isUnapproved ? "edge unapproved" : "edge", d: `${lead}H${leftOf(column)}` }));
    from.lastRow = row;
  }

  function draw(node, path) {
    const { entrance, column, children } = node;
    const from = { column };
    if (entrance) boxes.push(entranceBox(entrance, column, row));
    if (node.label)
      boxes.push(
        box("plain", column, row, [
          ["detail", "Ingress class"],
          ["name", node.label],
        ]),
      );
    const most = (node === root ? FIRST_OF_ROOT : FIRST_OF_OTHERS) + (extra.get(path) ?? 0);
    const count = children.length === most + 1 ? most + 1 : most;
    for (const child of children.slice(0, count)) {
      edge(from, child.column, child.unapproved > 0);
      draw(child, `${path}\n${child.key}`);
    }
    const hidden = children.slice(count);
    if (hidden.length > 0) {
      edge(from, hidden[0].column, hidden[0].unapproved > 0);
      const more = moreBox(hidden, hidden[0].column, row++, () => onMore(path));
      more.dataset.path = path;
      boxes.push(more);
    }
    if (children.length > 0) return;
    if (entrance.leadsTo.length > 0) {
      edge(from, BACKENDS, entrance.lacksApproval);
      boxes.push(backendBox(entrance.leadsTo, row));
    }
    row += 1;
  }

  boxes.push(box("plain", INTERNET, 0, [["name", "Internet"]]));
  draw(root, "");
  const heading = (text, column) => svg("text", { class: "heading", x: leftOf(column), y: 15 }, [text]);
  const size = { width: leftOf(BACKENDS) + BOX.width + 1, height: TOP + row * ROW };
  return svg("svg", size, [...COLUMNS.map(heading).slice(1), ...edges, ...boxes]);
}
