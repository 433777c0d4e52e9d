// Package migrations holds the database's schema as numbered SQL files.
//
// The highest number is the format version. A released file is never edited:
// a change is a new file, so that every stored home opens in every later release.
package migrations

import "embed"

// Files holds the migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS
