// Passes messages between the owner's page and one view, and nothing else.
const frame = document.querySelector("iframe");
const viewOrigin = new URL(frame.dataset.src).origin;

addEventListener("message", (event) => {
  if (event.source === parent && event.origin === location.origin) {
    frame.contentWindow.postMessage(event.data, viewOrigin);
  } else if (event.source === frame.contentWindow && event.origin === viewOrigin) {
    parent.postMessage(event.data, location.origin);
  }
});
frame.src = frame.dataset.src;
