package api

import (
	"errors"

	"github.com/go-json-experiment/json"

	"wicket/host"
)

// An access says who may ask for an operation. Whether it also takes a fresh factor is the host's decision.
type access int

const (
	owner  access = iota // a session, or a holder of the vault key
	local                // also any program that can read the home
	anyone               // no token: the operation is a look at the status, or itself a proof
)

type operation struct {
	access access
	run    func(call) (any, error)
}

var operations = map[string]operation{
	"status":     with(anyone, call.status),
	"setup":      with(anyone, call.setup),
	"unlock":     with(anyone, queued(call.unlock)),
	"recover":    with(anyone, queued(call.recover)),
	"demo.start": with(anyone, call.startDemo),

	"unlock.key": with(local, call.unlockByKey),
	"lock":       with(local, call.lock),
	"show":       with(local, call.show),
	"quit":       with(local, call.quit),

	"events":    with(owner, call.events),
	"about":     with(owner, call.about),
	"doctor":    look(host.Owner.Doctor),
	"demo.step": with(owner, call.stepDemo),

	"confirmation.list":    look(host.Owner.Confirmations),
	"confirmation.ended":   look(host.Owner.Ended),
	"confirmation.approve": do(host.Owner.Approve),
	"confirmation.decline": do(host.Owner.Decline),

	"form.list":      look(host.Owner.Forms),
	"form.ended":     look(host.Owner.FormsEnded),
	"form.start":     ask(host.Owner.StartForm),
	"form.review":    ask(host.Owner.ReviewForm),
	"form.check":     ask(host.Owner.CheckForm),
	"form.confirm":   ask(host.Owner.ConfirmForm),
	"form.decline":   ask(host.Owner.DeclineForm),
	"form.cancel":    ask(host.Owner.CancelForm),
	"form.policy":    look(host.Owner.FormPolicy),
	"form.install":   do(host.Owner.InstallForms),
	"form.uninstall": do(host.Owner.UninstallForms),
	"form.authorize": ask(host.Owner.AuthorizeForm),
	"form.revoke":    do(host.Owner.RevokeAuthorization),

	"model.list":   look(host.Owner.Models),
	"model.set":    do(host.Owner.SetModel),
	"model.remove": do(host.Owner.RemoveModel),
	"model.check":  ask(host.Owner.CheckModel),
	"model.detect": ask(host.Owner.DetectModels),

	"chat.list":         ask(host.Owner.ListChats),
	"chat.show":         ask(host.Owner.ShowChat),
	"chat.send":         ask(host.Owner.SendChat),
	"chat.set":          do(host.Owner.SetChat),
	"chat.retry":        do(host.Owner.RetryChat),
	"chat.stop":         do(host.Owner.StopChat),
	"chat.delete":       do(host.Owner.DeleteChat),
	"chat.settings":     look(host.Owner.ChatSettings),
	"chat.settings.set": do(host.Owner.SetChatSettings),

	"agent.list":      look(host.Owner.Dashboard),
	"agent.set":       do(host.Owner.SetFleet),
	"agent.load":      ask(host.Owner.LoadFleet),
	"agent.show":      ask(host.Owner.ShowAgent),
	"agent.save":      do(host.Owner.SaveAgent),
	"agent.remove":    do(host.Owner.RemoveAgent),
	"agent.run":       ask(host.Owner.RunAgent),
	"agent.halt":      do(host.Owner.HaltAgents),
	"schedule.pause":  do(host.Owner.PauseSchedule),
	"schedule.run":    ask(host.Owner.RunSchedule),
	"schedule.remove": do(host.Owner.RemoveSchedule),
	"run.list":        ask(host.Owner.ListRuns),
	"run.show":        ask(host.Owner.ShowRun),
	"run.cancel":      do(host.Owner.CancelRun),

	"view.open":     ask(host.Owner.OpenView),
	"view.request":  ask(host.Owner.RequestFromView),
	"view.collect":  ask(host.Owner.CollectForViews),
	"view.cancel":   do(host.Owner.CancelFromView),
	"view.context":  do(host.Owner.SetViewContext),
	"view.consumed": do(host.Owner.ConsumedByView),
	"view.result":   ask(host.Owner.ResultForView),
	"view.filename": ask(host.Owner.NameForView),
	"view.save":     ask(host.Owner.SaveFromView),
	"view.close":    do(host.Owner.CloseView),
	"link.open":     do(host.Owner.OpenLink),

	"grant.list":   look(host.Owner.Grants),
	"grant.add":    ask(host.Owner.AddGrant),
	"grant.revoke": do(host.Owner.RevokeGrant),

	"server.list":       look(host.Owner.Servers),
	"server.add":        do(host.Owner.AddServer),
	"server.remove":     do(host.Owner.RemoveServer),
	"server.set":        do(host.Owner.SetServer),
	"server.restart":    do(host.Owner.RestartServer),
	"server.signin":     do(host.Owner.SignIn),
	"server.signout":    do(host.Owner.SignOut),
	"server.inspect":    ask(host.Owner.Inspect),
	"server.review":     do(host.Owner.Accept),
	"server.review_all": do(host.Owner.AcceptAll),
	"server.defaults":   ask(host.Owner.Defaults),
	"server.logs":       ask(host.Owner.ServerLog),

	"tool.list":     look(host.Owner.Tools),
	"tool.show":     ask(host.Owner.ShowTool),
	"tool.call":     ask(host.Owner.CallTool),
	"tool.set":      do(host.Owner.SetTool),
	"tool.withdraw": do(host.Owner.WithdrawTool),

	"pool.list":   look(host.Owner.Pools),
	"pool.add":    do(host.Owner.AddPool),
	"pool.remove": do(host.Owner.RemovePool),

	"client.list":   look(host.Owner.Clients),
	"client.add":    ask(host.Owner.AddClient),
	"client.set":    do(host.Owner.SetClient),
	"client.remove": do(host.Owner.RemoveClient),

	"import.find":      ask(host.Owner.FindConfigs),
	"import.preview":   ask(host.Owner.PreviewImport),
	"import.apply":     ask(host.Owner.Import),
	"client.preview":   ask(host.Owner.PreviewInstall),
	"client.install":   ask(host.Owner.Install),
	"client.uninstall": ask(host.Owner.Uninstall),

	"entry.list":    look(host.Owner.Entries),
	"entry.set":     do(host.Owner.SetEntry),
	"entry.edit":    do(host.Owner.EditEntry),
	"entry.codes":   ask(host.Owner.EntryCodes),
	"entry.import":  ask(host.Owner.ImportEntries),
	"entry.reveal":  ask(host.Owner.RevealEntry),
	"entry.exempt":  do(host.Owner.ExemptEntry),
	"entry.delete":  do(host.Owner.DeleteEntry),
	"entry.restore": do(host.Owner.RestoreEntry),
	"entry.purge":   do(host.Owner.PurgeEntry),

	"run.open":     ask(host.Owner.OpenCommand),
	"backup":       ask(host.Owner.Backup),
	"repair":       ask(host.Owner.Repair),
	"keychain.get": look(host.Owner.Keychain),
	"keychain.on":  do(host.Owner.UseKeychain),
	"keychain.off": do(host.Owner.LeaveKeychain),

	"record.list":       ask(host.Owner.Records),
	"record.show":       ask(host.Owner.Record),
	"record.next":       ask(host.Owner.NextRecord),
	"record.count":      ask(host.Owner.CountCalls),
	"record.export":     with(owner, call.export),
	"record.save":       ask(host.Owner.SaveExport),
	"record.verify":     ask(host.Owner.VerifyRecords),
	"record.checkpoint": ask(host.Owner.Checkpoint),
	"retention.get":     look(host.Owner.Retention),
	"retention.set":     ask(host.Owner.SetRetention),

	"factor.list":    look(host.Owner.Factors),
	"pin.set":        do(host.Owner.SetPIN),
	"pin.remove":     do(host.Owner.RemovePIN),
	"totp.offer":     ask(host.Owner.OfferTOTP),
	"totp.set":       do(host.Owner.SetTOTP),
	"totp.remove":    do(host.Owner.RemoveTOTP),
	"passkey.add":    do(host.Owner.AddPasskey),
	"passkey.remove": do(host.Owner.RemovePasskey),
	"passphrase.set": with(owner, call.setPassphrase),

	"settings.get": look(host.Owner.Settings),
	"settings.set": do(host.Owner.SetSettings),

	"autostart.get": with(owner, call.autostart),
	"autostart.set": with(owner, call.setAutostart),
}

type none = struct{}

// with makes an operation of a function, decoding its input.
func with[In, Out any](access access, run func(call, In) (Out, error)) operation {
	return operation{access, func(c call) (any, error) {
		var in In
		// The decoder's own error is left out, since it may quote a secret.
		if c.input != nil && json.Unmarshal(c.input, &in) != nil {
			return nil, errors.New("the input does not have the shape that this operation takes")
		}
		return run(c, in)
	}}
}

func ask[In, Out any](method func(host.Owner, In) (Out, error)) operation {
	return with(owner, func(c call, in In) (Out, error) { return method(c.owner, in) })
}

func do[In any](method func(host.Owner, In) error) operation {
	return ask(func(o host.Owner, in In) (any, error) { return nil, method(o, in) })
}

func look[Out any](method func(host.Owner) Out) operation {
	return ask(func(o host.Owner, _ none) (Out, error) { return method(o), nil })
}
