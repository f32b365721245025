// htmx shows nothing when a request gets no answer, so say it until one does.
document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  if (xhr.status) document.getElementById("offline").hidden = xhr.status < 500;
  if (xhr.status === 200) document.getElementById("trouble").replaceChildren();
  const workers = xhr.getResponseHeader("Answerkey-Workers");
  if (workers) document.getElementById("no-worker").hidden = workers !== "none";
});
document.addEventListener("htmx:sendError", () => {
  document.getElementById("offline").hidden = false;
});
