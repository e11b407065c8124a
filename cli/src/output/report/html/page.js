// Fills the page, and filters it.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const entrances = report.entrances.toSorted((a, b) => b.lacksApproval - a.lacksApproval);
const approvals = report.approvals.toSorted((a, b) => Math.sign(b.concerns.length) - Math.sign(a.concerns.length));

function hasWords(texts) {
  const whole = texts.flat().join("\n").toLowerCase();
  const words = byId("search").value.toLowerCase().split(/\s+/);
  return words.every((word) => whole.includes(word));
}

/** An approval's namespace may have wildcards. */
function isInNamespace(pattern) {
  const chosen = byId("namespace").value;
  const parts = pattern.split("*").map((part) => part.replace(/\W/g, "\\$&"));
  return chosen === "" || new RegExp(`^${parts.join(".*")}$`, "s").test(chosen);
}

function showMap(wanted, ifEmpty) {
  const [frame, root, extra] = [byId("map").querySelector(".scroller"), treeOf(entrances, wanted), new Map()];
  function showMore(path) {
    extra.set(path, (extra.get(path) ?? 0) + STEP);
    frame.replaceChildren(drawMap(root, extra, showMore));
    const next = [...frame.querySelectorAll(".more")].find((more) => more.dataset.path === path);
    (next ?? frame).focus({ preventScroll: true });
  }
  frame.replaceChildren(wanted.length > 0 ? drawMap(root, extra, showMore) : html("p", { class: "hint" }, [ifEmpty]));
}

function show() {
  const isWanted = (it) =>
    (it.lacksApproval || !byId("unapproved").checked) &&
    isInNamespace(it.namespace) &&
    hasWords([it.title, it.level, it.classes, it.hosts, it.addresses, it.through, it.leadsTo, it.approval]);
  const wanted = entrances.filter(isWanted);
  const ifEmpty = entrances.length > 0 ? "No entrance matches." : "All the entrances that were seen are private.";
  byId("count").value = `${wanted.length} of ${entrances.length} entrances`;
  showMap(wanted, ifEmpty);
  showEntrances(byId("entrances"), wanted, ifEmpty);

  const matches = (it) =>
    isInNamespace(it.namespace) && hasWords([it.title, it.owner, it.reason, it.until, it.concerns]);
  const ifNone = approvals.length > 0 ? "No approval matches." : "The settings have no approvals.";
  showApprovals(byId("approvals"), approvals.filter(matches), ifNone);
}

byId("source").textContent = [report.cluster ?? "from files", report.today].filter(Boolean).join(", ");
byId("summary").append(...report.sentences.map((sentence) => html("p", {}, [sentence])));
showProblems(byId("problems"), report.problems);
const namespaces = new Set([...entrances, ...approvals].map((it) => it.namespace));
for (const name of [...namespaces].filter((it) => it && !it.includes("*")).sort()) {
  byId("namespace").append(html("option", { value: name }, [name]));
}
document.querySelector("search").addEventListener("input", show);
show();
