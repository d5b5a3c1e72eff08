// Moves the progress bar, and reloads once the errand has ended.

async function ask() {
  const answer = await fetch(location.href, { headers: { Accept: "application/json" } }).catch(() => null);
  const job = answer?.ok ? await answer.json().catch(() => ({})) : null;
  if (job && !["queued", "running"].includes(job.state)) return location.reload();
  if (job) document.querySelector("progress").value = job.progress;
  setTimeout(ask, 500);
}

ask();
