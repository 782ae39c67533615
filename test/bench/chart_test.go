package bench

import (
	"bytes"
	"math"
	"text/template"
)

// The chart's geometry, in pixels.
const (
	plotLeft, plotWidth = 340, 400
	plotTop, rowHeight  = 70, 28
)

// The background is painted, so that the chart can be read on a dark page.
const chartTemplate = `<svg xmlns="http://www.w3.org/2000/svg" width="900" height="{{add .Bottom 34}}" font-family="sans-serif" font-size="13" fill="#222">
<title>Podstead's figures as a share of stock Kubernetes'</title>
<rect width="900" height="{{add .Bottom 34}}" fill="#fff"/>
<text x="16" y="26" font-size="16" font-weight="bold">Podstead's figures, with stock Kubernetes as 1</text>
<text x="16" y="46" fill="#555">Shorter is better. A black tick marks each target.</text>
{{- range .Ticks}}
<rect x="{{x .}}" y="{{y 0}}" width="1" height="{{$.Height}}" fill="{{if eq . 1.0}}#777{{else}}#e2e2e2{{end}}"/>
<text x="{{x .}}" y="{{add $.Bottom 18}}" text-anchor="middle" fill="#555">{{if eq . 1.0}}1 (stock){{else}}{{.}}{{end}}</text>
{{- end}}
{{- range $i, $row := .Rows}}
<text x="{{add (x 0.0) -10}}" y="{{add (y $i) 19}}" text-anchor="end">{{html .Title}}</text>
<rect x="{{x 0.0}}" y="{{add (y $i) 6}}" width="{{width .Ratio}}" height="16" fill="{{if .Met}}#2b6cb0{{else}}#dd6b20{{end}}"/>
<rect x="{{add (x .Target) -1}}" y="{{add (y $i) 3}}" width="2" height="22"/>
<text x="{{$.Right}}" y="{{add (y $i) 19}}"{{if not .Met}} fill="#b4500f"{{end}}>{{.RatioText}}{{if not .Met}}, misses {{.Target}}{{end}}</text>
{{- end}}
</svg>
`

func (r report) chart() ([]byte, error) {
	most := 1.0
	for _, c := range r.Rows {
		most = max(most, c.Ratio(), c.Target)
	}
	step := 0.25 * math.Ceil(most/1.5)
	end := step * math.Ceil(most/step)
	var ticks []float64
	for tick := 0.0; tick <= end; tick += step {
		ticks = append(ticks, tick)
	}
	pixels := func(ratio float64) int { return int(math.Round(ratio / end * plotWidth)) }
	chart := template.Must(template.New("").Funcs(template.FuncMap{
		"add":   func(a, b int) int { return a + b },
		"width": func(ratio float64) int { return max(1, pixels(ratio)) },
		"x":     func(ratio float64) int { return plotLeft + pixels(ratio) },
		"y":     func(row int) int { return plotTop + row*rowHeight },
	}).Parse(chartTemplate))

	height := len(r.Rows) * rowHeight
	var svg bytes.Buffer
	err := chart.Execute(&svg, struct {
		Rows                  []comparison
		Ticks                 []float64
		Height, Bottom, Right int
	}{r.Rows, ticks, height, plotTop + height, plotLeft + plotWidth + 20})
	return svg.Bytes(), err
}
