import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { listens } from "./passkey";

export const mailbox = { address: "ana@example.com", password: "una-clave-de-correo" };

export interface Dovecot {
  /** For IMAP over TLS, on 127.0.0.1. */
  port: number;
  /** The path of its self-signed certificate. */
  certificate: string;
  /** How many connections that port has had. */
  connections: number;
  log: string;
  stop: () => Promise<void>;
}

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

/** Starts a real Dovecot with one mailbox, behind a relay that counts connections. */
export async function startDovecot(): Promise<Dovecot> {
  // Dovecot's login processes refuse to run as root.
  const user = process.getuid?.() === 0 ? ["nobody"] : [];
  const id = (flag: string) => execFileSync("id", [flag, ...user], { encoding: "utf8" }).trim();
  const account = { uid: Number(id("-u")), gid: Number(id("-g")) };
  const folder = mkdtempSync(join(tmpdir(), "wicket-dovecot-"));
  chownSync(folder, account.uid, account.gid);
  const options = { ...account, cwd: folder };

  const certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -keyout key.pem -out cert.pem";
  const names = "-subj /CN=mail -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", `${certify} ${names}`.split(" "), { ...options, stdio: "pipe" });
  const spare = createServer();
  const port = await listen(spare);
  await once(spare.close(), "close");
  writeFileSync(join(folder, "users"), `${mailbox.address}:{PLAIN}${mailbox.password}\n`);
  writeFileSync(join(folder, "dovecot.conf"), configuration(folder, port, id("-un"), id("-gn")));

  const child = spawn("/usr/sbin/dovecot", ["-F", "-c", join(folder, "dovecot.conf")], { ...options, stdio: "pipe" });
  const exited = once(child, "exit");
  const relay = createServer((socket) => {
    dovecot.connections++;
    const onward = connect(port, "127.0.0.1").on("error", () => socket.destroy());
    socket.on("error", () => onward.destroy());
    socket.pipe(onward).pipe(socket);
  });
  const dovecot: Dovecot = {
    port: await listen(relay),
    certificate: join(folder, "cert.pem"),
    connections: 0,
    log: "",
    async stop() {
      relay.close();
      child.kill();
      await exited;
      rmSync(folder, { recursive: true, maxRetries: 3 });
    },
  };
  child.stderr.on("data", (chunk) => {
    dovecot.log += chunk;
  });
  await expect.poll(async () => child.exitCode !== null || (await listens(`imaps://127.0.0.1:${port}`))).toBe(true);
  if (child.exitCode === null) return dovecot;
  await dovecot.stop();
  throw new Error(`Dovecot exited:\n${dovecot.log}`);
}

// For Dovecot 2.3, with no privileges and no delay after a wrong password.
function configuration(folder: string, port: number, user: string, group: string): string {
  return `
base_dir = ${folder}/run
state_dir = ${folder}/state
log_path = /dev/stderr
listen = 127.0.0.1
protocols = imap
ssl = required
ssl_cert = <${folder}/cert.pem
ssl_key = <${folder}/key.pem
default_login_user = ${user}
default_internal_user = ${user}
default_internal_group = ${group}
first_valid_uid = 1
auth_failure_delay = 0
mail_location = maildir:${folder}/mail
passdb {
  driver = passwd-file
  args = ${folder}/users
  default_fields = nodelay=y
}
userdb {
  driver = static
  args = uid=${user} gid=${group} home=${folder}
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = 0
  }
  inet_listener imaps {
    port = ${port}
  }
}
`;
}
