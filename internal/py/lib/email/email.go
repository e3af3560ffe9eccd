// Package email is Python's email package: messages, their headers, and the dates and addresses in those.
package email

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed headers.py
	utilsSource string
	//go:embed words.py
	headerSource string
	//go:embed policies.py
	policySource string
	//go:embed messages.py
	messageSource string
	//go:embed parsing.py
	parserSource string
	//go:embed parts.py
	partsSource string
	//go:embed failures.py
	failuresSource string
	//go:embed writing.py
	writingSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "email", Define: func(d *object.ModuleDef) {
			d.Forward("email.parser", "message_from_string", "message_from_bytes", "message_from_file", "message_from_binary_file")
			d.Submodules("errors", "header", "message", "parser", "utils")
		}},
		&object.ModuleSpec{Name: "email.utils", Source: utilsSource},
		&object.ModuleSpec{Name: "email.header", Source: headerSource},
		&object.ModuleSpec{Name: "email.policy", Source: policySource},
		&object.ModuleSpec{Name: "email.message", Source: messageSource},
		&object.ModuleSpec{Name: "email.parser", Source: parserSource},
		&object.ModuleSpec{Name: "_email_parts", Source: partsSource},
		&object.ModuleSpec{Name: "email.encoders", Source: "from _email_parts import encode_7or8bit, encode_base64, encode_noop, encode_quopri"},
		&object.ModuleSpec{Name: "email.feedparser", Source: "from email.parser import BytesFeedParser, FeedParser"},
		&object.ModuleSpec{Name: "email.headerregistry", Source: "from email.policy import _Address as Address"},
		&object.ModuleSpec{Name: "email.mime"},
		&object.ModuleSpec{Name: "email.mime.image", Source: "from _email_parts import MIMEImage"},
		&object.ModuleSpec{Name: "email.mime.message", Source: "from _email_parts import MIMEMessage"},
		&object.ModuleSpec{Name: "email.mime.nonmultipart", Source: "from _email_parts import MIMENonMultipart"},
		&object.ModuleSpec{Name: "email.mime.base", Source: "from _email_parts import MIMEBase"},
		&object.ModuleSpec{Name: "email.mime.text", Source: "from _email_parts import MIMEText"},
		&object.ModuleSpec{Name: "email.mime.application", Source: "from _email_parts import MIMEApplication"},
		&object.ModuleSpec{Name: "email.mime.multipart", Source: "from _email_parts import MIMEMultipart"},
		&object.ModuleSpec{Name: "email.errors", Source: failuresSource},
		&object.ModuleSpec{Name: "email.generator", Source: writingSource},
	)
}
