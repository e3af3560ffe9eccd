package jail

import "syscall"

// Process is one that [Descendants] found.
type Process struct {
	ID            int
	parent, group int
	Threads       int
	// Bytes is the resident memory that no file backs.
	Bytes int64
}

// Descendants lists the processes below root.
func Descendants(root int) (found []Process) {
	childrenOf := listedChildren
	if syscall.Access("/proc/thread-self/children", 0) != nil { // an option of the kernel
		childrenOf = scanChildren()
	}
	seen := map[int]bool{root: true}
	for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
		for _, id := range childrenOf(queue[0]) {
			if process, alive := readProcess(id); alive && !seen[id] && seen[process.parent] {
				process.Bytes = residentBytes(id)
				seen[id], found, queue = true, append(found, process), append(queue, id)
			}
		}
	}
	return found
}

// Tasks counts the processes and threads of a user, as RLIMIT_NPROC does.
func Tasks(uid int) (count int) {
	for _, id := range numberedEntries("/proc") {
		var stat syscall.Stat_t
		if syscall.Stat(procPath(id), &stat) == nil && int(stat.Uid) == uid {
			process, _ := readProcess(id)
			count += process.Threads
		}
	}
	return count
}

func listedChildren(parent int) (children []int) {
	for _, thread := range numberedEntries(procPath(parent) + "/task") {
		for _, id := range split(string(readFile(procPath(parent)+"/task/"+format(thread)+"/children")), ' ') {
			children = append(children, parse(id))
		}
	}
	return children
}

func scanChildren() func(parent int) []int {
	children := map[int][]int{}
	for _, id := range numberedEntries("/proc") {
		if process, alive := readProcess(id); alive {
			children[process.parent] = append(children[process.parent], id)
		}
	}
	return func(parent int) []int { return children[parent] }
}

func readProcess(id int) (process Process, alive bool) {
	stat := readFile(procPath(id) + "/stat")
	start := len(stat)
	for start > 0 && stat[start-1] != ')' { // the name before it may hold anything
		start--
	}
	fields := split(string(stat[start:]), ' ')
	if len(fields) < 18 {
		return process, false
	}
	return Process{ID: id, parent: parse(fields[1]), group: parse(fields[2]), Threads: parse(fields[17])}, true
}

func residentBytes(id int) (bytes int64) {
	for _, line := range split(string(readFile(procPath(id)+"/status")), '\n') {
		if fields := split(line, '\t'); len(fields) == 2 && (fields[0] == "RssAnon:" || fields[0] == "RssShmem:") {
			bytes += int64(parse(split(fields[1], ' ')[0])) << 10
		}
	}
	return bytes
}

func numberedEntries(dir string) (numbers []int) {
	fd, err := syscall.Open(dir, syscall.O_RDONLY|syscall.O_DIRECTORY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd)
	var buffer [2048]byte
	for {
		n, _ := syscall.ReadDirent(fd, buffer[:])
		if n <= 0 {
			return numbers
		}
		_, _, names := syscall.ParseDirent(buffer[:n], -1, nil)
		for _, name := range names {
			if number := parse(name); number > 0 {
				numbers = append(numbers, number)
			}
		}
	}
}

// readFile returns as much of a file as can be read.
func readFile(path string) (data []byte) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd)
	var buffer [1024]byte
	for {
		n, _ := syscall.Read(fd, buffer[:])
		if n <= 0 {
			return data
		}
		data = append(data, buffer[:n]...)
	}
}

func procPath(id int) string { return "/proc/" + format(id) }

// These stand in for strings and strconv, whose initialisation would let other packages go first.

func split(text string, separator byte) (fields []string) {
	start := 0
	for i := 0; i <= len(text); i++ {
		if i == len(text) || text[i] == separator {
			if i > start {
				fields = append(fields, text[start:i])
			}
			start = i + 1
		}
	}
	return fields
}

func parse(digits string) (n int) {
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			return 0
		}
		n = 10*n + int(digit-'0')
	}
	return n
}

func format(n int) string {
	if n < 10 {
		return string(rune('0' + n))
	}
	return format(n/10) + format(n%10)
}
