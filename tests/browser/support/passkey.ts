import { connect } from "node:net";
import { type CDPSession, expect, type Page } from "@playwright/test";
import { button, field } from "./screens";

/** The owner's system browser: one tab, with Chromium's virtual authenticator. */
export class PasskeyTab {
  private constructor(
    readonly tab: Page,
    private readonly window: Page,
    private readonly devtools: CDPSession,
    private readonly authenticatorId: string,
  ) {}

  static async beside(window: Page): Promise<PasskeyTab> {
    const tab = await window.context().newPage();
    const devtools = await window.context().newCDPSession(tab);
    await devtools.send("WebAuthn.enable");
    const { authenticatorId } = await devtools.send("WebAuthn.addVirtualAuthenticator", {
      options: {
        protocol: "ctap2",
        ctap2Version: "ctap2_1",
        transport: "internal",
        hasResidentKey: true,
        hasUserVerification: true,
        isUserVerified: true,
        automaticPresenceSimulation: true,
      },
    });
    // A tab in the background draws about one frame a second.
    await window.bringToFront();
    return new PasskeyTab(tab, window, devtools, authenticatorId);
  }

  /** Goes to the address that the window shows, and returns it. */
  async open(): Promise<string> {
    const address = await this.window.getByRole("link", { name: /^http:\/\/localhost:/ }).innerText();
    await this.tab.bringToFront();
    await this.tab.goto(address);
    return address;
  }

  async enrol() {
    await this.open();
    await field(this.tab, "Code").fill(await field(this.window, "Enrolment code").innerText());
    await button(this.tab, "Create passkey").click();
    await expect(this.tab.getByRole("heading")).toHaveText("Passkey added");
    await this.window.bringToFront();
  }

  async confirm(verb = "Confirm with passkey", ending = "Confirmed") {
    await button(this.tab, verb).click();
    await expect(this.tab.getByRole("heading")).toHaveText(ending);
    await this.window.bringToFront();
  }

  /** Has the authenticator sign, correctly, that it did or did not verify the user. */
  async verifyUser(verified: boolean) {
    await this.devtools.send("WebAuthn.setResponseOverrideBits", {
      authenticatorId: this.authenticatorId,
      isBadUV: !verified,
    });
  }
}

export function listens(address: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(Number(new URL(address).port), "127.0.0.1");
    socket.on("error", () => resolve(false));
    socket.on("connect", () => {
      socket.destroy();
      resolve(true);
    });
  });
}
