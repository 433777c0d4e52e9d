package process

import (
	"os"

	"golang.org/x/sys/windows"
)

// ordinary names what every child gets, along with LC_*. None of it is a credential.
var ordinary = []string{
	"PATH", "PATHEXT", "COMSPEC", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "OS", "TEMP", "TMP",
	"USERNAME", "USERDOMAIN", "COMPUTERNAME", "USERPROFILE", "HOME", "HOMEDRIVE", "HOMEPATH",
	"APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "ALLUSERSPROFILE", "PUBLIC",
	"PROGRAMFILES", "PROGRAMFILES(X86)", "PROGRAMW6432",
	"COMMONPROGRAMFILES", "COMMONPROGRAMFILES(X86)", "COMMONPROGRAMW6432",
	"PROCESSOR_ARCHITECTURE", "NUMBER_OF_PROCESSORS", "LANG", "TZ",
}

// readLogin has Windows build the owner's environment afresh, as it does at sign-in.
func readLogin() (environment, error) {
	pairs, err := signInEnviron()
	if err != nil {
		env := parseEnvironment(os.Environ()).only(nil)
		env["PATH"], _ = windows.GetSystemDirectory()
		return env, err
	}
	return parseEnvironment(pairs), nil
}

func signInEnviron() ([]string, error) {
	const access = windows.TOKEN_QUERY | windows.TOKEN_DUPLICATE | windows.TOKEN_IMPERSONATE
	var token windows.Token
	if err := windows.OpenProcessToken(windows.CurrentProcess(), access, &token); err != nil {
		return nil, err
	}
	defer token.Close()
	return token.Environ(false)
}
