import { render } from "preact";
import { hasQuit, signedIn } from "./api/session";
import { AddFactors } from "./entrance/AddFactors";
import { firstPassphrase, recoveryKey } from "./entrance/arrival";
import { Entrance } from "./entrance/Entrance";
import { RecoveryKey } from "./entrance/RecoveryKey";
import { FactorDialog } from "./factor/FactorDialog";
import { Shell } from "./shell/Shell";
import { Panel } from "./ui/Panel";
import { followTheme } from "./ui/theme";
import "./styles/index.css";

function App() {
  if (hasQuit.value) return <Panel title="Wicket has quit" about="You can close this page." />;
  // The key is shown only once, so it stays up even if Wicket locks meanwhile.
  if (recoveryKey.value) return <RecoveryKey value={recoveryKey.value} />;
  if (!signedIn.value) return <Entrance />;
  return (
    <>
      {firstPassphrase.value ? <AddFactors passphrase={firstPassphrase.value} /> : <Shell />}
      <FactorDialog />
    </>
  );
}

followTheme();
render(<App />, document.body);
