// Readies the page for printing, which can neither unfold nor scroll.

let unfolded = [];

addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll(".prose details:not([open]), .response .callout details:not([open])")];
  for (const details of unfolded) details.open = true;
  for (const box of document.querySelectorAll("textarea")) {
    box.after(Object.assign(document.createElement("div"), { className: "printed words", textContent: box.value }));
  }
});

addEventListener("afterprint", () => {
  for (const details of unfolded) details.open = false;
  for (const copy of document.querySelectorAll(".printed")) copy.remove();
});
