// Choosing a clip in the story graph highlights its links and lists the reason for each.
const svg = document.querySelector("#graph");
const graph = svg && JSON.parse(document.querySelector("#graph-data").textContent);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const nodeOf = (id) => graph.nodes.find((node) => node.id === id);

function thumbnail(id) {
  const src = svg.querySelector(`[data-clip="${id}"] image`).getAttribute("href");
  return element("img", { src, alt: nodeOf(id).label });
}

function reasonRow({ first, second, text }) {
  return element("li", {}, element("span", { className: "thumbnails" }, thumbnail(first), thumbnail(second)), text);
}

function choose(id) {
  const node = nodeOf(id);
  const links = graph.links.filter(({ one, other }) => one === id || other === id);
  const near = new Set([id, ...links.flatMap(({ one, other }) => [one, other])]);
  for (const drawn of svg.querySelectorAll(".node")) {
    drawn.classList.toggle("faded", !near.has(Number(drawn.dataset.clip)));
  }
  for (const line of svg.querySelectorAll("line")) {
    line.classList.toggle("highlighted", line.dataset.ends.split(" ").includes(String(id)));
  }
  const cluster = node.cluster ? `Cluster ${node.cluster}` : "Isolated";
  document.querySelector("#selection").replaceChildren(
    element("strong", {}, node.label),
    element("p", { className: "muted" }, `${cluster} · ${node.story ? `in “${node.story}”` : "in no story"}`),
    element("ul", { className: "reasons" }, ...links.flatMap((link) => link.reasons.map(reasonRow))),
  );
}

for (const event of ["click", "focusin"]) {
  svg?.addEventListener(event, ({ target }) => {
    const node = target.closest(".node");
    if (node) choose(Number(node.dataset.clip));
  });
}
