// Runs ahead of a view, and takes WebRTC from it, which no header reliably does. Any new document would have WebRTC
// again, so the view may make none: no frame, even an empty one, and no javascript: URL. Trusted Types bring all of
// its HTML here, and the other ways to make an element are wrapped.
//
// The view can replace any built-in afterwards, so the checks call only what is taken now.
(() => {
  // biome-ignore lint/suspicious/noRedundantUseStrict: this is no module, and a stack trace gives away sloppy functions.
  "use strict";
  const { trustedTypes, RTCPeerConnection } = window;
  document.currentScript.remove();
  if (RTCPeerConnection && !trustedTypes) {
    stop();
    document.documentElement.textContent = "This browser is too old to keep a view off the network. Please update it.";
    return;
  }
  // Without trustedTypes, libraries use plain strings and ask for no policy of their own.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "XSLTProcessor", "trustedTypes"]) {
    delete window[name];
  }
  // A subclass of one of these would construct a frame. Libraries need them only for instanceof.
  for (const kind of ["IFrame", "Frame", "Object", "Embed"]) window[`HTML${kind}Element`] = class {};

  const { apply } = Reflect;
  const { exec } = RegExp.prototype;
  const getter = (type, name) => Object.getOwnPropertyDescriptor(type.prototype, name).get;
  const localName = getter(Element, "localName");
  const root = getter(Document, "documentElement");
  const responseType = getter(XMLHttpRequest, "responseType");

  function refuse(pattern, text) {
    if (apply(exec, pattern, [text])) throw new TypeError("A view that declares no frameDomains cannot make a frame.");
  }
  const refuseFrame = (element) => element && refuse(/^(i?frame|object|embed)$/, apply(localName, element, []));

  /** Has check see each result of a method or getter. No proxy trap is inherited, so the original stays out of reach. */
  function watch(type, name, check) {
    const property = Object.getOwnPropertyDescriptor(type.prototype, name);
    const part = property.get ? "get" : "value";
    property[part] = new Proxy(property[part], {
      __proto__: null,
      apply(original, self, values) {
        const result = apply(original, self, values);
        check(result, self);
        return result;
      },
    });
    Object.defineProperty(type.prototype, name, property);
  }
  watch(Document, "createElement", refuseFrame);
  watch(Document, "createElementNS", refuseFrame);
  watch(DOMImplementation, "createDocument", (made) => refuseFrame(apply(root, made, [])));
  // A fetched document is parsed out of sight.
  watch(XMLHttpRequest, "response", (_, request) => refuse(/document/, apply(responseType, request, [])));
  Object.defineProperty(XMLHttpRequest.prototype, "responseXML", { get: () => null });

  trustedTypes?.createPolicy("default", {
    createHTML(html, _, sink) {
      refuse(/<([^\s<>:]*:)?(i?frame|object|embed)[\s/>]|<!ENTITY/i, html); // an XML entity can spell a tag
      if (sink === "Document write" || sink === "Document writeln") refuse(/<[a-z]*$/i, html); // so can two writes
      return html;
    },
    createScript: (script, _, sink) => (sink === "Location href" ? null : script),
    createScriptURL: (url) => url,
  });
})();
