package entries

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

// A seed is refused without being quoted, or gives codes of 6 to 8 digits.
func FuzzSeed(f *testing.F) {
	f.Add("jbsw y3dp-ehpk 3pxp==")
	f.Add(" otpauth://totp/a:b?secret=JBSWY3DPEHPK3PXP&algorithm=sha256&digits=8&period=60")
	f.Add("otpauth://totp/?secret=JBSWY3DPEHPK3PXP&period=0&digits=%zz")
	digits := regexp.MustCompile(`^\d{6,8}$`)
	f.Fuzz(func(t *testing.T, text string) {
		seed, err := ParseSeed(text)
		if err != nil {
			if strings.Contains(err.Error(), "JBSW") {
				t.Fatalf("the error quotes the seed: %v", err)
			}
			return
		}
		codes := seed.Codes(time.Unix(1_800_000_007, 0), 0)
		if len(codes.Codes) != 1 || !digits.MatchString(codes.Codes[0]) || codes.Left <= 0 || codes.Left > codes.Period {
			t.Fatalf("%q gives %+v", text, codes)
		}
	})
}
