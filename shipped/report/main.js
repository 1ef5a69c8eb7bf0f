// Puts the page together. A profile alone has no report and no patch.
const sections = [
  report && [evidence(), patchView(), remarks("review", "To review", report.toReview),
             remarks("stayed", "What stayed, and why", report.stayed)],
  faultsView(), sourceView(),
  remarks("native", "Not profiled", data.profile.uninstrumented.map(
    ({where, reason}) => ({...where, subject: "no shadows", text: reason})))
].flat().filter(Boolean);

fill(document.querySelector("main"), {}, [
  html("div", {class: "faint"}, "amp-rewrite"),
  html("h1", {}, prose(data.headline)),
  report?.notes.map(note => html("p", {}, prose(note))),
  cards(),
  html("nav", {}, sections.map(part => html("a", {href: `#${part.id}`}, part.firstChild.textContent))),
  sections]);
showFirstLine();
document.getElementById("screen").open = false;
