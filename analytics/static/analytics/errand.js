// Moves the progress bar, and reloads once the errand has ended.

async function ask(pause) {
  const answer = await fetch(location.href, { headers: { Accept: "application/json" } }).catch(() => null);
  const job = answer?.ok ? await answer.json().catch(() => ({})) : null;
  if (job && !["queued", "running"].includes(job.state)) return location.reload();
  if (job) document.querySelector("progress").value = job.progress;
  setTimeout(ask, pause, Math.min(1.5 * pause, 1_000));
}

ask(100);
