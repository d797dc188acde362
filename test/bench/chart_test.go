//go:build linux

package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	chartFile = "performance.svg"

	panelWidth, panelHeight = 440, 300
	plotLeft, plotTop       = 60, 44
	plotWidth, plotHeight   = 356, 200
	curvePoints             = 60
)

var colors = map[string]string{floor: "#767676", confined: "#b0b0b0", ours: "#0072b2", theirs: "#d55e00"}

// chart draws how many tenants were Ready over time, in one panel per number of tenants.
func chart(results []*result) string {
	var panels [][]*result
	for _, r := range results {
		if r.contender == alone || len(r.curve) == 0 {
			continue
		}
		if len(panels) == 0 || panels[len(panels)-1][0].tenants != r.tenants {
			panels = append(panels, nil)
		}
		panels[len(panels)-1] = append(panels[len(panels)-1], r)
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12" fill="#333">`+"\n",
		panelWidth*len(panels), panelHeight)
	fmt.Fprintln(&svg, `<title>Tenants Ready over time</title><rect width="100%" height="100%" fill="#fff"/>`)
	for i, panel := range panels {
		fmt.Fprintf(&svg, "<g transform=\"translate(%d %d)\">\n", i*panelWidth+plotLeft, plotTop)
		drawPanel(&svg, panel)
		fmt.Fprintln(&svg, "</g>")
	}
	return svg.String() + "</svg>\n"
}

func drawPanel(svg *strings.Builder, results []*result) {
	var longest float64
	for _, r := range results {
		longest = max(longest, r.figure(allReady))
	}
	step := tick(longest)
	width := step * math.Ceil(longest/step)
	tenants := float64(results[0].tenants)

	label(svg, 0, -20, "start", `font-size="14" font-weight="bold"`, "Tenants Ready, of "+whole(tenants))
	for share := 0.0; share <= 1; share += 0.25 {
		y := plotHeight * (1 - share)
		fmt.Fprintf(svg, "<path d=\"M0 %.0fh%d\" stroke=\"#e4e4e4\"/>\n", y, plotWidth)
		label(svg, -8, y+4, "end", "", whole(math.Round(share*tenants)))
	}
	for at := 0.0; at < width+step/2; at += step {
		label(svg, plotWidth*at/width, plotHeight+18, "middle", "", fmt.Sprintf("%.4g", at))
	}
	label(svg, plotWidth/2, plotHeight+38, "middle", "", "Seconds from the start")
	for i, r := range results {
		drawCurve(svg, r, width)
		style := fmt.Sprintf(`fill="%s" font-weight="bold"`, colors[r.contender])
		label(svg, plotWidth-4, float64(plotHeight-10-16*(len(results)-1-i)), "end", style, titles[r.contender]+": "+seconds(r.figure(allReady)))
	}
}

func drawCurve(svg *strings.Builder, r *result, width float64) {
	var points []string
	for i := range curvePoints + 1 {
		index := i * (len(r.curve) - 1) / curvePoints
		x, y := r.curve[index].Seconds()/width, float64(index+1)/float64(len(r.curve))
		points = append(points, fmt.Sprintf("%.1f,%.1f", plotWidth*x, plotHeight*(1-y)))
	}
	fmt.Fprintf(svg, "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\"/>\n", strings.Join(slices.Compact(points), " "), colors[r.contender])
}

func label(svg *strings.Builder, x, y float64, anchor, style, text string) {
	fmt.Fprintf(svg, "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\" %s>%s</text>\n", x, y, anchor, style, text)
}

// tick is a round step that divides a range into at most six parts.
func tick(span float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(span/6)))
	for _, factor := range []float64{1, 2, 5} {
		if span <= 6*factor*power {
			return factor * power
		}
	}
	return 10 * power
}
