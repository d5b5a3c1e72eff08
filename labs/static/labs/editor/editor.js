// The editor's page: CodeMirror, and the buttons around it.
import * as cm from "../vendor/codemirror.min.js";
import { ask, byId, make } from "./asking.js";
import * as keeping from "./keeping.js";
import { follow, look, preview, start } from "./preview.js";

const QUIET = 500;
let timer;

const view = new cm.EditorView({
  doc: keeping.recovered(),
  parent: byId("text"),
  extensions: [
    cm.basicSetup,
    // Escape and then Tab leaves the editor.
    cm.keymap.of([cm.indentWithTab, { key: "Mod-s", run: () => (keeping.save(), true) }]),
    cm.yamlFrontmatter({ content: cm.markdown({ codeLanguages: word => (keeping.state.blocks.includes(word) ? cm.yamlLanguage : null) }) }),
    cm.syntaxHighlighting(cm.classHighlighter),
    cm.lintGutter(),
    cm.EditorView.lineWrapping,
    cm.EditorView.contentAttributes.of({ "aria-label": "The lab’s text. Press Escape, then Tab, to leave it.", tabindex: "0" }),
    cm.EditorView.updateListener.of(({ docChanged, selectionSet }) => {
      if (selectionSet) follow(cursorLine());
      if (!docChanged) return;
      keeping.noteChange();
      clearTimeout(timer);
      timer = setTimeout(() => (keeping.save(), look()), QUIET);
    }),
  ],
});

const read = () => view.state.doc.toString();
const cursorLine = () => view.state.doc.lineAt(view.state.selection.main.head).number;
const lineAt = number => view.state.doc.line(Math.min(Math.max(number, 1), view.state.doc.lines));
const write = text => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });

function goTo(number) {
  const { from } = lineAt(number);
  view.dispatch({ selection: { anchor: from }, effects: cm.EditorView.scrollIntoView(from, { y: "center" }) });
  view.focus();
}

/** Replace the text with the server's answer, unless more was typed while it came. */
async function rewrite(fields) {
  const before = read();
  const { status, body } = await ask(fields);
  if (status !== 200) return void (byId("saved").textContent = body.detail);
  if (read() !== before) return;
  write(body.source);
  goTo(body.line ?? 1);
}

preview.addEventListener("line", ({ detail }) => goTo(detail));
preview.addEventListener("looked", ({ detail }) => {
  if (detail.title) document.querySelector("h1").textContent = detail.title;
  const marks = detail.problems.map(([at, message]) => ({ from: lineAt(at).from, to: lineAt(at).to, severity: "error", message }));
  view.dispatch(cm.setDiagnostics(view.state, marks));
});

byId("insert").onclick = () => rewrite({ do: "insert", source: read(), sample: byId("sample").value, line: cursorLine() });
for (const [button, input, action] of [["open", "lab-file", "open"], ["add-notebook", "notebook-file", "notebook"]]) {
  byId(button).onclick = () => byId(input).click();
  byId(input).onchange = async ({ target }) => {
    if (target.files[0]) await rewrite({ do: action, file: target.files[0], source: read() });
    target.value = "";
  };
}
byId("download").onclick = ({ target }) => make("a", "", { href: URL.createObjectURL(new Blob([read()])), download: target.dataset.name }).click();

byId("add-image").onclick = () => byId("image").showModal();
byId("image").querySelector("form").onsubmit = async event => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  const { file, alt } = event.target.elements;
  const { status, body } = await ask({ do: "image", file: file.files[0] });
  Object.assign(event.target.querySelector(".errornote"), { textContent: body.detail ?? "", hidden: status === 200 });
  if (status !== 200) return;
  const image = `![${alt.value.trim().replace(/[\\[\]{}$*_`]/g, "\\$&")}](${body.name})`;
  byId("image").close();
  event.target.reset();
  rewrite({ do: "insert", source: read(), text: image, line: cursorLine() });
};

byId("publish").onsubmit = async event => {
  event.preventDefault();
  if (await keeping.save()) event.target.submit();
};
byId("discard").onsubmit = async event => {
  event.preventDefault();
  if (!confirm("Throw away every change that has not been published?") || !(await keeping.save())) return;
  event.target.elements.seen.value = keeping.state.stamp;
  event.target.submit();
};

keeping.start({ read, write });
start(() => ({ source: read() }));
if (Number(location.hash.slice(1))) goTo(Number(location.hash.slice(1)));
