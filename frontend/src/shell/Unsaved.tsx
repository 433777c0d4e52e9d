import { useLayoutEffect } from "preact/hooks";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { abandon, detained, unsaved } from "./route";

/** While it is rendered, leaving the screen asks first. Locking never waits for it. */
export function Unsaved() {
  function stay() {
    detained.value = undefined;
  }
  useLayoutEffect(() => {
    unsaved.value = true;
    return () => {
      unsaved.value = false;
      stay();
    };
  }, []);

  const destination = detained.value;
  if (!destination) return null;
  return (
    <Dialog title="Discard your changes?" onClose={stay}>
      <p>They have not been saved.</p>
      <footer class="row end">
        <Button focus onClick={stay}>
          Keep editing
        </Button>
        <Button look="danger" onClick={() => abandon(...destination)}>
          Discard
        </Button>
      </footer>
    </Dialog>
  );
}
