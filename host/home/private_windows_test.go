package home

import (
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

func TestTheHomeAndItsFilesHaveOneEntryInTheirAccessLists(t *testing.T) {
	h := Home(t.TempDir())
	log, err := h.Log()
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	for _, path := range []string{string(h), log.Name()} {
		descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
		if err != nil {
			t.Fatal(err)
		}
		if list := descriptor.String(); strings.Count(list, "(") != 1 {
			t.Errorf("%s has the access list %s", path, list)
		}
	}
}
