"use strict";
const report = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const MARKS = { fine: "✓", loosened: "~", hidden: "?", rejected: "✕" };
const RANK = { note: 1, warning: 2, error: 3 };

// Strings become text nodes, so nothing in the data is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}
const verdict = (name) => element("span", { className: name }, `${MARKS[name]} ${name}`);
const list = (items) => (items.length ? element("ul", {}, ...items) : element("p", { className: "faint" }, "None."));
const titled = (title, ...content) => element("div", {}, element("h3", {}, title), ...content);

// A schema as lines, each with a key that is equal wherever the same value stands at the same path.
function lines(value, path = "", label = "", depth = 0, out = []) {
  const isFlat = value === null || typeof value !== "object" || !Object.keys(value).length ||
    (Array.isArray(value) && value.every((item) => item === null || typeof item !== "object"));
  if (isFlat) {
    const text = JSON.stringify(value);
    out.push({ depth, text: label + text, key: path + (text === "{}" ? "" : `=${text}`) });
    return out;
  }
  const isArray = Array.isArray(value);
  out.push({ depth, text: label + (isArray ? "[" : "{"), key: path });
  for (const [name, item] of Object.entries(value)) {
    lines(item, `${path}/${JSON.stringify(name)}`, isArray ? "" : `${JSON.stringify(name)}: `, depth + 1, out);
  }
  out.push({ depth, text: (isArray ? "]" : "}"), key: path });
  return out;
}

function pane(title, caption, own, other, mark) {
  const keys = new Set(other.map((line) => line.key));
  const pre = element("pre", { tabIndex: 0, ariaLabel: title });
  for (const line of own) {
    const row = pre.appendChild(element(keys.has(line.key) ? "span" : mark, {}, line.text));
    row.style.setProperty("--depth", Math.min(line.depth, 14));
  }
  return titled(title, element("p", { className: "faint" }, caption), pre);
}

function finding(each, text) {
  return element("li", {}, element("span", { className: each.severity }, each.severity), " ",
    element("code", {}, each.pointer || "(root)"), ` ${text} `, element("span", { className: "faint" }, each.rule));
}

function examples(found) {
  const one = (label, key) => found[key] === null ? [] : [element("li", {}, `${label}, the model may send `,
    element("code", {}, JSON.stringify(found[key])), `. Refused: ${found[`${key}_fault`]}`)];
  return titled("Counterexamples", list([...one("As sent", "as_sent"), ...one("After transform", "transformed")]));
}

let chosen = null;
function open(button, tool, cell) {
  chosen?.setAttribute("aria-pressed", "false");
  (chosen = button).setAttribute("aria-pressed", "true");
  const written = lines(tool.schema), seen = lines(cell.seen), transformed = lines(cell.transformed);
  const detail = byId("detail");
  detail.replaceChildren(
    element("h2", {}, `${tool.tool} on ${cell.target}`),
    element("p", { className: "faint" }, `${tool.file}${tool.line ? `:${tool.line}` : ""}  ${tool.description}`),
    element("div", { className: "panes" },
      pane("As written", "− does not reach the model", written, seen, "del"),
      pane("As the model sees it", cell.as_sent === "rejected" ? "✕ only if the request gets through" : "+ differs from what was written", seen, written, "ins"),
      cell.transformed === null
        ? titled("After transform", element("p", {}, "This schema cannot be transformed."))
        : pane("After transform", "+ rewritten or added", transformed, written, "ins")),
    ...(cell.examples ? [examples(cell.examples)] : []),
    titled("Findings", list(cell.findings.map((each) => finding(each, each.message)))),
    titled("Changes", list(cell.changes.map((each) => finding(each, each.remedy ?? each.message)))));
  detail.hidden = false;
  detail.focus();
}

const rows = report.tools.map((tool) => {
  const cells = tool.cells.map((cell) => {
    const button = element("button", { type: "button", tabIndex: -1, onclick: () => open(button, tool, cell) },
      verdict(cell.as_sent), " → ", verdict(cell.after_transform), cell.needs_restore ? " †" : "");
    button.setAttribute("aria-pressed", "false");
    const words = cell.findings.map((each) => `${each.rule} ${each.pointer} ${each.message}`);
    return {
      td: element("td", {}, button),
      worst: cell.findings.reduce((worst, each) => Math.max(worst, RANK[each.severity]), 0),
      words: [tool.tool, tool.file, tool.description, ...words].join(" ").toLowerCase(),
    };
  });
  return { cells, tr: element("tr", {}, element("th", { scope: "row" }, tool.tool), ...cells.map((cell) => cell.td)) };
});

const heads = report.targets.map((column) => element("th", { scope: "col" }, column.target,
  element("small", {}, column.models.filter((model) => model !== column.target).join(", "))));

const summaries = report.targets.map((column) => {
  const spread = (counts) => Object.entries(counts).filter(([, n]) => n).map(([name, n]) => `${n} ${name}`).join(", ");
  const tallies = (title, items) => titled(title, list(items.map((each) => element("li", {},
    element("code", {}, each.keyword ?? ""), ` ${each.rule}: ${each.findings} in ${each.tools} of ${rows.length} tools `,
    ...(title === "Findings" ? [element("span", { className: each.severity }, each.severity)] : [])))));
  return element("div", {}, element("h2", {}, column.target),
    element("p", {}, `As sent: ${spread(column.as_sent)}. After transform: ${spread(column.after_transform)}. ` +
      `Size: ${column.bytes_before} bytes before, ${column.bytes_after} after.`),
    element("div", { className: "columns" },
      tallies("Findings", column.findings), tallies("Rescued", column.rescued), tallies("Still lost", column.lost)));
});

// The table is one tab stop; the arrow keys move within it.
let current = null;
function makeCurrent(button) {
  if (current) current.tabIndex = -1;
  current = button;
  if (current) current.tabIndex = 0;
}

function filter() {
  const model = byId("model").value, least = RANK[byId("severity").value] ?? 0, text = byId("text").value.toLowerCase();
  const isShown = (index) => model === "" || Number(model) === index;
  heads.forEach((head, index) => { head.hidden = summaries[index].hidden = !isShown(index); });
  for (const { tr, cells } of rows) {
    cells.forEach((cell, index) => { cell.td.hidden = !isShown(index); });
    tr.hidden = !cells.some((cell, index) => isShown(index) && cell.worst >= least && cell.words.includes(text));
  }
  byId("count").value = `${rows.filter((row) => !row.tr.hidden).length} of ${rows.length} tools`;
  makeCurrent(document.querySelector("tbody tr:not([hidden]) td:not([hidden]) button"));
}

function neighbour(node, direction) {
  do node = node[direction]; while (node?.hidden);
  return node;
}

byId("matrix").addEventListener("keydown", (event) => {
  const td = event.target.closest("td");
  const direction = { ArrowUp: "previous", ArrowLeft: "previous", ArrowDown: "next", ArrowRight: "next" }[event.key];
  if (!td || !direction) return;
  const isVertical = event.key === "ArrowUp" || event.key === "ArrowDown";
  const next = neighbour(isVertical ? td.parentNode : td, `${direction}ElementSibling`);
  (isVertical ? next?.children[td.cellIndex] : next)?.querySelector("button")?.focus();
  event.preventDefault();
});
byId("matrix").addEventListener("focusin", (event) => makeCurrent(event.target.closest("button")));
byId("detail").addEventListener("keydown", (event) => { if (event.key === "Escape") chosen.focus(); });
byId("filters").addEventListener("input", filter);

byId("legend").append(...Object.entries(report.meanings).map(([name, meaning]) => element("li", {}, verdict(name), `: ${meaning}`)));
byId("model").append(...report.targets.map((column, index) => element("option", { value: index }, column.models.join(", "))));
document.querySelector("thead").append(element("tr", {}, element("th", { scope: "col" }, "Tool"), ...heads));
for (const row of rows) document.querySelector("tbody").append(row.tr);
byId("summaries").append(...summaries);
filter();
