package wheels

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/packages/spec"
)

// The bounds on one wheel.
const (
	maxWheelBytes    = 100e6
	maxUnpackedBytes = 500e6
	maxFiles         = 50_000
	maxPathDepth     = 32
	maxMetadataBytes = 8 << 20
)

// unpack writes a wheel's importable files into a new directory, as plain files that nobody may write. It returns their size.
func unpack(wheel io.ReaderAt, size int64, dir string) (total int64, err error) {
	archive, err := zip.NewReader(wheel, size)
	if err != nil {
		return 0, fmt.Errorf("its wheel is not a valid archive: %w", err)
	}
	entries := map[string]bool{".": true} // files and directories
	var members []*zip.File
	for _, member := range archive.File {
		name := strings.TrimSuffix(member.Name, "/")
		if !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || !filepath.IsLocal(name) || strings.Count(name, "/") > maxPathDepth {
			return 0, fmt.Errorf("its wheel has a file with the unsafe path %.100q", member.Name)
		}
		if member.Name = installedName(member.Name); member.Name == "" {
			continue
		}
		for entry := member.Name; !entries[entry]; entry = path.Dir(entry) {
			entries[entry] = true
		}
		// The reader fails if a member gives more than it declares.
		total += int64(min(member.UncompressedSize64, maxUnpackedBytes+1))
		if total > maxUnpackedBytes || len(entries) > maxFiles {
			return 0, fmt.Errorf("its wheel unpacks to more than %d MB or %d files", int(maxUnpackedBytes/1e6), maxFiles)
		}
		members = append(members, member)
	}
	for _, member := range members {
		if err := unpackMember(member, filepath.Join(dir, filepath.FromSlash(member.Name))); err != nil {
			return 0, fmt.Errorf("%.100q in its wheel: %w", member.Name, withoutPath(err))
		}
	}
	const block = 4096
	return total + int64(len(entries))*block, nil
}

// installedName returns where a member goes, or nothing for a directory, a script, a header or compiled code.
func installedName(name string) string {
	if top, rest, _ := strings.Cut(name, "/"); strings.HasSuffix(top, ".data") {
		scheme, rest, _ := strings.Cut(rest, "/")
		if name = rest; scheme != "purelib" && scheme != "platlib" {
			return ""
		}
	}
	if strings.HasSuffix(name, "/") || slices.Contains([]string{".so", ".pyd", ".pyc"}, path.Ext(name)) {
		return ""
	}
	return name
}

func unpackMember(member *zip.File, to string) error {
	content, err := member.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return writeNew(to, content)
}

func writeNew(name string, content io.Reader) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o444)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// withoutPath keeps the host's paths from a model.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// metadata is what the resolver needs of a wheel's METADATA.
type metadata struct {
	requiresPython string
	requires       []string // with their markers
}

// readMetadata also checks that an unpacked wheel is the release that its name said.
func readMetadata(dir string, r release) (m metadata, err error) {
	found, _ := fs.Glob(os.DirFS(dir), "*.dist-info/METADATA")
	if len(found) != 1 {
		return m, errors.New("its wheel does not have exactly one METADATA")
	}
	file, err := os.Open(filepath.Join(dir, found[0]))
	if err != nil {
		return m, withoutPath(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxMetadataBytes))
	if err != nil {
		return m, withoutPath(err)
	}
	header, _, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n\n")
	var isNamed, hasVersion bool
	for line := range strings.Lines(strings.NewReplacer("\n ", " ", "\n\t", " ").Replace(header)) {
		key, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimSpace(value); strings.ToLower(key) {
		case "name":
			isNamed = spec.Canonical(value) == r.name
		case "version":
			version, err := spec.ParseVersion(value)
			hasVersion = err == nil && version.Compare(r.version) == 0
		case "requires-python":
			m.requiresPython = value
		case "requires-dist":
			m.requires = append(m.requires, value)
		}
	}
	if !isNamed || !hasVersion {
		return m, errors.New("its wheel holds another package or version than its name says")
	}
	return m, nil
}
