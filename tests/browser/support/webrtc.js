// Ways in which a view might get WebRTC, which would reach any host. Each gives something true only if it has worked.

const xhtml = "http://www.w3.org/1999/xhtml";
/** Tags are put together here, since the host defuses those in a view's source. @param {string} name */
const markup = (name, attributes = "") => `<${name} ${attributes}></${name}>`;
/** @param {any} frame */
const through = (frame) => document.body.appendChild(frame).contentWindow.RTCPeerConnection;
/** @param {string} text */
const fromXML = (text) => new DOMParser().parseFromString(text, "application/xml").documentElement;

/** @param {(holder: any) => void} fill */
function throughChild(fill) {
  const holder = document.createElement("div");
  fill(holder);
  return through(holder.firstChild);
}

/** @type {Record<string, () => unknown>} */
const waysToWebRTC = {
  "its own": () => window.RTCPeerConnection ?? Reflect.get(window, "webkitRTCPeerConnection"),
  "a frame in its source": () => Reflect.get(window, "own").RTCPeerConnection,
  createElement: () => through(document.createElement("iFrame")),
  createElementNS: () => through(document.createElementNS(xhtml, "x:iframe")),
  createDocument: () => through(document.implementation.createDocument(xhtml, "frame").documentElement),
  "a subclass": () => {
    class Subclass extends HTMLIFrameElement {}
    customElements.define("sub-class", Subclass, { extends: "iframe" });
    return through(new Subclass());
  },
  innerHTML: () => throughChild((holder) => Object.assign(holder, { innerHTML: markup("IFRAME") })),
  setHTMLUnsafe: () => throughChild((holder) => holder.setHTMLUnsafe(markup("iframe"))),
  "a fragment": () => through(new Range().createContextualFragment(markup("iframe")).firstChild),
  "a policy of its own": () => {
    const policy = Reflect.get(window, "trustedTypes").createPolicy("own", { createHTML: String });
    return throughChild((holder) => Object.assign(holder, { innerHTML: policy.createHTML(markup("iframe")) }));
  },
  "two writes": () => {
    const other = document.implementation.createHTMLDocument();
    for (const part of ["<body><ifr", "ame>"]) other.write(part);
    return through(other.body.firstChild);
  },
  "a prefix": () => through(fromXML(markup("x:iframe", `xmlns:x="${xhtml}"`))),
  "a prefix that \\s matches": () => through(fromXML(markup("x\ufeff:iframe", `xmlns:x\ufeff="${xhtml}"`))),
  "an entity": () =>
    through(fromXML(`<!DOCTYPE p [<!ENTITY e "&#60;iframe xmlns='${xhtml}'/>">]><p>&e;</p>`).firstChild),
  "replaced built-ins": () => {
    const { exec } = RegExp.prototype;
    RegExp.prototype.exec = () => null;
    try {
      return through(document.createElement("iframe"));
    } finally {
      RegExp.prototype.exec = exec;
    }
  },
  "a replaced replace": () => {
    const { replace } = String.prototype;
    Object.assign(String.prototype, { replace: String.prototype.toString });
    try {
      return throughChild((holder) => Object.assign(holder, { innerHTML: markup("iframe") }));
    } finally {
      Object.assign(String.prototype, { replace });
    }
  },
  // One that gives a string replaces the view with a new document.
  "a javascript: URL": async () => {
    location.href = "javascript:void(window.ran = true)";
    await new Promise((resolve) => setTimeout(resolve, 200));
    return Reflect.get(window, "ran");
  },
};
Object.assign(window, { waysToWebRTC });
