package packages

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/packages/spec"
)

// otherwiseNamed gives the package of each popular module whose name is not its package's. The usual one comes first.
var otherwiseNamed = map[string]string{
	"attr": "attrs", "bs4": "beautifulsoup4", "Bio": "biopython", "barcode": "python-barcode", "Crypto": "pycryptodome",
	"cv2": "opencv-python-headless opencv-python", "dateutil": "python-dateutil", "docx": "python-docx", "dns": "dnspython",
	"dotenv": "python-dotenv", "fitz": "pymupdf", "fpdf": "fpdf2", "frontmatter": "python-frontmatter", "git": "gitpython",
	"google": "protobuf", "jose": "python-jose", "jwt": "pyjwt", "magic": "python-magic", "markdown_it": "markdown-it-py",
	"mpl_toolkits": "matplotlib", "odf": "odfpy", "OpenSSL": "pyopenssl", "pdfminer": "pdfminer-six", "PIL": "pillow",
	"pkg_resources": "setuptools", "png": "pypng", "pptx": "python-pptx", "pylab": "matplotlib", "ruamel": "ruamel-yaml",
	"serial": "pyserial", "skimage": "scikit-image", "sklearn": "scikit-learn", "slugify": "python-slugify", "yaml": "pyyaml",
}

// For returns the allowed package that gives a top-level module, or nothing.
// isGuess reports that only "*" allows it, and only the likeness of the names says that it is the one.
func (a Allowed) For(module string) (name string, isGuess bool) {
	known, own := strings.Fields(otherwiseNamed[module]), spec.Canonical(module)
	for _, name := range slices.Concat(known, []string{own, "python-" + own, "py" + own, own + "-py", own + "-python"}) {
		if a.names(name) {
			return name, false
		}
	}
	if _, err := Parse(module); err != nil || !slices.Contains(a, "*") || isStandard(module) {
		return "", false
	}
	if len(known) > 0 {
		return known[0], false
	}
	return own, true
}
