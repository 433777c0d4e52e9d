import { useEffect, useRef } from "preact/hooks";

/** Returns a ref whose element takes the keyboard when it appears. `autofocus` works only once in a page. */
export function useFocus<T extends HTMLElement>(wanted = true) {
  const ref = useRef<T>(null);
  useEffect(() => {
    if (wanted) ref.current?.focus({ preventScroll: true });
  }, [wanted]);
  return ref;
}
