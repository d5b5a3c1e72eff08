import { loadPyodide } from "./pyodide/pyodide.mjs";

const starting = loadPyodide().then(async pyodide => {
  for (const name of ["notebook.py", "baserate_client.py"]) pyodide.FS.writeFile(name, await (await fetch(name)).text());
  await pyodide.runPythonAsync("from notebook import *");
  return pyodide;
});

onmessage = async ({ data, ports }) => {
  try {
    const value = await (await starting).runPythonAsync(data);
    ports[0].postMessage(value?.toJs?.({ dict_converter: Object.fromEntries }) ?? value);
  } catch (error) {
    ports[0].postMessage(`${error}`);
  }
};
