// Passes messages between the owner's page and one view, and nothing else.
const frame = document.querySelector("iframe");
// A frame in a shadow tree is not among a window's frames, so another view of the same origin cannot get hold of it.
document.body.attachShadow({ mode: "open" }).append(document.querySelector("style").cloneNode(true), frame);
const viewOrigin = new URL(frame.dataset.src).origin;

addEventListener("message", (event) => {
  if (event.source === parent && event.origin === location.origin) {
    frame.contentWindow.postMessage(event.data, viewOrigin);
  } else if (event.source === frame.contentWindow && event.origin === viewOrigin) {
    parent.postMessage(event.data, location.origin);
  }
});
frame.src = frame.dataset.src;
