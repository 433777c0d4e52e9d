// Runs ahead of a view, and takes WebRTC from it, which no header reliably does. Any new document would have WebRTC
// again, so the view may make none: no frame, even an empty one, and no javascript: URL. Trusted Types bring all of
// its HTML here, and the other ways to make an element are wrapped.
//
// The view can replace any built-in afterwards, so the checks call only what is taken now.
(() => {
  // biome-ignore lint/suspicious/noRedundantUseStrict: this is no module, and a stack trace gives away sloppy functions.
  "use strict";
  const { trustedTypes } = window; // the relay loads no view where there is WebRTC without them
  document.currentScript.remove();
  // Without trustedTypes, libraries use plain strings and ask for no policy of their own.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "XSLTProcessor", "trustedTypes"]) {
    delete window[name];
  }
  // A subclass of one of these would construct a frame. Libraries need them only for instanceof.
  for (const kind of ["IFrame", "Frame", "Object", "Embed"]) window[`HTML${kind}Element`] = class {};

  const { apply } = Reflect;
  const take = (type, name) => {
    const { get, value } = Object.getOwnPropertyDescriptor(type.prototype, name);
    return (self, ...values) => apply(get ?? value, self, values);
  };
  const exec = take(RegExp, "exec");
  const localName = take(Element, "localName");
  const createElement = take(Document, "createElement");
  const root = take(Document, "documentElement");
  const responseType = take(XMLHttpRequest, "responseType");
  const getData = take(DataTransfer, "getData");
  const preventDefault = take(Event, "preventDefault");

  // In XML, a prefix may hold what \s calls space, and an entity can spell a tag.
  const frameTags = () => /<\/?([^ \t\n\r<>:]*:)?(?=(i?frame|object|embed)[\s/>])|<!(?=ENTITY)/gi;
  const isFrame = (element) => element && exec(/^(i?frame|object|embed)$/, localName(element));
  function refuse() {
    throw new TypeError("A view that declares no frameDomains cannot make a frame.");
  }

  /** Passes each result of a method or getter through check. No proxy trap is inherited, so the original stays out of reach. */
  function watch(type, name, check) {
    const property = Object.getOwnPropertyDescriptor(type.prototype, name);
    const part = property.get ? "get" : "value";
    property[part] = new Proxy(property[part], {
      __proto__: null,
      apply: (original, self, values) => check(apply(original, self, values), self),
    });
    Object.defineProperty(type.prototype, name, property);
  }
  // An error here would take down the whole of a React view.
  const standIn = (made) => (isFrame(made) ? createElement(document, "span") : made);
  watch(Document, "createElement", standIn);
  watch(Document, "createElementNS", standIn);
  watch(DOMImplementation, "createDocument", (made) => (isFrame(root(made)) ? refuse() : made));
  // A fetched document is parsed out of sight.
  watch(XMLHttpRequest, "response", (body, request) => (responseType(request) === "document" ? refuse() : body));
  Object.defineProperty(XMLHttpRequest.prototype, "responseXML", { get: () => null });

  // So is what is pasted or dropped, which the view may have supplied. Chromium drops a paste if the clipboard changes under it.
  const holdBack = (data) => (event) => {
    if (event.isTrusted && exec(frameTags(), getData(data(event), "text/html"))) preventDefault(event);
  };
  addEventListener("drop", holdBack(take(DragEvent, "dataTransfer")), true);
  addEventListener("paste", holdBack(take(ClipboardEvent, "clipboardData")), true);
  // The real ones would drop those listeners, and could spell a tag in two pieces.
  Document.prototype.open = function () {
    this.body?.replaceChildren();
    return this;
  };
  Document.prototype.write = Document.prototype.writeln = function (...parts) {
    const nodes = this.createRange().createContextualFragment(parts.join(""));
    (this.currentScript?.parentNode ?? this.body).insertBefore(nodes, this.currentScript);
  };

  trustedTypes?.createPolicy("default", {
    createHTML(html) {
      // A tag that is renamed keeps its place in a template. replace may be the view's, so look again.
      const renamed = `${html.replace(frameTags(), "$&no-")}`;
      return exec(frameTags(), renamed) ? refuse() : renamed;
    },
    createScript: (script, _, sink) => (sink === "Location href" ? null : script),
    createScriptURL: (url) => url,
  });
})();
