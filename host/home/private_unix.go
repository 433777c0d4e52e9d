//go:build unix

package home

import "os"

func makePrivate(folder string) error { return os.Chmod(folder, 0o700) }
