package autostart

import (
	"errors"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

func withRunKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Run`, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	if err := use(key); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}

func exists(name string) (found bool, err error) {
	err = withRunKey(func(key registry.Key) error {
		_, _, err := key.GetStringValue(name)
		found = err == nil
		return err
	})
	return found, err
}

func write(name string, command []string) error {
	return withRunKey(func(key registry.Key) error { return key.SetStringValue(name, windows.ComposeCommandLine(command)) })
}

func remove(name string) error {
	return withRunKey(func(key registry.Key) error { return key.DeleteValue(name) })
}
