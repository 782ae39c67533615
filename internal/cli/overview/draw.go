package overview

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"
)

const (
	branchWidth = 3
	// narrowestDetail is the least room that is worth wrapping text into.
	narrowestDetail = 12
)

// Style suits the output to where it goes. The zero Style is for a file or a pipe.
type Style struct {
	Colour bool
	// Width, if set, is the column at which text wraps.
	Width int
}

// colour is a parameter of the terminal's "select graphic rendition".
type colour string

const (
	plain  colour = ""
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

func (s Style) paint(c colour, text string) string {
	if !s.Colour || c == plain || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// Warning is text to stand above a tree.
func (s Style) Warning(text string) (lines string) {
	for _, line := range wrap(text, s.Width) {
		lines += s.paint(red, line) + "\n"
	}
	return lines
}

func colourOf(state State) colour {
	switch state {
	case Ready, Serving, Running, Succeeded:
		return green
	case Stalled, NotReady, NotServing, Failing, Failed, Overdue:
		return red
	case Offline, Exited, None:
		return faint
	default:
		return yellow
	}
}

// node is a line of the tree, the notes below it, and its branches.
type node struct {
	label, state string
	colour       colour
	detail       string
	notes        []note
	children     []node
}

type note struct {
	colour colour
	text   string
}

type drawing struct {
	Style
	out                    *strings.Builder
	labelWidth, stateWidth int
}

func (d *drawing) measure(n node, indent int) {
	d.labelWidth, d.stateWidth = max(d.labelWidth, indent+len(n.label)), max(d.stateWidth, len(n.state))
	for _, child := range n.children {
		d.measure(child, indent+branchWidth)
	}
}

// draw starts the node's own line with branch, and those below it with trunk.
func (d *drawing) draw(n node, branch, trunk string) {
	label := n.label
	if branch == "" {
		label = d.paint(bold, label)
	}
	lead := d.paint(faint, branch) + label + padding(branch+n.label, d.labelWidth+2) + d.paint(n.colour, n.state) + padding(n.state, d.stateWidth+2)
	stem := trunk + when(len(n.children) > 0, "│")
	column := d.labelWidth + d.stateWidth + 4
	for _, line := range wrap(n.detail, d.Width-column) {
		d.out.WriteString(strings.TrimRight(lead+line, " ") + "\n")
		lead = d.paint(faint, stem) + padding(stem, column)
	}
	for _, each := range n.notes {
		column := utf8.RuneCountInString(trunk) + branchWidth
		for _, line := range wrap(each.text, d.Width-column) {
			d.out.WriteString(d.paint(faint, stem) + padding(stem, column) + d.paint(each.colour, line) + "\n")
		}
	}
	for i, child := range n.children {
		if i < len(n.children)-1 {
			d.draw(child, trunk+"├─ ", trunk+"│  ")
		} else {
			d.draw(child, trunk+"└─ ", trunk+"   ")
		}
	}
}

func padding(text string, width int) string {
	return strings.Repeat(" ", max(width-utf8.RuneCountInString(text), 0))
}

func wrap(text string, width int) []string {
	if text = printable(text); width < narrowestDetail {
		return []string{text}
	}
	return strings.Split(wordwrap.WrapString(text, uint(width)), "\n")
}

// printable keeps a message from a node or a registry from driving the terminal.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

func when(condition bool, text string) string {
	if !condition {
		return ""
	}
	return text
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func count(n int, noun string) string {
	return fmt.Sprintf("%d %s%s", n, noun, when(n != 1, "s"))
}
