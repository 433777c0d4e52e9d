package store

import (
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"

	"golang.org/x/crypto/chacha20poly1305"
)

// A Key is the vault key. Whoever holds it is the owner.
type Key [32]byte

// Derive returns the 32-byte key for one purpose.
func (k Key) Derive(purpose string) []byte {
	derived, err := hkdf.Key(sha256.New, k[:], nil, "wicket "+purpose, 32)
	if err != nil {
		panic(err) // only for a bad length
	}
	return derived
}

// A sealer encrypts values, each bound to the place where it is stored.
type sealer struct{ aead cipher.AEAD }

func newSealer(key []byte) sealer {
	aead, err := chacha20poly1305.NewX(key)
	if err != nil {
		panic(err) // only for a bad length
	}
	return sealer{aead}
}

// seal returns a random nonce followed by the ciphertext.
func (s sealer) seal(plain, place []byte) []byte {
	nonce := make([]byte, s.aead.NonceSize(), s.aead.NonceSize()+len(plain)+s.aead.Overhead())
	rand.Read(nonce)
	return s.aead.Seal(nonce, nonce, plain, place)
}

func (s sealer) open(sealed, place []byte) ([]byte, error) {
	n := s.aead.NonceSize()
	if len(sealed) < n {
		return nil, errors.New("sealed value is too short")
	}
	return s.aead.Open(nil, sealed[:n], sealed[n:], place)
}

// appendField appends a value after its length, so that a run of fields reads only one way.
func appendField[T string | []byte](to []byte, value T) []byte {
	return append(binary.BigEndian.AppendUint32(to, uint32(len(value))), value...)
}

// cutField reverses appendField, for data that is authenticated.
func cutField(data *[]byte) []byte {
	end := 4 + binary.BigEndian.Uint32(*data)
	field := (*data)[4:end]
	*data = (*data)[end:]
	return field
}

// Digest returns SHA-256 over fields, each after its length.
func Digest(fields ...[]byte) [32]byte {
	var all []byte
	for _, field := range fields {
		all = appendField(all, field)
	}
	return sha256.Sum256(all)
}
