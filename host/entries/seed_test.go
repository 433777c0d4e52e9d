package entries

import (
	"encoding/base32"
	"slices"
	"strings"
	"testing"
	"time"
)

// The vectors are RFC 6238's, for 1111111109 and 1111111111 seconds, which lie in neighbouring periods.
func TestCodesAreThoseOfTheRFC(t *testing.T) {
	key := func(length int) string {
		return base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:length]))
	}
	for text, want := range map[string][]string{
		"gezd gnbv gy3t qojq gezd gnbv gy3t qojq\n":                      {"081804", "050471"},
		"otpauth://totp/Site:ana?digits=8&secret=" + key(20):             {"07081804", "14050471"},
		"otpauth://totp/ana?digits=8&algorithm=sha256&secret=" + key(32): {"68084774", "67062674"},
		"otpauth://totp/ana?digits=8&algorithm=SHA512&secret=" + key(64): {"25091201", "99943326"},
	} {
		seed, err := ParseSeed(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got := seed.Codes(time.Unix(1111111109, 0), 2*time.Second); !slices.Equal(got.Codes, want) || got.Left != 1000 {
			t.Errorf("%s gives %+v, want %v", text, got, want)
		}
	}
}

func TestASeedThatWouldGiveWrongCodesIsRefusedUnquoted(t *testing.T) {
	const key = "JBSWY3DPEHPK3PXP"
	for _, text := range []string{
		"123456", key + "!", "otpauth://totp/ana", "otpauth://hotp/ana?secret=" + key, "https://totp/?secret=" + key,
		"otpauth://totp/ana?algorithm=SHA3&secret=" + key, "otpauth://totp/ana?algorithm=MD5&secret=" + key,
		"otpauth://totp/ana?digits=20&secret=" + key, "otpauth://totp/ana?period=0&secret=" + key, "otpauth://totp/ana?period=x&secret=" + key,
	} {
		if _, err := ParseSeed(text); err == nil || strings.Contains(err.Error(), key) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
