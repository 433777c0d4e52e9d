package cli

import (
	"slices"

	"wicket/host"
	"wicket/host/oauth"
)

// inspect asks what a server offers. If that takes a sign-in and a person is there, it goes on to one.
func (o owner) inspect(inspection host.Inspection) (review host.Review, err error) {
	if err = o.await("Starting "+inspection.Name, "server.inspect", inspection, &review); err == nil || !o.attended() || !o.needsSignIn(inspection.Name) {
		return review, err
	}
	if err = o.call("server.signin", host.Named{Name: inspection.Name}, nil); err == nil {
		err = o.await("Starting "+inspection.Name, "server.inspect", inspection, &review)
	}
	return review, err
}

func (o owner) needsSignIn(name string) bool {
	var servers []host.ServerState
	return o.call("server.list", nil, &servers) == nil &&
		slices.ContainsFunc(servers, func(s host.ServerState) bool { return s.Name == name && s.SignIn == oauth.Needed })
}
