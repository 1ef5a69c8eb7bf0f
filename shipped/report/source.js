// The original source, coloured by cost and by error, and each site's record.
const sitesById = groupBy(sites, site => site.id);
const faultsBySite = groupBy(data.faults, fault => fault.site);
const digitsOf = site => site.format === "float" ? 24 : 53;
const fileChoice = html("select", {"aria-label": "File", onchange: () => showFile(fileChoice.value)});
const linePane = html("div", {id: "lines", class: "code"});
const sitePane = html("div", {id: "sites"});
let shownFile = null;

function histogram(title, axis, counts) {
  if (!counts)
    return null;
  const most = Math.max(...counts), all = counts.reduce((a, b) => a + b);
  const width = 200 / Math.max(counts.length, 12);
  return svg("svg", {class: "histogram", viewBox: "0 0 216 92", width: 216, role: "img", "aria-label": title},
    svg("text", {x: 4, y: 11}, title),
    counts.map((count, at) => {
      const height = Math.max(1, 44 * count / most);
      return count > 0 &&
        svg("rect", {x: 4 + at * width, y: 62 - height, width: 0.85 * width, height},
            svg("title", {}, `${at}: ${percent(count / all)}`));
    }),
    svg("line", {x1: 4, x2: 204, y1: 62, y2: 62}),
    svg("text", {x: 4, y: 74}, "0"),
    svg("text", {x: 204, y: 74, "text-anchor": "end"}, Math.max(counts.length, 12) - 1),
    svg("text", {x: 104, y: 86, "text-anchor": "middle"}, axis));
}

const siteLink = site =>
  [html("code", {}, site.name || site.operation), " at ", placeLink(site.where)];

function findSite(id, like) {
  const found = sitesById.get(id) ?? [];
  return found.find(site => site.format === like.format) ?? found[0];
}

/** The sites through which the worst instance got its error, earliest first. */
function flowInto(site) {
  const chain = [site];
  for (let next = site; chain.length < 10;) {
    next = findSite((next.worst ?? next.mostCancelled)?.origin, next);
    if (!next || chain.includes(next))
      break;
    chain.unshift(next);
  }
  const others = (site.producers ?? []).map(id => findSite(id, site)).filter(Boolean);
  return [
    chain.length > 1 && [html("p", {}, "Its error flows in through:"),
      html("ol", {class: "flow"}, chain.map(step =>
        html("li", {}, siteLink(step), `, error ${small(step.maxError || 0)}`,
             step.maxCancelledBits && `, cancels ${step.maxCancelledBits} bits`)))],
    others.length > 0 && html("p", {class: "faint"}, "Operands come from ",
      others.slice(0, 8).map((other, at) => [at > 0 && ", ", other === site ? "itself" : siteLink(other)]),
      others.length > 8 && ` and ${others.length - 8} more`, ".")];
}

function siteView(site) {
  const faults = (faultsBySite.get(site.id) ?? []).filter(fault => fault.format === site.format);
  return html("div", {class: "site"},
    html("h3", {}, html("code", {}, site.name || site.operation),
         ` in ${site.format}, column ${site.where.column}`),
    html("p", {}, `${counted(site.count, "instance")}; error up to ${small(site.maxError || 0)}`,
         site.maxMagnitude && `; sizes ${small(site.minMagnitude)} to ${small(site.maxMagnitude)}`, "."),
    site.macro && html("p", {}, "From the macro at ", placeLink(site.macro), "."),
    faults.map(fault => [html("p", {class: "bad"}, `${fault.text} [${fault.rule}]`),
                         fault.example && html("p", {}, html("code", {}, fault.example))]),
    html("div", {class: "charts"},
         histogram("Round-off in float", "bits below the largest possible", site.roundOff),
         histogram("Gap between addends", "difference of exponents", site.exponentGap),
         histogram("Cancellation", "leading bits lost", site.cancelled)),
    flowInto(site));
}

function heat(colour, strength, text) {
  const cell = html("span", {class: "heat"}, text);
  cell.style.background = `rgb(var(--${colour}) / ${0.08 + 0.62 * Math.min(strength, 1)})`;
  return cell;
}

const sitesByLine = file => groupBy(sitesByFile.get(file) ?? [], site => site.where.line);

function showFile(file) {
  if (file === shownFile)
    return;
  fileChoice.value = shownFile = file;
  const byLine = sitesByLine(file);
  const cell = text => html("span", {class: "heat"}, text);
  // An error counts by the share of its format's digits that it takes.
  const lostOf = site => site.maxError ? 1 + Math.log2(site.maxError) / digitsOf(site) : 0;
  const rows = sources.get(file).map((text, index) => {
    const ran = byLine.get(index + 1), number = html("span", {class: "number"}, index + 1);
    if (!ran)
      return html("div", {}, cell(""), cell(""), number, text);
    const choose = () => showLine(file, index + 1, false);
    return html("div", {class: "ran", tabindex: 0, onclick: choose, onfocus: choose},
      heat("cost", Math.sqrt(3 * shareOf(ran)), percent(shareOf(ran))),
      heat("error", Math.max(0, ...ran.map(lostOf)), small(worstErrorOf(ran))), number, text);
  });
  linePane.replaceChildren(html("div", {class: "head"}, cell("cost"), cell("error")));
  fill(linePane, {}, rows);
  sitePane.replaceChildren();
}

function showLine(file, line, scrolls = true) {
  showFile(file);
  const row = linePane.children[line];
  linePane.querySelector(".chosen")?.classList.remove("chosen");
  row?.classList.add("chosen");
  if (row && scrolls)
    linePane.scrollTop = row.offsetTop - linePane.clientHeight / 3;
  const isAtFault = site => +faultsBySite.has(site.id);
  const ran = (sitesByLine(file).get(line) ?? [])
    .sort((a, b) => isAtFault(b) - isAtFault(a) || a.where.column - b.where.column);
  sitePane.replaceChildren(...ran.map(siteView));
  if (ran.length === 0)
    sitePane.append(html("p", {class: "faint"}, "No profiled operation ran on this line."));
}

function sourceView() {
  const shareOfFile = file => shareOf(sitesByFile.get(file) ?? []) || 0;
  fill(fileChoice, {}, [...sources.keys()].sort((a, b) => shareOfFile(b) - shareOfFile(a))
    .map(file => html("option", {value: file}, `${file} (${percent(shareOfFile(file))})`)));
  return sources.size > 0 && section("source", "Source",
    html("p", {}, fileChoice, html("span", {class: "faint"},
      " Before the patch. Cost is the share of all operations; error is the largest relative " +
      "distance from the shadow value. Choose a line to see its operations.")),
    html("div", {class: "split"}, linePane, sitePane));
}

function faultsView() {
  const rows = data.faults.map(fault => [placeLink(sitesById.get(fault.site)[0].where),
                                         [fault.text, " ", html("span", {class: "faint"}, `[${fault.rule}]`)]]);
  return rows.length > 0 && section("faults", "Where digits are lost", table([], rows.slice(0, 12)),
    rows.length > 12 && html("details", {}, html("summary", {class: "faint"}, `${rows.length - 12} more`),
                             table([], rows.slice(12))));
}

/** Opens at the worst fault, or else at the busiest site. */
function showFirstLine() {
  const first = [...data.faults.map(fault => sitesById.get(fault.site)[0]),
                 ...[...sites].sort((a, b) => b.count - a.count)]
    .find(site => sources.has(site.where.file));
  if (first)
    showLine(first.where.file, first.where.line);
  else if (sources.size > 0)
    showFile(fileChoice.value);
}
