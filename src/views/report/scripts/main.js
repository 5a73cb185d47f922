// Shows the view that the address names, as in `#claims?status=refused`, and sets up the page's controls.

/** Each draws its view when it is first shown, and may give an element to focus. */
const VIEWS = new Map(Object.entries({ claims: showClaims, sources: showSources, questions: showQuestions, audit: linkExamples }));

function route(event) {
  const [named, query] = location.hash.slice(1).split("?");
  const sections = [...document.querySelectorAll("[data-view]")];
  const shown = sections.find((section) => section.dataset.view === named) ?? sections[0];
  panel.close();
  for (const section of sections) section.hidden = section !== shown;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${shown.dataset.view}` ? "page" : null;
  const target = VIEWS.get(shown.dataset.view)?.(new URLSearchParams(query));
  if (target) {
    target.focus({ focusVisible: true });
    target.scrollIntoView({ block: "center" });
  } else if (event) {
    shown.querySelector("h1").focus();
    scrollTo(0, 0);
  }
}

/** An example in the audit that is a claim opens it. */
function linkExamples() {
  const named = new Map(claims.map((claim) => [claim.id, claim]));
  for (const example of document.querySelectorAll("[data-example]")) {
    if (named.has(example.textContent)) example.replaceWith(claimLink(named.get(example.textContent)));
  }
}

function setDark(isDark) {
  document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  byId("theme").ariaPressed = isDark;
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setDark(prefersDark.matches);
byId("theme").onclick = () => setDark(byId("theme").ariaPressed !== "true");

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  history.pushState(null, "", "#claims");
  route();
  filters.elements.search.focus();
});
addEventListener("hashchange", route);

setDark(prefersDark.matches);
document.body.classList.add("routed");
route();
