package demo

import (
	_ "embed" // for the views' files
	"strings"

	"wicket/host/mcplet"
)

var (
	//go:embed views/invoices.html
	invoicesPage string
	//go:embed views/payment.html
	paymentPage string
	//go:embed views/host.js
	hostScript string
	//go:embed views/view.css
	viewStyle string
)

// view returns a page as one document, with the script and the style that the views share.
func view(page string) *mcplet.View {
	shared := "<style>" + viewStyle + "</style><script>" + hostScript + "</script></head>"
	return &mcplet.View{HTML: strings.Replace(page, "</head>", shared, 1), DisplayMode: "inline"}
}
