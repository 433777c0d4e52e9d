// This program is a MCPlet that lists and deletes the notes in a folder.
package main

import (
	"context"
	"io/fs"
	"log"
	"os"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wicket/host/mcplet"
)

type Note struct {
	Name string `json:"name" jsonschema:"a name from list_notes"`
}

type Notes struct {
	Names []string `json:"names"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the folder of notes")
	}
	folder, err := os.OpenRoot(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	list := func(context.Context, struct{}) (Notes, error) {
		names, err := fs.Glob(folder.FS(), "*.md")
		return Notes{Names: append([]string{}, names...)}, err
	}

	server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1.0.0"}, nil)
	mcplet.AddDualTool(server, mcplet.Tool{Name: "list_notes", Description: "Lists the notes.", Type: mcplet.Read}, list)
	mcplet.AddDualTool(server, mcplet.Tool{
		Name:        "delete_note",
		Description: "Deletes a note for good.",
		Type:        mcplet.Action,
		Auth:        mcplet.StrictAuth("Delete this note?"),
	}, func(ctx context.Context, note Note) (Note, error) { // runs only once the assertion has been verified
		if notes, _ := list(ctx, struct{}{}); !slices.Contains(notes.Names, note.Name) {
			return note, mcplet.Errorf(mcplet.NotFound, "there is no note %q", note.Name)
		}
		return note, folder.Remove(note.Name)
	})
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
}
