// What was measured: the figures, the table for each input, and the plot.
const versions = report ? report.inputs.flatMap(input => input.versions) : [];

function cards() {
  const card = (figure, label) => html("div", {}, html("b", {}, figure), label);
  const own = versions.filter(row => row.version === "this patch");
  const timed = own.find(row => row.speedUp);
  return html("div", {class: "cards"},
    timed && card(times(timed.speedUp), "the speed of the original"),
    own.length > 0 && card(small(Math.max(...own.map(row => row.error))),
                           `worst error, of ${small(report.tolerance)} allowed`),
    own.length > 0 && card(counted(report.edits, "edit"), `in ${counted(report.files, "file")}`),
    report && card(counted(report.builds, "build"), `in ${report.seconds.toFixed(0)} s`),
    card(allOperations.toLocaleString("en"),
         `operations profiled, at ${counted(sites.length, "site")}`));
}

function inputTable(input) {
  const speedOf = speed => speed &&
    times(speed) + (speed.low > 0 && speed.low < speed.high
                      ? ` (${speed.low.toFixed(2)} to ${speed.high.toFixed(2)})` : "");
  const verdictOf = row => row.passed
    ? [html("span", {class: "good"}, "passes"), row.worstField && `; worst in ${row.worstField}`]
    : [html("span", {class: "bad"}, "fails"), ": ", prose(row.veto)];
  return [
    html("h3", {}, input.check ? "Check " : "Run ", html("code", {}, input.command)),
    table(["version", "speed", "error", "verdict"],
          input.versions.map(row => [row.version, speedOf(row.speedUp),
                                     small(row.ownError ?? row.error), verdictOf(row)])),
    html("details", {}, html("summary", {class: "faint"}, counted(input.fields.length, "output field")),
         table([], input.fields.map(field => [field.treatment, counted(field.count, "value"),
                                              field.name])))];
}

/** Error runs to the right, on a scale of powers of ten that starts with 0. */
function plot() {
  const points = report.tradeOff.map(point => ({
    ...point, label: point.delivered ? "this patch" : point.plan,
    kind: point.delivered ? "delivered" : ""}));
  for (const row of report.inputs[0]?.versions ?? [])
    if (row.speedUp && row.version !== "this patch" &&
        !points.some(point => point.speedUp.estimate === row.speedUp.estimate))
      points.push({...row, label: row.version, kind: row.passed ? "" : "failed"});
  const original = versions.find(row => row.version === "original");
  const shown = points.filter(point => point.error !== null);
  if (shown.length === 0)
    return null;
  shown.push({label: "original", speedUp: {estimate: 1}, kind: original ? "failed" : "",
              error: original ? original.error ?? 1 : report.inheritedError ?? 0});

  const powers = [report.tolerance, ...shown.map(point => point.error)]
    .filter(error => error > 0).map(Math.log10);
  const least = Math.floor(Math.min(-1, ...powers)) - 1;
  const most = Math.ceil(Math.max(least + 2, ...powers) + 0.01);
  const fastest = Math.max(...shown.map(({speedUp}) => Math.max(speedUp.estimate, speedUp.high || 0)));
  const step = [0.25, 0.5, 1, 2, 5, 10, 20].find(size => fastest / size < 6) ?? fastest / 5;
  const top = step * Math.floor(fastest / step + 1.3);
  const x = error => 60 + 370 * (error > 0 ? (Math.log10(error) - least) / (most - least) : 0);
  const y = speed => 230 - 215 * speed / top;
  const label = (at, height, anchor, text) =>
    svg("text", {x: at, y: height, "text-anchor": anchor}, text);

  const parts = [label(x(0), 246, "middle", "0"), label(245, 264, "middle", "error")];
  for (let speed = 0; speed <= top; speed += step)
    parts.push(svg("line", {x1: 44, x2: 440, y1: y(speed), y2: y(speed)}),
               label(38, y(speed) + 4, "end", `${+speed.toFixed(2)}×`));
  for (let power = most; power > least; power -= Math.ceil((most - least) / 7))
    parts.push(label(x(10 ** power), 246, "middle", `1e${power}`));
  const limit = x(report.tolerance);
  parts.push(svg("line", {class: "limit", x1: limit, x2: limit, y1: y(0), y2: y(top)}),
             label(limit, 10, "middle", "tolerance"));
  const taken = [];
  for (const {error, speedUp, kind, label: name} of shown) {
    const [at, height] = [x(error), y(speedUp.estimate)];
    if (speedUp.low > 0)
      parts.push(svg("line", {class: "interval", x1: at, x2: at, y1: y(speedUp.low), y2: y(speedUp.high)}));
    let textHeight = height - 7;
    while (taken.some(([left, base]) => Math.abs(left - at) < 80 && Math.abs(base - textHeight) < 12))
      textHeight += 12;
    taken.push([at, textHeight]);
    parts.push(svg("circle", {class: kind, cx: at, cy: height, r: 4.5},
                   svg("title", {}, `${name}: ${times(speedUp)}, error ${small(error)}`)),
               at > 360 ? label(at - 7, textHeight, "end", name) : label(at + 7, textHeight, "start", name));
  }
  return [html("h3", {}, "Error against speed"),
          svg("svg", {id: "plot", viewBox: "0 0 450 270", role: "img",
                      "aria-label": "Error against speed"}, parts)];
}

function evidence() {
  const gains = Object.entries(report.contributions);
  return section("evidence", "Evidence", html("div", {class: "split"},
    html("div", {}, report.inputs.map(inputTable),
         gains.length > 0 && [html("h3", {}, "What each strategy adds to the others"),
                              table([], gains.map(([name, gain]) => [name, `${gain.toFixed(2)}×`]))],
         report.timeLeft.length > 0 && [html("h3", {}, "Where the patched program's time is left"),
           table([], report.timeLeft.map(({place, share}) => [percent(share), prose(place)]))]),
    html("div", {}, plot())));
}

function remarks(id, title, list) {
  return list.length > 0 && section(id, title,
    table([], list.map(said => [placeLink(said), [prose(said.subject), ": ", prose(said.text)]])));
}
