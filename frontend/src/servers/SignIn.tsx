import { LogIn, LogOut } from "lucide-preact";
import { authorize } from "../factor/authorize";
import { Button } from "../ui/Button";
import { Notice, Problem } from "../ui/Notice";
import { useAction } from "../ui/useAction";

export function SignIn({ name, onDone }: { name: string; onDone?: () => void }) {
  const action = useAction();
  const signIn = () => authorize("server.signin", { name }).then(onDone);
  return (
    <Notice tone="warn">
      <div class="offer row">
        <p>{name} wants you to sign in. Its tokens stay in the vault.</p>
        <Button icon={LogIn} label={`Sign in to ${name}`} busy={action.busy} onClick={() => action.run(signIn)}>
          Sign in
        </Button>
      </div>
      <Problem message={action.error} />
    </Notice>
  );
}

export function SignOut({ name }: { name: string }) {
  const action = useAction();
  const signOut = () => authorize("server.signout", { name });
  return (
    <div class="row apart">
      Signed in
      <Button look="quiet" icon={LogOut} busy={action.busy} onClick={() => action.run(signOut)}>
        Sign out
      </Button>
      <Problem message={action.error} />
    </div>
  );
}
