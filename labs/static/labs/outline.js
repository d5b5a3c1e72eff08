// The outline: folded on a narrow screen, and marking the part that is being read.

const outline = document.getElementById("outline");
const narrow = matchMedia("(max-width: 74rem)");
narrow.onchange = () => (outline.open = !narrow.matches);
narrow.onchange();

let request = 0;

export function markPlace() {
  request ||= requestAnimationFrame(() => {
    request = 0;
    const links = [...outline.querySelectorAll("a")];
    const top = link => document.getElementById(link.hash.slice(1))?.getBoundingClientRect().top;
    const current = links.findLast(link => top(link) < innerHeight / 2);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  });
}

addEventListener("scroll", markPlace, { passive: true });
