package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// recordAPI writes the export data of a module's public packages to a file.
func recordAPI(checkout, module, record string) error {
	record, err := filepath.Abs(record)
	if err != nil {
		return err
	}
	apidiff := exec.Command("apidiff", "-m", "-w", record, module)
	apidiff.Env = append(os.Environ(), "GOFLAGS=-trimpath") // export data names source files
	if _, err := output(apidiff, checkout); err != nil {
		return err
	}
	return dropInternalPackages(record)
}

// dropInternalPackages takes out what apidiff writes but never compares.
func dropInternalPackages(record string) error {
	data, err := os.ReadFile(record)
	if err != nil {
		return err
	}
	all, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	var kept bytes.Buffer
	public := zip.NewWriter(&kept)
	for _, file := range all.File {
		if strings.Contains(file.Name, "/internal/") {
			continue
		}
		if err := public.Copy(file); err != nil {
			return err
		}
	}
	if err := public.Close(); err != nil {
		return err
	}
	return os.WriteFile(record, kept.Bytes(), 0o666)
}

// apiBreaks lists the incompatible changes since the record. apidiff exits
// with 0 whether or not it finds any.
func apiBreaks(checkout, module, record string) ([]string, error) {
	record, err := filepath.Abs(record)
	if err != nil {
		return nil, err
	}
	report, err := output(exec.Command("apidiff", "-m", "-incompatible", record, module), checkout)
	return lines(report), err
}

// output runs a command in a folder and returns what it printed on stdout.
func output(cmd *exec.Cmd, dir string) (string, error) {
	var stderr strings.Builder
	cmd.Dir = dir
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return string(stdout), nil
}
