// Loads one view, if the browser can confine it, and passes messages between it and the owner's page.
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

/** Whether the browser can keep a view from the connections that no CSP governs. */
async function confines() {
  // The guard removes WebRTC, and needs Trusted Types to keep it away.
  if (window.RTCPeerConnection && !window.trustedTypes) return false;
  // A browser connects ahead for links, forms and navigations, too many ways for a script to close.
  // The window's WebKit has that turned off.
  if (!document.createElement("link").relList.supports("preconnect")) return true;
  // Any other must obey Connection-Allowlist. This page's lists its own address and not these, which the CSP allows.
  // A blocked request looks like a lost one, so there are several, and if the listed one is lost, the view never starts.
  const unlisted = Promise.allSettled([1, 2, 3].map((n) => fetch(`${location.href}-${n}`)));
  await fetch(location.href);
  return (await unlisted).every(({ status }) => status === "rejected");
}

if (await confines()) frame.src = frame.dataset.src;
else frameElement.dispatchEvent(new Event("unconfined")); // a message could be the view's
