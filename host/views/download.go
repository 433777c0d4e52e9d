package views

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var oddInName = regexp.MustCompile(`[^\pL\pN ._()+-]`)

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
	name = strings.Trim(oddInName.ReplaceAllString(name[strings.LastIndexAny(name, `/\`)+1:], "_"), ". -")
	extension := fmt.Sprintf("%.12s", filepath.Ext(name))
	stem := cmp.Or(fmt.Sprintf("%.48s", strings.TrimSuffix(name, filepath.Ext(name))), "download")
	if !filepath.IsLocal(stem) { // such as NUL, on Windows
		stem = "_" + stem
	}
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
