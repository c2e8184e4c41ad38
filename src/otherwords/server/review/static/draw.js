// Turning the state into elements. Text only ever enters the page as text nodes.

const ROW_HEIGHT = 50;
const STATUS_NAMES = { accept: "accepted", review: "to review", reject: "rejected" };

export const $ = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function drawProgress(prompts) {
  const done = [...prompts.values()].filter((row) => !row.open).length;
  Object.assign($("progress"), { max: prompts.size, value: done });
  $("done").textContent = `${done.toLocaleString()} of ${prompts.size.toLocaleString()} prompts reviewed`;
}

/** Only the rows in sight exist, so the length of the course does not matter. */
export function drawPrompts(rows, currentId) {
  const { scrollTop, clientHeight } = $("scroller");
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - 5);
  const shown = rows.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 10).map((row, at) => {
    const made = element(
      "div",
      { ariaCurrent: String(row.id === currentId), title: row.prompt },
      element("span", { dir: "auto" }, row.prompt, element("small", {}, row.lesson)),
      element("b", { className: row.open ? "review" : "accept" }, row.open || "✓"),
    );
    made.dataset.id = row.id;
    made.style.top = `${(first + at) * ROW_HEIGHT}px`;
    return made;
  });
  $("prompts").style.height = `${rows.length * ROW_HEIGHT}px`;
  $("prompts").replaceChildren(...shown);
}

export function revealPrompt(at) {
  const scroller = $("scroller");
  const lowest = (at + 2) * ROW_HEIGHT - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), (at - 1) * ROW_HEIGHT);
}

export function drawSet(set) {
  const limits = Object.entries(set.limits).filter(([, texts]) => texts.length);
  const about = [set.lesson, ...limits.map(([name, texts]) => `${name}: ${texts.join(", ")}`)];
  $("about").textContent = about.filter(Boolean).join("  ·  ");
  $("prompt").textContent = set.prompt;
  $("folded").textContent = set.folded.join("\n");
  $("add").lang = $("try").lang = set.target;
  $("counts").textContent = Object.entries(STATUS_NAMES)
    .map(([status, name]) => `${set.answers.filter((answer) => answer.status === status).length} ${name}`)
    .join(", ");
  $("choice-column").hidden = !set.choices.length;
  $("choices").replaceChildren(...set.choices.map(choiceRow));
  $("answers").replaceChildren(...set.answers.map((answer, at) => answerRow(answer, set.choices.length + at)));
}

function choiceRow(choice, at) {
  const [, kind, change] = choice.choice.match(/^(?:(.*?): )?(.*)$/s);
  const uses = `${choice.uses} answer${choice.uses === 1 ? "" : "s"}`;
  return row(choice, at, [change, element("small", {}, kind ? `${kind} · ${uses}` : uses)], "");
}

function answerRow(answer, at) {
  const words = answer.parts.flatMap(([text, changed]) => [changed ? element("mark", {}, text) : text, " "]);
  const origin = answer.choices.length ? "" : answer.sources.find((s) => ["reference", "learners"].includes(s));
  const sure = answer.seen && answer.status !== "review" ? "" : `${Math.round(100 * answer.confidence)}% sure`;
  const made = row(answer, at, words, origin || sure);
  made.title = `${answer.why}\nExpected from ${(100 * answer.weight).toFixed(1)}% of learners`;
  made.append(button("edit", "✎"));
  return made;
}

function row({ status, seen }, at, content, figure) {
  const made = element(
    "li",
    { className: status },
    element("i", { className: `dot ${status} ${seen ? "seen" : ""}`, role: "img", ariaLabel: STATUS_NAMES[status] }),
    element("span", { dir: "auto" }, ...content),
    element("small", {}, figure),
    button("accept", "✓"),
    button("reject", "✕"),
  );
  made.dataset.at = at;
  return made;
}

function button(command, sign) {
  const made = element("button", { className: command, title: command, ariaLabel: command, tabIndex: -1 }, sign);
  made.dataset.command = command;
  return made;
}

/** Marks the chosen row and, for a choice, the answers that it would settle. */
export function drawCursor(set, cursor) {
  const rows = document.querySelectorAll("main li");
  const choice = set.choices[cursor]?.choice;
  rows.forEach((made, at) => {
    made.ariaCurrent = String(at === cursor);
    made.classList.toggle("related", Boolean(set.answers[at - set.choices.length]?.choices.includes(choice)));
  });
  document.querySelector(".related")?.scrollIntoView({ block: "nearest" });
  rows[cursor]?.scrollIntoView({ block: "nearest" });
}

export function drawVerdict(grade) {
  if (!grade) return $("verdict").replaceChildren();
  const words = grade.diff.flatMap(({ op, typed, expected }) =>
    op === "same" ? [expected, " "] : [element("del", {}, typed), " ", element("ins", {}, expected), " "],
  );
  const verdict = element("b", { className: grade.verdict }, grade.verdict);
  $("verdict").replaceChildren(verdict, ...words, element("small", {}, grade.note));
}

export function drawSaving(text, status = "") {
  Object.assign($("saved"), { textContent: text, className: status });
}

export function drawProblem(text) {
  Object.assign($("problem"), { textContent: text.charAt(0).toUpperCase() + text.slice(1), hidden: !text });
}
