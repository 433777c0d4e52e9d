package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

const alphanumeric = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

func randomString(r *rand.Rand, alphabet string, length int) string {
	letters, picked := []rune(alphabet), make([]rune, length)
	for i := range picked {
		picked[i] = letters[r.IntN(len(letters))]
	}
	return string(picked)
}

func TestUnguessable(t *testing.T) {
	for want, values := range map[bool][]string{
		true: {
			key, pemLine, "d41d8cd98f00b204e9800998ecf8427e", "550e8400-e29b-41d4-a716-446655440000",
			"AKIAIOSFODNN7EXAMPLE", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
		},
		false: {
			"", "4821", "hunter2", "Tr0ub4dor&3", "x7#Qp2!vLz", "internationalization", "4111111111111111",
			"correct horse battery staple", "correcthorsebatterystaple", "Correct-Horse-Battery-Staple-1",
			"CorrectHorseBatteryStaple1!", "the quick brown fox jumps over the lazy dog", "ILOVEYOUFOREVERANDEVER",
			"Password123456789!", "P@ssw0rdP@ssw0rd2024!", "Summer2024!Winter2025!", "qwertyuiopasdfghjklzxcvbnm",
			"1qaz2wsx3edc4rfv5tgb", "0123456789abcdef0123456789abcdef", strings.Repeat("aB3$", 500),
			"-----BEGIN OPENSSH PRIVATE KEY-----", "postgres://localhost:5432/development", "john.smith@example.com",
			"мой секретный пароль",
		},
	} {
		for _, value := range values {
			if Unguessable(value) != want {
				t.Errorf("Unguessable(%.40q) = %v", value, !want)
			}
		}
	}
}

func TestRandomKeysAreUnguessable(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		for _, value := range []string{randomString(r, "0123456789abcdef", 32), randomString(r, alphanumeric, 24)} {
			if !Unguessable(value) {
				t.Errorf("%s counts as guessable", value)
			}
		}
	}
}
