package importer

import (
	"regexp"
	"slices"
	"strings"
)

// Two ways to give a password have no name that says so: curl's -u USER:PASSWORD, and MySQL's -u USER -pPASSWORD.

const userFlag = `(?:^|\s)(?:-[uU] *|--(?:proxy-)?user(?:name)?[ =])`

var (
	userAndPassword = regexp.MustCompile(userFlag + `["']?([\w.@+-]+):([^\s"']+)`)
	// user leaves out python -u FILE and -u -m, Docker's numbers, and flags such as -user and -url.
	user         = regexp.MustCompile(userFlag + `[A-Za-z_][\w@.-]*(?:\s|$)`)
	notUser      = regexp.MustCompile(`^\s*-u(ser|r[il]\b)|\.py\s?$`)
	passwordFlag = regexp.MustCompile(`\s-p *` + quotedOr + `([^\s;"'-][^\s;]*))`)
	// notPassword is a port, a version, a mapping of ports, or the rest of a URL.
	notPassword = regexp.MustCompile(`^(\d{1,5}([.:]\d{1,5})*(/tcp|/udp)?$|//)`)
)

// afterUser returns where the first flag that names a user ends in a command line, or -1.
func afterUser(line string) int {
	all := user.FindAllStringIndex(line, -1)
	if i := slices.IndexFunc(all, func(m []int) bool { return !notUser.MatchString(line[m[0]:m[1]]) }); i >= 0 {
		return len(strings.TrimRight(line[:all[i][1]], " \t\n"))
	}
	return -1
}

// logins returns those passwords in a command line.
func logins(line string) (finds []find) {
	add := func(start, end int) {
		if value := line[start:end]; value != "" && !notPassword.MatchString(value) && !filePath.MatchString(value) {
			finds = append(finds, find{start, end, "password"})
		}
	}
	for _, m := range userAndPassword.FindAllStringSubmatchIndex(line, -1) {
		if line[m[2]:m[3]] != line[m[4]:m[5]] { // Docker's node:node is a user and a group
			add(m[4], m[5])
		}
	}
	if from := afterUser(line); from >= 0 {
		for _, m := range passwordFlag.FindAllStringSubmatchIndex(line[from:], -1) {
			start, end := matched(m[2:])
			add(from+start, from+end)
		}
	}
	return finds
}

// loginsAfter returns the password in an argument that follows some flags, or those in a whole command line.
func loginsAfter(flags, text string) (finds []find) {
	for _, f := range logins(flags + " " + text) {
		f.start, f.end = f.start-len(flags)-1, f.end-len(flags)-1
		if strings.HasPrefix(flags, "-") {
			f.end = len(text) // no shell splits an argument
		}
		if f.start >= 0 {
			finds = append(finds, f)
		}
	}
	return finds
}
