// Draws a claim's proofs as trees. A branch is built when it is first unfolded.

const TRUTHS = {
  certain: { sign: "✓", tone: "accepted", name: "holds" },
  possible: { sign: "?", tone: "unknown", name: "is open" },
  false: { sign: "✕", tone: "refused", name: "does not hold" },
  unreached: { sign: "·", tone: "neutral", name: "was not reached" },
};

const FOLDS = { repeated: "as shown elsewhere", too_deep: "“groundrules explain” goes deeper" };

const childrenOf = (node, claim) => node.children.map((place) => claim.nodes[place]);

/** Each number in a step's text is a blank, which the claim fills. */
const filled = (number, claim) => claim.text(number).replace(/\d+/g, (blank) => claim.text(claim.packed.fills[blank]));

function proofs(claim) {
  if (!claim.packed.roots) {
    return element("p.quiet", "The proof is left out of this report. ", element("code", "groundrules explain"), " shows it.");
  }
  return claim.packed.roots.map((place) => {
    const root = claim.nodes[place];
    const heading = [element("strong", filled(root.statement, claim)), remarks(root, claim)];
    const tree = branch(heading, root, claim);
    tree.classList.add("root");
    tree.unfold?.();
    return tree;
  });
}

function remarks(step, claim) {
  const all = [filled(step.note, claim), filled(step.at, claim), FOLDS[step.folded]];
  return [" ", element("bdi.remark", all.filter(Boolean).join(" · "))];
}

function drawNode(node, claim) {
  if (node.kind === "rule") {
    const says = element("p.says", isolated(claim.text(node.says) || "By the rule at"), " ", element("bdi.remark", claim.text(node.at)));
    return element("div.rule", says, childrenOf(node, claim).map((child) => drawNode(child, claim)));
  }
  const { sign, tone, name } = TRUTHS[node.truth];
  const truth = element(`span.truth.${tone}`, { role: "img", ariaLabel: name, title: name }, sign);
  const statement = element("code", filled(node.statement, claim));
  const [rule] = childrenOf(node, claim);
  const isByOneRule = node.truth !== "false" && !node.negated && rule?.kind === "rule" && node.children.length === 1;
  if (!isByOneRule || !claim.text(rule.says)) return branch([truth, statement, remarks(node, claim)], node, claim);
  // The rule's own sentence leads, so that a folded proof reads without any Datalog.
  const formal = element("span.formal", statement, " ", element("bdi.remark", claim.text(rule.at)), remarks(node, claim));
  return branch([truth, isolated(claim.text(rule.says)), formal], rule, claim);
}

function branch(line, node, claim) {
  if (node.children.length === 0) return element("div.step", line);
  const below = element("div.below");
  const details = element("details", element("summary.step", line), below);
  const build = () => below.hasChildNodes() || fill(below, childrenOf(node, claim).map((child) => drawNode(child, claim)));
  details.addEventListener("toggle", build);
  details.unfold = () => {
    build();
    details.open = true;
  };
  return details;
}

function unfoldAll(parent) {
  for (let closed; (closed = parent.querySelectorAll("details:not([open])")).length > 0; ) {
    closed.forEach((details) => details.unfold());
  }
}
