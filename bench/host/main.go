// Command host runs one Python file as a user's Go program would: through the library, with Go's default settings.
//
//	host [-python-path DIR] [-cpuprofile FILE] SCRIPT
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"runtime/pprof"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
)

func main() {
	library := flag.String("python-path", "", "a directory of packages")
	profile := flag.String("cpuprofile", "", "write a profile to this file")
	flag.Parse()
	if err := run(flag.Arg(0), *library, *profile); err != nil {
		log.Fatal(err)
	}
}

func run(script, library, profile string) error {
	code, err := os.ReadFile(script)
	if err != nil {
		return err
	}
	if profile != "" {
		file, err := os.Create(profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	var options sandboa.Options
	if library != "" {
		options.Sandbox.PythonPath = []string{library}
	}
	ctx, output := context.Background(), bufio.NewWriter(os.Stdout)
	session, err := sandboa.New(ctx, options)
	if err != nil {
		return err
	}
	result, err := session.Execute(ctx, sandbox.Request{Code: string(code), Stdout: output, Stderr: os.Stderr, DiscardValue: true})
	if err == nil && result.Error != nil {
		err = errors.New(result.Error.Traceback)
	}
	return errors.Join(err, output.Flush(), session.Close())
}
