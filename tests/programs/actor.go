// Does the deed that its input names, then prints `ok`.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

const gib = 1 << 30

var table [gib]byte
var kept []byte

func burn(millis int) {
	var used syscall.Rusage
	for used.Utime.Nano()+used.Stime.Nano() < int64(millis)*1e6 {
		syscall.Getrusage(syscall.RUSAGE_SELF, &used)
	}
}

func depth(left int) int {
	if left == 0 {
		return 0
	}
	return depth(left-1) + 1
}

func inThreads(millis int) {
	done := make(chan bool)
	repeat(2, func() { go func() { burn(millis); done <- true }() })
	repeat(2, func() { <-done })
}

func repeat(count int, work func()) {
	for ; count > 0; count-- {
		work()
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	if len(os.Args) > 1 {
		burn(200)
		return
	}
	var deed, word string
	fmt.Scan(&deed, &word)
	blanks := fmt.Sprintf("%999s", "")
	switch deed {
	case "grow":
		repeat(gib/1000, func() { kept = append(kept, blanks...) })
	case "table":
		for at := 0; at < gib; at += 4096 {
			table[at] = 1
		}
	case "reserve":
		kept = make([]byte, gib)
		kept[0] = 1
	case "assert":
		panic("last words")
	case "recurse":
		inThreads(depth(1000000) - 1000000)
	case "sleep":
		time.Sleep(100 * time.Second)
	case "burn":
		millis, _ := strconv.Atoi(word)
		burn(millis)
	case "threads":
		inThreads(400)
	case "children":
		repeat(2, func() { must(exec.Command(os.Args[0], "child").Run()) })
	case "shout":
		repeat(4000000, func() { fmt.Println(blanks) })
	case "grumble":
		repeat(40000000, func() { fmt.Fprintln(os.Stderr, blanks) })
	case "chatter":
		repeat(1000, func() { fmt.Println(blanks); fmt.Fprintln(os.Stderr, blanks) })
	case "detach":
		child := exec.Command("/bin/sleep", word)
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		must(child.Start())
	case "peek":
		if _, err := os.Open(word); err == nil {
			fmt.Println("opened")
		}
	case "litter":
		_, err := os.OpenFile("litter", os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		must(err)
	}
	fmt.Println("ok")
	if deed == "status" {
		fmt.Fprintln(os.Stderr, "last words")
		os.Exit(7)
	}
}
