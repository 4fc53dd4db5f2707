"use strict";
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const MARKS = { fine: "✓", loosened: "~", hidden: "?", rejected: "✕" };
const RANK = { note: 1, warning: 2, error: 3 };
const FILTERS = ["model", "severity", "text"];
const PAGE = 200;

// Strings become text nodes, so nothing in the data is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}
const number = (value) => value.toLocaleString("en");
const faint = (...content) => element("p", { className: "faint" }, ...content);
const prose = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
const verdict = (name) => element("span", { className: name }, `${MARKS[name]} ${name}`);
const list = (items) => (items.length ? element("ul", {}, ...items.map((item) => element("li", {}, ...item))) : faint("None."));
const titled = (title, ...content) => element("div", {}, element("h3", {}, title), ...content);
const findingOf = ([severity, rule, pointer, text, rejects]) => ({ severity, rule, pointer, text: report.texts[text], rejects });

// ---- A schema

// JSON text as lines. It is never parsed, which would round its numbers and reorder its keys.
function linesOf(json) {
  const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
  const LINE = new RegExp(String.raw`(?:(${STRING}): )?(\{\}|\[(?:${STRING}|[^"[\]{}])*\]|${STRING}|[[{\]}]|[^\s,\]}]+)(,?)`, "g");
  const open = [], lines = [];
  for (const [text, name, value] of json.matchAll(LINE)) {
    const closes = value === "}" || value === "]", opens = value === "{" || value === "[", parent = open.at(-1);
    const step = name ? JSON.parse(name).replaceAll("~", "~0").replaceAll("/", "~1") : parent && parent.items++;
    const pointer = closes ? open.pop().pointer : parent ? `${parent.pointer}/${step}` : "";
    // Equal wherever the same value stands at the same place. A branch is the same under either kind of union.
    const key = pointer.replaceAll("/oneOf/", "/anyOf/") + (opens || closes || value === "{}" ? "" : `=${value}`);
    lines.push({ text, pointer, key, closes, depth: open.length });
    if (opens) open.push({ pointer, items: 0 });
  }
  return lines;
}

function pane(title, caption, lines, tagOf) {
  const pre = element("pre", { tabIndex: 0, ariaLabel: title });
  for (const line of lines) {
    pre.appendChild(element(tagOf(line), {}, line.text)).style.setProperty("--depth", Math.min(line.depth, 14));
  }
  return titled(title, faint(...caption), pre);
}

function markedUnlessIn(lines, tag) {
  const keys = new Set(lines.map((line) => line.key));
  return (line) => (keys.has(line.key) ? "span" : tag);
}

function copyButton(lines) {
  const text = lines.map((line) => "  ".repeat(line.depth) + line.text).join("\n");
  const button = element("button", { type: "button" }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {  // a page served over plain HTTP has no clipboard
      getSelection().selectAllChildren(button.closest("div").querySelector("pre"));
      button.textContent = "Selected";
    }
  };
  return button;
}

function panes(tool, cell) {
  const [written, seen, transformed] = [tool.schema, cell.seen, cell.transformed].map((id) => linesOf(report.texts[id] ?? ""));
  const causes = new Set(cell.findings.map(findingOf).filter((each) => each.rejects).map((each) => each.pointer));
  const lost = markedUnlessIn(seen, "del");
  return element("div", { className: "panes" },
    pane("As written", [`− does not reach the model${causes.size ? "; ✕ causes a rejection" : ""}`], written,
      (line) => (causes.has(line.pointer) && !line.closes ? "mark" : lost(line))),
    pane("As the model sees it", [cell.before === "rejected" ? "Only if the request gets through" : "+ differs from what was written"],
      seen, markedUnlessIn(written, "ins")),
    transformed.length
      ? pane("After transform", ["+ rewritten or added ", copyButton(transformed)], transformed, markedUnlessIn(written, "ins"))
      : titled("After transform", faint("This tool cannot be sent.")));
}

// ---- The chosen cell

function findings(title, given) {
  return titled(title, list(given.map(findingOf).map((each) => [
    element("span", { className: each.severity }, each.severity), " ",
    element("code", {}, each.pointer || "(root)"), " ", ...prose(each.text), " ", element("span", { className: "faint" }, each.rule)])));
}

function showDetail(place) {
  const [row, column] = place.split(".").map(Number), tool = report.tools[row], cell = place && tool?.cells[column];
  byId("detail").hidden = !cell;
  if (!cell) return;
  byId("detail").replaceChildren(
    element("h2", {}, `${tool.name} on ${report.targets[column].name}`),
    faint(`${tool.place}  ${tool.description}`),
    ...(tool.schema === null ? [] : [panes(tool, cell)]),
    ...(cell.examples ? [titled("Counterexamples", element("pre", { className: "plain" }, cell.examples.join("\n")))] : []),
    findings("Findings", cell.findings),
    findings("Changes", cell.changes));
  for (const pre of document.querySelectorAll(".panes pre")) {
    const first = pre.querySelector("mark") ?? pre.querySelector("del, ins");
    if (first) pre.scrollTop = first.offsetTop - pre.offsetTop - pre.clientHeight / 3;
  }
}

// ---- The table

function matches(tool, cell, view) {
  if (view.severity && !cell.findings.some(([severity]) => RANK[severity] >= RANK[view.severity])) return false;
  if (!view.text) return true;
  cell.words ??= [tool.name, tool.description, ...[...cell.findings, ...cell.changes].map(findingOf)
    .map((each) => `${each.rule} ${each.pointer} ${each.text}`)].join(" ").replaceAll("`", "").toLowerCase();
  return cell.words.includes(view.text.toLowerCase());
}

function toolRow(row, columns, view) {
  const tool = report.tools[row];
  return element("tr", {}, element("th", { scope: "row" }, tool.name), ...columns.map((column) => {
    const cell = tool.cells[column], value = `${row}.${column}`;
    return element("td", {}, element("button", { type: "button", tabIndex: -1, value, ariaPressed: value === view.cell },
      verdict(cell.before), " → ", verdict(cell.after), cell.needsRestore ? " †" : "",
      element("small", {}, tool.schema === null ? "" : cell.sizes.map(number).join(" → "))));
  }));
}

const uncheckedRow = (each, columns) => element("tr", {}, element("th", { scope: "row" }, each.name ?? "(unnamed)"),
  element("td", { colSpan: columns.length, className: "unchecked" },
    `Not checked (${each.file}:${each.line}). To check: `, element("code", {}, each.how_to_check)));

let room = PAGE;
function showTable(view) {
  const columns = [...report.targets.keys()].filter((column) => ["", String(column)].includes(view.model));
  const rows = [...report.tools.keys()].filter((row) => columns.some((column) => matches(report.tools[row], report.tools[row].cells[column], view)));
  const unchecked = report.unchecked.filter((each) => view.severity !== "error" && `${each.name} not-checked`.toLowerCase().includes(view.text.toLowerCase()));
  room = Math.max(room, rows.indexOf(parseInt(view.cell)) + 1);
  document.querySelector("thead").replaceChildren(element("tr", {}, element("th", { scope: "col" }, "Tool"),
    ...columns.map((column) => report.targets[column]).map(({ name, models }) =>
      element("th", { scope: "col" }, name, element("small", {}, models.filter((model) => model !== name).join(", "))))));
  document.querySelector("tbody").replaceChildren(...rows.slice(0, room).map((row) => toolRow(row, columns, view)),
    ...unchecked.slice(0, Math.max(room - rows.length, 0)).map((each) => uncheckedRow(each, columns)));
  byId("more").hidden = rows.length + unchecked.length <= room;
  byId("count").value = `${number(rows.length + unchecked.length)} of ${number(report.tools.length + report.unchecked.length)} tools`;
  for (const id of ["headlines", "summaries"]) [...byId(id).children].forEach((each, column) => { each.hidden = !columns.includes(column); });
  makeCurrent(document.querySelector('tbody [aria-pressed="true"]') ?? document.querySelector("tbody button"));
}

// The table is one tab stop; the arrow keys move within it.
let current = null;
function makeCurrent(button) {
  if (current) current.tabIndex = -1;
  current = button;
  if (current) current.tabIndex = 0;
}

function moveFocus(event) {
  const td = event.target.closest("td");
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  if (!td || down === undefined) return;
  byId("matrix").rows[td.parentNode.rowIndex + down]?.cells[td.cellIndex + right]?.querySelector("button")?.focus();
  event.preventDefault();
}

// ---- The view lives in the address, so that it survives a reload and can be sent on

function viewInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const id of FILTERS) byId(id).value = given.get(id) ?? "";
  for (const id of FILTERS) byId(id).value ||= "";  // a choice that the list lacks means all
  return { ...Object.fromEntries(FILTERS.map((id) => [id, byId(id).value])), cell: given.get("cell") ?? "" };
}

let view;
function show() {
  view = viewInAddress();
  showTable(view);
  showDetail(view.cell);
}

function go(change) {
  const isTyping = view.text && change.text;  // Back then undoes the search, and not one letter
  const hash = new URLSearchParams(Object.entries({ ...view, ...change }).filter(([, value]) => value));
  history[isTyping ? "replaceState" : "pushState"](null, "", `#${hash}`);
  show();
}

// ---- Each model

function headline(target, column) {
  const [lead, ...rest] = target.headline;
  const causes = target.causes.map((each) => [
    element("a", { href: `#model=${column}&severity=${each.severity}&text=${each.rule}` }, `${number(each.tools)} tool${each.tools === 1 ? "" : "s"}`),
    ...(each.keyword ? [", ", element("code", {}, each.keyword)] : []), ": ", ...prose(each.meaning)]);
  return element("div", {}, element("h2", {}, target.models.join(", ")), element("p", {}, element("strong", {}, lead)),
    ...(causes.length ? [list(causes)] : []), ...rest.map((text) => faint(...prose(text))),
    ...(target.nextStep ? [element("p", {}, element("strong", {}, "Next: "), ...prose(target.nextStep))] : []));
}

function summary(target) {
  const sections = Object.entries(target.sections).map(([title, tallies]) => titled(title, list(tallies.map((each) => [
    element("code", {}, each.keyword ?? ""), ` ${each.rule}: ${number(each.findings)} in ${number(each.tools)} of the tools `,
    ...(title === "Findings" ? [element("span", { className: each.severity }, each.severity)] : [])]))));
  return element("details", {}, element("summary", {}, `All causes on ${target.name}`), element("div", { className: "columns" }, ...sections));
}

byId("gaps").hidden = !report.gaps.length;
byId("gaps").append(element("strong", {}, "This report is partial."), list(report.gaps.map((gap) => [gap])));
byId("headlines").append(...report.targets.map(headline));
byId("summaries").append(...report.targets.map(summary));
byId("legend").append(...Object.entries(report.meanings).map(([name, meaning]) => element("li", {}, verdict(name), `: ${meaning}`)));
byId("model").append(...report.targets.map((target, column) => element("option", { value: column }, target.models.join(", "))));

byId("filters").addEventListener("input", ({ target }) => { room = PAGE; go({ [target.id]: target.value, cell: "" }); });
byId("matrix").addEventListener("click", ({ target }) => {
  if (!target.closest("button")) return;
  go({ cell: target.closest("button").value });
  byId("detail").focus();
});
byId("matrix").addEventListener("keydown", moveFocus);
byId("matrix").addEventListener("focusin", ({ target }) => makeCurrent(target.closest("button")));
byId("detail").addEventListener("keydown", ({ key }) => { if (key === "Escape") current?.focus(); });
byId("more").addEventListener("click", () => { room += 5 * PAGE; showTable(view); });
addEventListener("popstate", show);
show();
if (view.cell) {
  current?.scrollIntoView({ block: "center" });
  byId("detail").focus();
}
