// Command floor is the least that a gateway from HTTP to stdio can do. It checks nothing and records
// nothing, and pairs a reply with its request by the id that the benchmark writes first.
//
//	floor PORT COMMAND...
package main

import (
	"bufio"
	"bytes"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"sync"
)

func id(message []byte) string {
	rest, has := bytes.CutPrefix(message, []byte(`{"id":`))
	if !has {
		return ""
	}
	return string(rest[:bytes.IndexByte(rest, ',')])
}

func main() {
	server := exec.Command(os.Args[2], os.Args[3:]...)
	requests, _ := server.StdinPipe()
	replies, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		log.Fatal(err)
	}
	var waiting sync.Map
	go func() {
		lines := bufio.NewReaderSize(replies, 64<<10)
		for line, err := lines.ReadBytes('\n'); err == nil; line, err = lines.ReadBytes('\n') {
			if reply, ok := waiting.LoadAndDelete(id(line)); ok {
				reply.(chan []byte) <- line
			}
		}
	}()
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Args[1], http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		if id(request) == "" {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		reply := make(chan []byte, 1)
		waiting.Store(id(request), reply)
		_, _ = requests.Write(append(request, '\n'))
		line := <-reply
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(line)))
		_, _ = w.Write(line)
	})))
}
