// The page's state, and what each key and click does to it.

import { STOPPED, call, inTurn, post } from "./calls.js";
import {
  $, drawCursor, drawProblem, drawProgress, drawPrompts, drawSaving, drawSet, drawVerdict, revealPrompt,
} from "./draw.js";

const POLL_MS = 2000;
const KEYS = {
  ArrowDown: "down", j: "down", ArrowUp: "up", k: "up", ArrowRight: "next", l: "next", ArrowLeft: "previous",
  h: "previous", c: "column", a: "accept", r: "reject", e: "edit", Enter: "confirm", u: "undo",
  n: "add", t: "try", "/": "search", x: "export",
};

// The order is fixed when the page loads, so that prompts do not move under the author's hands.
const prompts = new Map();
const undoable = [];
let listed = [], revision = 0, set = null, cursor = 0, editing = null;

const rows = () => [...set.choices, ...set.answers];
const place = () => listed.findIndex((row) => row.id === set?.id);

function list() {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = plain($("search").value.trim());
  listed = [...prompts.values()].filter((row) => !wanted || plain(`${row.prompt} ${row.lesson}`).includes(wanted));
  drawProgress(prompts);
  drawPrompts(listed, set?.id);
}

function show(shown) {
  const moved = shown.id !== set?.id;
  set = shown;
  if (prompts.has(set.id)) prompts.get(set.id).open = set.open;
  drawSet(set);
  if (moved) {
    $("add").value = $("try").value = "";
    editing = null;
    $("answers").scrollTop = $("choices").scrollTop = 0;
    revealPrompt(place());
  }
  moveTo(moved ? rows().findIndex((row) => !row.seen) : cursor);
  drawProgress(prompts);
  drawPrompts(listed, set.id);
  return tryAnswer();
}

function moveTo(at) {
  cursor = Math.max(0, Math.min(at, rows().length - 1));
  drawCursor(set, cursor);
}

const open = async (row) => row && show(await call("view", { id: row.id }));

async function tryAnswer() {
  const answer = $("try").value;
  drawVerdict(answer.trim() && (await call("grade", { id: set.id, answer })));
}

/** Takes in what other tabs, and other commands, have changed. */
async function catchUp() {
  let news = await call("prompts", { since: revision });
  if ($("problem").textContent === STOPPED) drawProblem("");
  if (news.revision === revision) return;
  if (news.total !== prompts.size || news.prompts.some((row) => !prompts.has(row.id))) {
    if (revision) news = await call("prompts", { since: 0 });
    prompts.clear();
  }
  revision = news.revision;
  $("course").textContent = news.name;
  document.title = `${news.name}: review`;
  for (const row of news.prompts) prompts.set(row.id, row);
  list();
  if (!prompts.has(set?.id)) return open(listed[0] ?? news.prompts[0]);
  if (!news.prompts.some((row) => row.id === set.id)) return;
  const latest = await call("view", { id: set.id });
  if (JSON.stringify(latest) !== JSON.stringify(set)) await show(latest);
}

/** Nothing is shown as decided until the server says that it is on disk. */
async function save(name, body) {
  drawSaving("Saving…");
  const reply = await call(name, { id: set.id, ...body }).catch((error) => {
    drawSaving("Not saved", "reject");
    throw error;
  });
  if (reply.key) undoable.push(reply.key);
  drawSaving("Saved", "accept");
  await show(reply.set);
}

async function decide(status) {
  const row = rows()[cursor];
  if (!row) return;
  await save(row.choice ? "choice" : "answer", { choice: row.choice, text: row.text, status });
  const next = rows().findIndex((other, at) => at > cursor && !other.seen);
  if (next >= 0) moveTo(next);
}

const queued = {
  down: () => moveTo(cursor + 1),
  up: () => moveTo(cursor - 1),
  column: () => moveTo(cursor < set.choices.length ? set.choices.length : 0),
  next: () => open(listed[place() + 1]),
  previous: () => open(listed[place() - 1]),
  accept: () => decide("accept"),
  reject: () => decide("reject"),
  undo: () => save("undo", { key: undoable.pop() }),
  async confirm() {
    await save("confirm", { stamp: set.stamp });
    await open([...listed.slice(place() + 1), ...listed].find((row) => row.open));
  },
};

// These take the focus at once, so that the letters typed next are never read as commands.
const immediate = {
  add: () => $("add").focus(),
  edit() {
    $("add").focus();
    inTurn(() => {
      editing = rows()[cursor]?.text ?? null;
      if (editing) $("add").value = editing.replace(/[[\]/\\|;(]/g, "\\$&");
    });
  },
  try: () => $("try").select(),
  search: () => $("search").select(),
  export() {
    $("exporting").elements.course.value ||= $("course").textContent;
    $("report").textContent = "";
    $("export").showModal();
  },
};

function perform(command) {
  drawProblem("");
  if (command in immediate) immediate[command]();
  else inTurn(queued[command]);
}

async function download() {
  const { platform, course, reviewed } = $("exporting").elements;
  $("report").textContent = "Exporting…";
  const body = { platform: platform.value, name: course.value, reviewed_only: reviewed.checked };
  const response = await post("export", body);
  const { summary, problems, suffix } = JSON.parse(response.headers.get("X-Report"));
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: course.value + suffix }).click();
  $("report").textContent = [summary, ...problems].join("\n");
}

document.addEventListener("keydown", (event) => {
  if ($("export").open || event.altKey || event.isComposing) return;
  if (event.target.matches("input")) {
    if (event.key === "Enter" && event.target === $("search")) inTurn(() => open(listed[0]));
    else if (event.key !== "Escape") return;
    if (editing && event.target === $("add")) [editing, $("add").value] = [null, ""];
    event.preventDefault();
    return event.target.blur();
  }
  const modified = event.ctrlKey || event.metaKey;
  const command = modified ? event.key === "z" && "undo" : KEYS[event.key];
  if (!command || (event.key === "Enter" && event.target.matches("button"))) return;
  event.preventDefault();
  // A held key may move, but must not decide on what the author has not seen.
  if (!event.repeat || ["down", "up", "next", "previous"].includes(command)) perform(command);
});

document.addEventListener("click", ({ target, detail }) => {
  const { at, id } = target.closest("[data-at], [data-id]")?.dataset ?? {};
  const button = target.closest("[data-command]");
  if (at) inTurn(() => moveTo(Number(at)));
  if (id) inTurn(() => open({ id }));
  button?.blur();
  // The second click of a double one would confirm the next prompt, unseen.
  if (button && !(detail > 1 && button.dataset.command === "confirm")) perform(button.dataset.command);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target === $("exporting")) return download().catch((error) => ($("report").textContent = error.message));
  const text = $("add").value;
  if (event.target !== $("adding") || !text.trim()) return;
  drawProblem("");
  $("add").blur();
  inTurn(async () => {
    await save("add", { text, instead_of: editing });
    [editing, $("add").value] = [null, ""];
    $("answers").lastChild.scrollIntoView({ block: "nearest" });
  });
});

$("try").addEventListener("input", () => inTurn(tryAnswer));
$("add").addEventListener("input", () => $("add").value || (editing = null));
$("search").addEventListener("input", list);
$("close").addEventListener("click", () => $("export").close());
$("scroller").addEventListener("scroll", () => drawPrompts(listed, set?.id));
addEventListener("resize", list);
addEventListener("focus", () => inTurn(catchUp));
setInterval(() => document.hidden || inTurn(catchUp), POLL_MS);
inTurn(catchUp);
