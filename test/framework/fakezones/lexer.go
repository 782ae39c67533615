//go:build linux

package fakezones

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Token is a piece of a zonecfg command.
type Token struct {
	// Kind is 'k' for a keyword, 'v' for a value, or the mark itself.
	Kind byte
	Text string
}

var keywords = strings.Fields(`add cancel clear commit create delete end exit export help info remove revert select set verify
	admin attr capped-cpu capped-memory dataset dedicated-cpu device fs net rctl security-flags
	action address allowed-address auths autoboot bootargs brand cpu-shares default defrouter dir hostid importance ip-type
	limit limitpriv locked match max-lwps max-processes name ncpus options physical pool priv raw scheduling-class special
	swap type user value zonename zonepath`)

// Lex splits zonecfg's input into commands. After an error it returns those before it.
func Lex(input string) (commands [][]Token, err error) {
	var command []Token
	nested := 0
	for input += "\n"; input != ""; {
		width := 1
		switch c := input[0]; {
		case c == 0:
			return commands, errors.New("NUL in the input")
		case c == ' ' || c == '\t':
		case c == '\n' || c == ';':
			if len(command) > 0 {
				commands = append(commands, command)
			}
			command, nested = nil, 0
		case c == '#' && len(command) == 0:
			width = strings.IndexByte(input, '\n')
		case c == '"':
			width = 2 + strings.IndexAny(input[1:], "\"\n\x00")
			if input[width-1] != '"' {
				return commands, errors.New("unterminated string")
			}
			if nested > 0 {
				return commands, errors.New("older releases take no quotes in a complex value")
			}
			command = append(command, Token{'v', input[1 : width-1]})
		case strings.IndexByte("=[]()", c) >= 0 || c == ',' && nested > 0:
			switch c {
			case '(', '[':
				nested++
			case ')', ']':
				nested--
			}
			command = append(command, Token{c, string(c)})
		default:
			ends := " \t\n\";=[]()\x00"
			if nested > 0 {
				ends += ","
			}
			width = strings.IndexAny(input, ends)
			word := Token{'v', input[:width]}
			if slices.Contains(keywords, word.Text) {
				word.Kind = 'k'
			}
			command = append(command, word)
		}
		input = input[width:]
	}
	return commands, nil
}

// shape spells a command with ? for each value, and returns the values.
func shape(command []Token) (form string, values []string) {
	var parts []string
	for _, token := range command {
		if token.Kind == 'v' {
			parts, values = append(parts, "?"), append(values, token.Text)
		} else {
			parts = append(parts, token.Text)
		}
	}
	return strings.Join(parts, " "), values
}

func syntaxError(command []Token) error { return fmt.Errorf("syntax error in %v", command) }
