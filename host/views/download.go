package views

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var oddInName = regexp.MustCompile(`[^\pL\pN ._()+-]`)

// FileName makes a plain name of the last part of a path or a URI. It leaves a plain name as it is.
func FileName(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	const edges = ". -"
	name = strings.Trim(oddInName.ReplaceAllString(name, "_"), edges)
	extension := filepath.Ext(name)
	// Even in characters of four bytes, these lengths fit in a file system's 255.
	name = strings.TrimRight(fmt.Sprintf("%.48s%.12s", strings.TrimSuffix(name, extension), extension), edges)
	if name != "" && !filepath.IsLocal(name) { // such as NUL, on Windows
		return FileName("_" + name)
	}
	return cmp.Or(name, "download")
}

// Save writes a view's file into the owner's Downloads folder, under a plain name that no file has.
func Save(name string, data []byte) (path string, err error) {
	home, err := os.UserHomeDir()
	folder := filepath.Join(home, "Downloads")
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return "", err
	}
	name = FileName(name)
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for n, suffix := 2, ""; ; n, suffix = n+1, fmt.Sprintf(" (%d)", n) {
		path = filepath.Join(folder, stem+suffix+extension)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		_, err = file.Write(data)
		return path, errors.Join(err, file.Close())
	}
}
