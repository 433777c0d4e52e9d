package cli

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"strings"

	"github.com/boombuler/barcode/qr"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"wicket/host"
	"wicket/host/confirm"
)

func (c *cli) totpCommands() *cobra.Command {
	set := command("set", "Enrol an authenticator app, from a QR code", 0, func([]string) error { return c.asOwner(owner.setTOTP) })
	remove := command("remove", "Remove the authenticator app", 0, func([]string) error {
		return c.change("totp.remove", nil, "Removed the authenticator app.")
	})
	return group("totp", "Set or remove the authenticator app that irreversible forms need", set, remove)
}

func (o owner) setTOTP() error {
	var offer confirm.TOTPOffer
	if err := o.call("totp.offer", nil, &offer); err != nil {
		return err
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		code, err := qr.Encode(offer.URL, qr.L, qr.Auto)
		if err != nil {
			return err
		}
		fmt.Fprint(os.Stderr, "Scan this with your authenticator app.\n\n", drawQR(code), "\n")
	}
	fmt.Fprintln(os.Stderr, "Key for the app:", offer.Secret)
	code, err := o.readCode()
	if err == nil {
		err = o.call("totp.set", host.NewTOTP{Secret: offer.Secret, Code: code}, nil)
	}
	if err != nil {
		return err
	}
	return o.done("The authenticator app is set. Each code works once, and that one has been used.")
}

func (c *cli) readCode() (string, error) {
	code, err := c.readValue("Code from your authenticator app")
	return strings.TrimSpace(code), err
}

// drawQR draws two modules to a character. It is black on white whatever the terminal's colours, as scanners expect.
func drawQR(code image.Image) string {
	const margin = 4 // the standard's quiet zone
	dark := func(x, y int) int {
		if image.Pt(x, y).In(code.Bounds()) && code.At(x, y) == color.Black {
			return 1
		}
		return 0
	}
	var drawn strings.Builder
	for y := -margin; y < code.Bounds().Dy()+margin; y += 2 {
		drawn.WriteString("\x1b[38;5;16;48;5;231m")
		for x := -margin; x < code.Bounds().Dx()+margin; x++ {
			drawn.WriteRune([]rune(" ▀▄█")[dark(x, y)+2*dark(x, y+1)])
		}
		drawn.WriteString("\x1b[0m\n")
	}
	return drawn.String()
}
