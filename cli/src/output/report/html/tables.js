// Tables that grow on request.

const ROWS_AT_A_TIME = 50;

/** Replaces all of a section but its heading. A cell is a text, or `{ alarm: text }`. */
function showTable(section, columns, items, cellsOf, ifEmpty) {
  const heading = section.querySelector("h2");
  if (items.length === 0) return section.replaceChildren(heading, html("p", { class: "hint" }, [ifEmpty]));
  const cell = (it) => (it.alarm ? html("td", { class: "alarm" }, [`! ${it.alarm}`]) : html("td", {}, [it]));
  const [body, more] = [html("tbody"), html("button", { type: "button" })];
  function grow() {
    const next = items.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME);
    body.append(...next.map((item) => html("tr", {}, cellsOf(item).map(cell))));
    more.textContent = `Show more (${items.length - body.rows.length} left)`;
    more.hidden = body.rows.length === items.length;
  }
  more.addEventListener("click", grow);
  grow();
  const headers = columns.map((column) => html("th", { scope: "col" }, [column]));
  const table = html("table", {}, [html("thead", {}, [html("tr", {}, headers)]), body]);
  section.replaceChildren(heading, html("div", { class: "scroller" }, [table]), more);
}

function showProblems(section, problems) {
  section.hidden = problems.length === 0;
  showTable(section, ["What", "Problem"], problems, ([what, problem]) => [{ alarm: what }, problem], "");
}

function showEntrances(section, entrances, ifEmpty) {
  const cellsOf = (it) => [
    it.title,
    it.level,
    some([...it.hosts, ...it.addresses], 8, "\n"),
    some(it.leadsTo, 8, "\n"),
    it.lacksApproval ? { alarm: it.approval } : it.approval,
    it.reason,
  ];
  const columns = ["Entrance", "Level", "Hosts and addresses", "Leads to", "Approval", "Why it has this level"];
  showTable(section, columns, entrances, cellsOf, ifEmpty);
}

function showApprovals(section, approvals, ifEmpty) {
  const cellsOf = (it) => [
    it.title,
    it.upTo,
    it.owner,
    it.reason,
    it.until,
    `${it.covers}`,
    it.concerns.length > 0 ? { alarm: it.concerns.join(", ") } : "in force",
  ];
  const columns = ["For", "Up to", "Owner", "Reason", "Until", "Entrances", "Standing"];
  showTable(section, columns, approvals, cellsOf, ifEmpty);
}
