// What the parts of the page share. Data only ever becomes text nodes, never
// markup, so nothing in a source or in a program's output can act.
const data = JSON.parse(document.getElementById("data").textContent);
const report = data.report;
const sources = new Map(data.sources.map(file => [file.name, file.text.split(/\r?\n/)]));
const sites = data.profile.sites.filter(site => site.operation !== "load");
const allOperations = sites.reduce((sum, site) => sum + site.count, 0);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    if (typeof value === "function")
      node[name] = value;
    else
      node.setAttribute(name, value);
  for (const child of children.flat(Infinity))
    if (child || child === 0)
      node.append(child);
  return node;
}
const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const section = (id, title, ...children) =>
  html("section", {id}, html("h2", {}, title), children);
const table = (heads, rows) =>
  html("table", {},
       heads.length > 0 && html("tr", {}, heads.map(head => html("th", {}, head))),
       rows.map(row => html("tr", {}, row.map(cell => html("td", {}, cell)))));

/** Sets what stands between backquotes as code. */
const prose = text =>
  text.split("`").map((part, index) => index % 2 ? html("code", {}, part) : part);
const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
/** JSON has null for a number that is not finite. */
const small = value =>
  value === null ? "∞" : value === 0 ? "0" : Number(value).toExponential(1);
const percent = share =>
  share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
const times = speed => `${speed.estimate.toFixed(2)}×`;

function placeLink(where) {
  const text = where.file ? `${where.file}:${where.line}` : "";
  if (!sources.has(where.file))
    return text;
  return html("a", {href: "#source", onclick: () => showLine(where.file, where.line)}, text);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key))
      groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const sitesByFile = groupBy(sites, site => site.where.file);
const shareOf = some => some.reduce((sum, site) => sum + site.count, 0) / allOperations;
const worstErrorOf = some => some.reduce((worst, site) => Math.max(worst, site.maxError || 0), 0);
