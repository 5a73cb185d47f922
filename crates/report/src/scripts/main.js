// Sets up the controls of the whole page, and draws what the address names.

// An example in the audit that is a claim opens it.
views.set("audit", () => {
  for (const example of document.querySelectorAll("[data-example]")) {
    if (claimsById.has(example.textContent)) example.replaceWith(claimLink(claimsById.get(example.textContent)));
  }
});

function setDark(isDark) {
  document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  byId("theme").ariaPressed = isDark;
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setDark(prefersDark.matches);
byId("theme").onclick = () => setDark(byId("theme").ariaPressed !== "true");

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select, textarea")) return;
  event.preventDefault();
  go(addressOf(document.querySelector("nav a[href^='#claims']").getAttribute("href")));
  filters.elements.search.focus();
});

setDark(prefersDark.matches);
const [isFirstVisit, target] = [!history.state, go(address, { replace: true })];
if (target && isFirstVisit) arriveAt(target);
