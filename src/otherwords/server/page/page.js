"use strict";

const byId = (id) => document.getElementById(id);
let lastSet = null;

/** Children are nodes or plain text, so nothing in a reply is ever read as markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const line = (className, ...children) => element("p", { className }, ...children);

function filledFields(form) {
  return Object.fromEntries([...new FormData(byId(form))].filter(([, value]) => value.trim()));
}

/** The rows go as they were typed: JavaScript would round a long number. */
function bodyOf({ rows, ...fields }) {
  const body = JSON.stringify(fields);
  if (!rows) return body;
  try {
    JSON.parse(rows);
  } catch {
    throw new Error('The rows are not JSON. Write them as [["France", 4]].');
  }
  return `${body.slice(0, -1)},"rows":${rows}}`;
}

async function post(path, fields) {
  const headers = { "Content-Type": "application/json" };
  if (byId("token").value) headers.Authorization = `Bearer ${byId("token").value}`;
  const response = await fetch(path, { method: "POST", headers, body: bodyOf(fields) });
  if (response.status === 401) {
    byId("token-row").hidden = false;
    byId("token").focus();
    throw new Error("This server needs its token. Enter it at the top, and try again.");
  }
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** Each form has the name of the path that it posts to. */
function connect(name, fields, show) {
  const form = byId(name);
  const output = form.querySelector("output");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    form.ariaBusy = "true";
    try {
      output.replaceChildren(...show(await post(name, fields())));
    } catch (error) {
      output.replaceChildren(line("error", error.message));
    }
    form.ariaBusy = "false";
  });
}

function answerRow({ text, weight, status, sources, choices }) {
  return element(
    "tr", {},
    element("td", {}, text, element("small", {}, (choices ?? sources).join("; "))),
    element("td", { className: status }, status),
    element("td", { className: "faint", title: "Expected share of learners" }, `${(100 * weight).toFixed(1)}%`),
  );
}

function showAnswers(set) {
  lastSet = set;
  byId("grade").hidden = false;
  byId("grade").querySelector("output").replaceChildren();
  const count = (status) => set.answers.filter((answer) => answer.status === status).length;
  return [
    line("", `${count("accept")} accepted, ${count("review")} to review`),
    element("div", { className: "scroll" }, element("table", { lang: set.to }, ...set.answers.map(answerRow))),
  ];
}

function showGrade({ verdict, diff, note }) {
  const words = diff.flatMap(({ op, typed, expected }) =>
    op === "same" ? [expected, " "] : [element("del", {}, typed), " ", element("ins", {}, expected), " "]);
  return [line("", element("b", { className: verdict }, verdict), " · ", ...words), line("faint", note)];
}

function showDescription({ text, trace, notes }) {
  const characters = [...text]; // the trace counts code points
  const pieces = [];
  let position = 0;
  for (const { start, end, kind, row, column } of trace) {
    const title = kind === "cell" ? `row ${row + 1}, column ${column + 1}` : kind.replace("_", " ");
    pieces.push(characters.slice(position, start).join(""));
    pieces.push(element("mark", { title }, characters.slice(start, end).join("")));
    position = end;
  }
  const lead = line("", ...pieces, characters.slice(position).join(""));
  return [lead, ...notes.map((note) => line("note", `Note: ${note.text}`))];
}

function showVerdict({ ok, problems, unjudged }) {
  return [
    ...(ok ? [line("right", "No problems found.")] : problems.map(({ text }) => line("wrong", text))),
    ...unjudged.map((what) => line("faint", `Not judged: ${what}`)),
  ];
}

connect("answers", () => {
  const { references = "", ...fields } = filledFields("answers");
  return { ...fields, references: references.split(/\r?\n/).filter((text) => text.trim()) };
}, showAnswers);
connect("grade", () => ({ ...filledFields("grade"), set: lastSet }), showGrade);
connect("describe", () => filledFields("describe"), showDescription);
connect("check", () => ({ ...filledFields("describe"), style: undefined, ...filledFields("check") }), showVerdict);
