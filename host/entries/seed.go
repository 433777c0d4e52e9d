package entries

import (
	"cmp"
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

// A Seed makes the one-time codes of some account of the owner's.
type Seed struct {
	secret  string // base32
	options totp.ValidateOpts
}

var separators = strings.NewReplacer("-", "", "=", "")

// ParseSeed reads an otpauth:// address, or base32 as sites print it. Its errors never quote the text.
func ParseSeed(text string) (Seed, error) {
	if !strings.Contains(text, "://") {
		text = "otpauth://totp/?secret=" + url.QueryEscape(text)
	}
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || address.Scheme != "otpauth" || address.Host != "totp" {
		return Seed{}, errors.New("that is not a TOTP seed; give an otpauth://totp/ address, or the key in base32")
	}
	key, _ := otp.NewKeyFromURL(text) // it has just been parsed
	seed := Seed{
		strings.ToUpper(separators.Replace(strings.Join(strings.Fields(key.Secret()), ""))),
		totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm()},
	}
	// The library takes what it does not know for the default, which would give wrong codes.
	query := address.Query()
	known := func(name, taken string) bool { return strings.EqualFold(cmp.Or(query.Get(name), taken), taken) }
	switch o := seed.options; {
	case !known("algorithm", o.Algorithm.String()) || o.Algorithm == otp.AlgorithmMD5 || query.Has("encoder"):
		return Seed{}, errors.New("the seed's algorithm is not SHA1, SHA256 or SHA512")
	case !known("digits", o.Digits.String()) || o.Digits < 6 || o.Digits > 8:
		return Seed{}, errors.New("the seed's codes do not have 6 to 8 digits")
	case !known("period", strconv.FormatUint(key.Period(), 10)) || key.Period() < 10 || key.Period() > 300:
		return Seed{}, errors.New("the seed's period is not 10 to 300 seconds")
	}
	if _, err := totp.GenerateCodeCustom(seed.secret, time.Now(), seed.options); err != nil || len(seed.secret) < 16 {
		return Seed{}, errors.New("the seed's key is not base32 of 16 characters or more; copy it again")
	}
	return seed, nil
}

// Codes are a seed's codes, one after another.
type Codes struct {
	Codes  []string `json:"codes"`
	Period int64    `json:"period"` // how long each lasts, in milliseconds
	Left   int64    `json:"left"`   // of the first one's period
}

// Codes returns the codes of a span of time.
func (s Seed) Codes(from time.Time, span time.Duration) Codes {
	period := int64(s.options.Period) * 1000
	codes := Codes{Period: period, Left: period - from.UnixMilli()%period}
	for at := from.UnixMilli() + codes.Left - period; at <= from.Add(span).UnixMilli(); at += period {
		code, _ := totp.GenerateCodeCustom(s.secret, time.UnixMilli(at), s.options) // ParseSeed has made one
		codes.Codes = append(codes.Codes, code)
	}
	return codes
}
