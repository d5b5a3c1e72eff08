// Sends the file with a progress bar, and refuses one that is too large before any of it is sent.
const form = document.getElementById("upload");
const fault = document.getElementById("fault");
const [send, cancel] = form.querySelectorAll("button");
const bar = form.querySelector("progress");
const input = form.elements.file;

function complain(words) {
  fault.hidden = !words;
  fault.querySelector("p").textContent = words;
}

function fits() {
  const isTooLarge = input.files[0]?.size > Number(form.dataset.largest);
  complain(isTooLarge ? form.dataset.tooLarge : "");
  return !isTooLarge;
}

function showSending(isSending) {
  send.hidden = isSending;
  cancel.hidden = bar.hidden = !isSending;
  bar.value = 0;
  (isSending ? cancel : send).focus();
}

/** @param {XMLHttpRequest} request */
function follow({ status, response, responseURL }) {
  if (status === 200) return location.assign(responseURL);
  // The page's own refusal, the site's page for one, or else a proxy's.
  const words = response?.querySelector("#fault p, .lede:not(:has(~ .upload))")?.textContent;
  complain(words || `The upload was turned away (status ${status}).`);
}

input.addEventListener("change", fits);
form.addEventListener("submit", event => {
  event.preventDefault();
  if (send.hidden || !fits()) return;
  // Unlike fetch, this reports how much has been sent.
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.responseType = "document";
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  // Once it has all arrived, stopping would not keep it from being stored.
  request.upload.onload = () => (cancel.hidden = true);
  request.onload = () => follow(request);
  request.onerror = () => complain("The upload did not get through. Check your connection and try again.");
  request.onloadend = () => showSending(false);
  cancel.onclick = () => request.abort();
  showSending(true);
  request.send(new FormData(form));
});
