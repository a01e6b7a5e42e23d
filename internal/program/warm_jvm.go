package program

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/runner"
)

// jvmServer has the sources of the server for Java and Kotlin. Start with Server.java.
//
//go:embed warm_jvm/*.java
var jvmServer embed.FS

func (javaHooks) server(ctx context.Context, s *sourceProgram, dir string, cmd runner.Command) (runner.Command, error) {
	return serveInJVM(ctx, s, cmd, append([]string{"-cp", dir}, s.extra["{class}"]...))
}

func (kotlinHooks) server(ctx context.Context, s *sourceProgram, dir string, cmd runner.Command) (runner.Command, error) {
	return serveInJVM(ctx, s, cmd, []string{"-jar", filepath.Join(dir, outputName+".jar")})
}

// serveInJVM puts the server before launch, the words that name the program at the end of
// java's command line. The JVM's options stay, and with them the sizes of heap and stack.
func serveInJVM(ctx context.Context, s *sourceProgram, cmd runner.Command, launch []string) (runner.Command, error) {
	at := len(cmd.Args) - len(launch)
	if at < 1 || filepath.Base(cmd.Args[0]) != "java" || !slices.Equal(cmd.Args[at:], launch) {
		return cmd, errors.New("its language has a run command of its own")
	}
	classes, err := s.buildJVMServer(ctx, cmd)
	if err != nil {
		return cmd, fmt.Errorf("its server, which needs a JDK of Java 11 or later, was not compiled: %w", err)
	}
	cmd.Args = slices.Concat(cmd.Args[:at], []string{
		"-XX:TieredStopAtLevel=1",                  // classes that live for one input do not repay the optimising compiler,
		"-Djdk.reflect.useNativeAccessorOnly=true", // nor a method handle for calling main
		"-cp", classes, "judge.warm.Server",
	}, launch)
	cmd.Readable = slices.Concat(cmd.Readable, []string{classes})
	return cmd, nil
}

// buildJVMServer returns the folder of the server's classes, for the JVM that java starts.
func (s *sourceProgram) buildJVMServer(ctx context.Context, java runner.Command) (string, error) {
	sources, err := fs.Glob(jvmServer, "*/*.java")
	if err != nil {
		return "", err
	}
	javac := filepath.Join(filepath.Dir(java.Args[0]), "javac")
	args := slices.Concat([]string{
		javac, "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-J-Xmx256m", "-proc:none", "-d", ".",
		"-XDstringConcat=inline", // invokedynamic would slow the server's start
	}, sources)
	key := append(slices.Clone(args), fileStamp(javac))
	for _, name := range sources {
		text, err := jvmServer.ReadFile(name)
		if err != nil {
			return "", err
		}
		key = append(key, string(text))
	}
	return s.b.Cache.Dir(ctx, buildNamespace, cache.Key(key...), fillEntry(ctx, func(ctx context.Context, dir string) error {
		var output headBuffer
		result, err := s.b.Runner.Run(ctx, runner.Command{
			Args: args, Env: java.Env, Readable: java.Readable, Files: jvmServer, KeepIn: dir, Stdout: &output, Stderr: &output,
			Limits: runner.Limits{CPU: time.Minute, Memory: units.GiB, Output: units.MiB},
		})
		fault.Observe(ctx, result, err)
		if err == nil && result.Status != runner.OK {
			err = errors.New(strings.TrimSpace(string(result.Status) + " " + firstLine(output.String())))
		}
		return err
	}))
}
