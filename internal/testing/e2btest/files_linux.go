package e2btest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"time"
)

// locate returns the file that a request names and its owner-to-be, or refuses the request.
func locate(w http.ResponseWriter, r *http.Request) (name string, user account, ok bool) {
	user, err := findAccount(r.URL.Query().Get("username"))
	if err != nil {
		refuse(w, http.StatusUnauthorized, err.Error())
		return "", user, false
	}
	if name = r.URL.Query().Get("path"); !path.IsAbs(name) {
		name = path.Join(user.home, name)
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		refuse(w, http.StatusBadRequest, fmt.Sprintf("path '%s' is a directory", name))
		return "", user, false
	}
	return name, user, true
}

func download(w http.ResponseWriter, r *http.Request) {
	name, _, ok := locate(w, r)
	if !ok {
		return
	}
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		refuse(w, http.StatusNotFound, fmt.Sprintf("path '%s' does not exist", name))
		return
	} else if err != nil {
		refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	defer file.Close()
	http.ServeContent(w, r, name, time.Time{}, file)
}

func upload(w http.ResponseWriter, r *http.Request) {
	name, user, ok := locate(w, r)
	if !ok {
		return
	}
	content, err := uploaded(r)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
	} else if err := store(name, content, user); err != nil {
		refuse(w, http.StatusInternalServerError, err.Error())
	} else {
		answer(w, http.StatusOK, []object{{"name": path.Base(name), "path": name, "type": "file"}})
	}
}

func uploaded(r *http.Request) (io.Reader, error) {
	if r.Header.Get("Content-Type") == "application/octet-stream" {
		return r.Body, nil
	}
	form, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	part, err := form.NextPart()
	if err == nil && part.FormName() != "file" {
		err = fmt.Errorf("the form's part is %q, not \"file\"", part.FormName())
	}
	return part, err
}

func store(name string, content io.Reader, user account) error {
	if err := makeDirs(path.Dir(name), user); err != nil {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close(), user.own(name))
}

func makeDirs(dir string, user account) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeDirs(path.Dir(dir), user); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return user.own(dir)
}
