// The page of the `preview` command: it looks again whenever a file changes.
import { ask, byId } from "./asking.js";
import { look, start } from "./preview.js";

const PAUSE = 300;
let stamp = byId("problems").dataset.stamp;

async function watch() {
  const { status, body } = await ask({ do: "stamp" });
  if (status !== 200) byId("checked").textContent = body.detail;
  else if (body.stamp !== stamp) look();
  stamp = body.stamp;
  setTimeout(watch, status === 200 ? PAUSE : 10 * PAUSE);
}

start(() => ({}));
watch();
