package worker_test

import _ "github.com/sandboa/sandboa/sandbox/subprocess" // so that the tests' workers are jailed, as a program's are
