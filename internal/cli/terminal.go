package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/podstead/podstead/internal/cli/overview"
)

// terminalSize is zero for anything but a terminal that can move its cursor.
func terminalSize(out io.Writer) (width, height int) {
	if file, ok := out.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if width, height, err := term.GetSize(int(file.Fd())); err == nil {
			return width, height
		}
	}
	return 0, 0
}

func styleOf(out io.Writer) overview.Style {
	width, _ := terminalSize(out)
	return overview.Style{Colour: printers.AllowsColorOutput(out), Width: width}
}

// frame redraws a terminal from its top. It overwrites rather than clears, which would flicker,
// and turns wrapping off meanwhile, so that a line is a row.
func frame(text string, height int) string {
	const home, noWrap, wrap, clearLine, clearBelow = "\x1b[H", "\x1b[?7l", "\x1b[?7h", "\x1b[2K", "\x1b[J"
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if shown := max(height-2, 1); len(lines) > shown+1 {
		lines = append(lines[:shown], fmt.Sprintf("… %d more lines", len(lines)-shown))
	}
	return home + noWrap + clearLine + strings.Join(lines, "\n"+clearLine) + "\n" + clearBelow + wrap
}
