package importer

import (
	"path"
	"regexp"
	"strings"
)

// Some ways to give a password have no name that says so, such as curl's -u USER:PASSWORD and MySQL's -pPASSWORD.
// These are the names of the words that may hold one.
const (
	afterFlag   = "-p value"
	inFlag      = "-p flag"
	inMySQLFlag = "mysql flag"
	inUser      = "-u user"
	inCurlUser  = "curl user"
)

// passwordFlags are by program. Any other is taken to have -p once it has been given a user.
var passwordFlags = map[string]string{
	"mysql": "-p", "mariadb": "-p", "mongosh": "-p", "mongo": "-p", "sshpass": "-p", "redis-cli": "-a", "sqlcmd": "-P", "curl": "",
}

var (
	// newCommand ends what an earlier word said: in sudo -u USER npx -p PACKAGE, the user is sudo's.
	newCommand = regexp.MustCompile(`^(ssh|npx|uvx?|[;|&])$`)
	userFlag   = regexp.MustCompile(`^(?:-[sSfLk]*[uU]|--(?:proxy-)?user(?:name)?(?:=|$))`)
	// user leaves out python -u FILE and -u -m, Docker's numbers, and flags such as -user and -url.
	user    = regexp.MustCompile(`^([A-Za-z_][\w@.\\-]*|\$[^(].*|<.*)$`)
	notUser = regexp.MustCompile(`^-u(ser|r[il]$)|\.py$`)
	// userAndPassword steps over the colon of a placeholder, and leaves out $(id -u):$(id -g) and URLs.
	userAndPassword = regexp.MustCompile(`(?s)^((?:\$\{[^}]*\}|[^:\s()])*):([^/].*)`)
	// notPassword is a port, a version, a mapping of ports, or the rest of a flag such as -port.
	notPassword = regexp.MustCompile(`^((\[[\d:]+\]:)?\d{1,5}([.:-]+\d{1,5})*(/[a-z]*)?|(ort|ath|rofile|roject|retty|ass|assword)(=.*)?)$`)
	// shellWord is a word of a script, or the end of a command.
	shellWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s;|&"'])+|[;|&]`)
	// inQuotes is a word, or a flag's value, in quotes.
	inQuotes = regexp.MustCompile(`^(-[\w-]+=?)?(?:"([^"]*)"|'([^']*)')$`)
)

// A login follows the words of a command line.
type login struct {
	program, flag, last string
}

// next returns the name of the next word if it may hold such a password, or "".
func (l *login) next(word string) (name string) {
	last, userPrefix := l.last, userFlag.FindString(word)
	l.last = word
	program := strings.TrimSuffix(path.Base(strings.ReplaceAll(word, `\`, "/")), ".exe")
	switch flag, isProgram := passwordFlags[program]; {
	case l.flag != "" && last == l.flag && !strings.HasPrefix(word, "-"):
		return afterFlag
	case l.flag == "-p" && strings.HasPrefix(word, "-p"):
		if l.program == "mysql" {
			return inMySQLFlag
		}
		return inFlag
	case userPrefix != "" || last != "" && userFlag.FindString(last) == last:
		if l.program == "curl" {
			return inCurlUser
		}
		if l.flag == "" && user.MatchString(word[len(userPrefix):]) && !notUser.MatchString(word) {
			l.flag = "-p"
		}
		return inUser
	case isProgram:
		l.program, l.flag = program, flag
	case newCommand.MatchString(program):
		*l = login{}
	}
	return ""
}

// passwordIn returns the end of a word with one of those names, if that is a password.
func passwordIn(name, word string) (password string) {
	switch name {
	case afterFlag:
		password = word
	case inFlag, inMySQLFlag:
		password = strings.TrimPrefix(word, "-p")
		if name == inMySQLFlag && strings.Trim(password, "0123456789") == "" { // its port is -P
			return password
		}
	case inUser, inCurlUser:
		switch parts := userAndPassword.FindStringSubmatch(word[len(userFlag.FindString(word)):]); {
		case parts == nil:
		case name == inCurlUser:
			return parts[2]
		case parts[1] != parts[2] && !notPassword.MatchString(parts[1]): // Docker's node:node and 1000:docker are a user and a group
			password = parts[2]
		}
	}
	if notPassword.MatchString(password) || filePath.MatchString(password) {
		return ""
	}
	return password
}

// logins returns the password in an argument, or those in a whole command line.
func logins(name, text string) (finds []find) {
	add := func(name, word string, end int) {
		if password := passwordIn(name, word); password != "" {
			finds = append(finds, find{end - len(password), end, "password"})
		}
	}
	if add(name, text, len(text)); finds != nil {
		return finds
	}
	var l login
	for _, m := range shellWord.FindAllStringIndex(text, -1) {
		word, end := text[m[0]:m[1]], m[1]
		if parts := inQuotes.FindStringSubmatch(word); parts != nil {
			word, end = parts[1]+parts[2]+parts[3], end-1
			if parts[1] == "" { // perhaps a command for ssh or sh -c
				for _, f := range logins("", word) {
					finds = append(finds, find{end - len(word) + f.start, end - len(word) + f.end, f.label})
				}
			}
		}
		add(l.next(word), word, end)
	}
	return finds
}
