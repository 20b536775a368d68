const search = document.getElementById("search");
const found = document.getElementById("found");
document.getElementById("contents").open = matchMedia("(min-width: 60rem)").matches;

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

search.addEventListener("input", () => {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const hits = PAGES.map(([name, label, text]) => ({ name, label, text, lower: text.toLowerCase() }))
    .filter(({ lower }) => words.length && words.every((word) => lower.includes(word)))
    .sort((a, b) => b.lower.split(words[0]).length - a.lower.split(words[0]).length)
    .map(({ name, label, text, lower }) => {
      const link = Object.assign(element("a", label), { href: `${name}.html` });
      const start = Math.max(0, lower.indexOf(words[0]) - 40);
      return element("li", link, element("small", `…${text.slice(start, start + 120)}…`));
    });
  found.replaceChildren(...(words.length && !hits.length ? [element("li", "Nothing found.")] : hits));
});
