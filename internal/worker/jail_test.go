package worker_test

import _ "github.com/sandboa/sandboa/internal/machine/local" // so that the tests' workers are jailed, as a program's are
