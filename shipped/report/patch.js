// The patch, with the reasons beside each hunk.
function parsePatch(patch) {
  const hunks = [];
  let file = "", hunk = {oldLeft: 0, newLeft: 0};
  for (const text of patch.split(/\r?\n/)) {
    const head = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(text);
    if (hunk.oldLeft + hunk.newLeft > 0 && text[0] !== "\\") {
      hunk.lines.push({text, number: hunk.next});
      if (text[0] !== "+") {
        ++hunk.next;
        --hunk.oldLeft;
      }
      if (text[0] !== "-")
        --hunk.newLeft;
    } else if (text.startsWith("+++ ")) {
      file = text.replace(/^\+\+\+ "?b\/|"?\t?$/g, "");
    } else if (head) {
      hunk = {file, lines: [], isNew: head[1] === "0", next: +head[1],
              oldLeft: +(head[2] ?? 1), newLeft: +(head[3] ?? 1)};
      hunks.push(hunk);
    }
  }
  return hunks;
}

/** A remark stands at a change, or at the head of the function that holds it. */
function reasonsFor(hunk) {
  const changed = hunk.lines.filter(line => line.text[0] !== " ");
  const first = changed[0].number, last = changed.at(-1).number;
  const above = (sources.get(hunk.file) ?? []).slice(0, first - 1);
  const start = above.findLastIndex(line => line.startsWith("}")) + 2;
  const here = report.changed.filter(said => said.file === hunk.file);
  const enclosing = here.filter(said => said.line >= start && said.line < first)
    .sort((a, b) => b.line - a.line).slice(0, 1);
  const near = [...enclosing, ...here.filter(said => said.line >= first && said.line <= last)];
  if (near.length > 0)
    return near;
  // A prototype or a caller names what has changed.
  const words = new Set(changed.flatMap(line => line.text.match(/\w+/g) ?? []));
  return report.changed.filter(said => words.has(/(\w+)`/.exec(said.subject)?.[1]));
}

function hunkView(hunk) {
  const code = html("div", {class: "code"}, hunk.lines.map(({text, number}) =>
    html("div", {class: {"+": "added", "-": "removed"}[text[0]] ?? ""},
         html("span", {class: "number"}, text[0] === "+" ? "" : number), text)));
  if (hunk.isNew)
    return html("details", {class: "hunk"},
      html("summary", {}, `${hunk.file}: new, with the ${counted(hunk.lines.length, "line")} ` +
                          "of generated code that the changes call"), code);
  const first = hunk.lines[0].number;
  const ran = (sitesByFile.get(hunk.file) ?? [])
    .filter(site => site.where.line >= first && site.where.line < hunk.next);
  const reasons = reasonsFor(hunk);
  return html("div", {class: "hunk split"}, code, html("div", {},
    html("p", {}, placeLink({file: hunk.file, line: first})),
    reasons.map(said => html("p", {class: "reason"}, prose(said.subject), ": ", prose(said.text))),
    reasons.length === 0 &&
      html("p", {class: "reason"}, "The other changes need it: it declares or includes what they use."),
    ran.length > 0 && html("p", {class: "faint"},
      `In the original, these lines ran ${percent(shareOf(ran))} of the operations, ` +
      `with errors up to ${small(worstErrorOf(ran))}.`)));
}

const patchView = () =>
  data.patch && section("patch", "The patch", parsePatch(data.patch).map(hunkView));
