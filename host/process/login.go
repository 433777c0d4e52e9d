package process

// LoginVariable returns a variable of the owner's login environment, or "".
func LoginVariable(name string) string {
	env, _ := login() // without the profile's variables, the rest are still right
	return env[canonical(name)]
}
