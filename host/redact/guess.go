package redact

import (
	"regexp"
	"strings"
)

const (
	minUnguessableLen  = 16
	minUnguessableBits = 64
)

// sequences are what fingers run along.
const sequences = "abcdefghijklmnopqrstuvwxyz zyxwvutsrqponmlkjihgfedcba 01234567890 09876543210 " +
	"qwertyuiop asdfghjkl zxcvbnm poiuytrewq lkjhgfdsa mnbvcxz !@#$%^&*() " +
	"1qaz2wsx3edc4rfv5tgb6yhn7ujm zaq1xsw2cde3vfr4 1q2w3e4r5t6y7u8i9o0p a1b2c3d4e5f6g7h8"

// follows lists, for each letter, the letters that commonly come next in an English word.
var follows = [26]string{
	"bcdfgiklmnprstuvwyz", "aeiloruy", "acehiklortu", "adeiorsuy", "acdefgilmnprstvwxy", "aefilortu",
	"aehiloru", "aeiotu", "abcdefgklmnoprstvz", "aou", "eis", "adefilostuy", "abeimopuy",
	"acdegiknostuy", "abcdfgiklmnoprstuvwx", "aehiloprstu", "u", "acdegiklmnorstuy", "acehiklmopstuwy",
	"acehilorstuwy", "abcdegilmnprst", "aeio", "aehino", "aipt", "eos", "aey",
}

// AWS draws key IDs at random, but so few letters spell words often enough to fool the estimate.
var awsKeyID = regexp.MustCompile(`^A[KS]IA[A-Z2-7]{16}$`)

// Unguessable reports whether value is too long and random to guess. Only such a value may be
// matched in everything: redacting any other would tell a caller that its guess was right.
//
// It takes 16 bytes and an estimated 64 bits, where words, repeats and keyboard runs count for little.
func Unguessable(value string) bool {
	if len(value) < minUnguessableLen {
		return false
	}
	bits := 0
	for i := 0; i < len(value) && bits < minUnguessableBits; i++ {
		bits += surprise(value, i)
	}
	return bits >= minUnguessableBits || awsKeyID.MatchString(value)
}

// surprise estimates the bits that value[i] costs a guesser who knows what comes before it.
func surprise(value string, i int) int {
	if i >= 2 {
		if last := value[i-2 : i+1]; strings.Contains(value[:i], last) || strings.Contains(sequences, strings.ToLower(last)) {
			return 0
		}
	}
	b, prev := value[i], byte(' ')
	if i > 0 {
		prev = value[i-1]
	}
	switch {
	case b == ' ':
		return 0
	case b >= 0x80 || strings.IndexByte("-_.,/:", b) >= 0:
		return 1
	case isDigit(b) && isLetter(prev), isLetter(b) && isDigit(prev):
		return 6
	case isDigit(b):
		return 3
	case !isLetter(b):
		return 5
	case !isLetter(prev):
		return 2 // starts a word
	case prev >= 'a' && b < 'a':
		return 5 // startsAWord, or is random
	case strings.IndexByte(follows[(prev|0x20)-'a'], b|0x20) >= 0:
		return 1
	}
	return 7
}
