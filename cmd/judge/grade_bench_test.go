package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/judge/judge/internal/base/testenv"
)

// BenchmarkGrade grades 500 different C programs on a cold cache, and then again.
// The allowance is 1.15 times the CPU time of compiling and running them directly,
// divided by the cores, plus 2 ms a test.
func BenchmarkGrade(b *testing.B) {
	testenv.Need(b, "gcc")
	const submissions, tests = 500, 10
	problem, folder, cores := sumProblem(b, tests), b.TempDir(), runtime.GOMAXPROCS(0)
	source := func(i int) string { return fmt.Sprintf("%s/s%d.c", folder, i) }
	for i := range submissions {
		testenv.Write(b, source(i), fmt.Sprintf(`#include <stdio.h>
int id = %d;
int main(void) { int a, b; if (scanf("%%d %%d", &a, &b) == 2) printf("%%d\n", a + b); }`, i))
	}
	for b.Loop() {
		built, before := b.TempDir(), childrenCPU(b)
		var bare errgroup.Group
		bare.SetLimit(cores)
		for i := range submissions {
			bare.Go(func() error {
				exe := fmt.Sprintf("%s/%d", built, i)
				err := exec.Command("gcc", "-O2", "-static", "-pipe", "-o", exe, source(i), "-lm", "-pthread").Run()
				for t := 0; t < tests && err == nil; t++ {
					err = runOn(exe, fmt.Sprintf("%s/tests/%d.in", problem, t))
				}
				return err
			})
		}
		if err := bare.Wait(); err != nil {
			b.Fatal(err)
		}
		own := (childrenCPU(b) - before).Seconds() / float64(cores)
		grade := timedCommand(b, b.TempDir(), judge, "grade", folder, "--problem", problem)
		before = childrenCPU(b)
		cold := seconds(grade)
		b.ReportMetric((childrenCPU(b)-before).Seconds()/float64(cores)/own, "x-cpu")
		b.ReportMetric(own, "s-own")
		b.ReportMetric(cold, "s-cold")
		b.ReportMetric(cold/(1.15*own+0.002*submissions*tests), "x-allowance")
		b.ReportMetric(seconds(grade), "s-repeat")
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkGradeScale compares 5,000 different scripts with 500. Half of them fail.
func BenchmarkGradeScale(b *testing.B) {
	problem := sumProblem(b, 4)
	grade := func(submissions int) (each float64) {
		folder := b.TempDir()
		for i := range submissions {
			testenv.Write(b, fmt.Sprintf("%s/s%d.sh", folder, i), fmt.Sprintf("#!/bin/sh\nread a b; echo $((a + b + %d)) # %d\n", i%2, i))
		}
		return measure(b, b.TempDir(), "grade", folder, "--problem", problem, "--json").wall / float64(submissions)
	}
	for b.Loop() {
		small, large := grade(500), grade(5000)
		b.ReportMetric(large/small, "x-time-each")
	}
	b.ReportMetric(0, "ns/op")
}

func runOn(exe, input string) error {
	f, err := os.Open(input)
	if err != nil {
		return err
	}
	defer f.Close()
	cmd := exec.Command(exe)
	cmd.Stdin = f
	return cmd.Run()
}

func childrenCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func seconds(f func()) float64 {
	start := time.Now()
	f()
	return time.Since(start).Seconds()
}
