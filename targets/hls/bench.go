package hls

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph/circuit/sim"
	"github.com/alkaid-build/alkaid/graph/eval"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/targets"
)

const benchStart = `// %s
//
// With no arguments, this checks the design on the samples below, and returns 0 if
// all are right. With the names of two files, it reads a row of inputs from each line
// of the first, and writes rows of outputs to the second. A row is the binary digits
// of all ports as one vector, highest first, with element 0 of the first port lowest.

#include "%s.hpp"

#include <array>
#include <fstream>
#include <iostream>
#include <string>

namespace %[2]s_bench {

// Sets a port from the last digits of a row, and removes them.
template <class T, std::size_t N> void load(std::array<T, N> &port, int bits, bool is_signed, std::string &row) {
  for (T &element : port) {
    const std::size_t top = row.size() - bits;
    element = 0;
    for (int i = 0; i < T::width; i++)
      element[i] = i < bits ? row[row.size() - 1 - i] == '1' : is_signed && row[top] == '1';
    row.resize(top);
  }
}

// Appends the digits of a port, lowest first.
template <class T, std::size_t N> void store(std::array<T, N> &port, int bits, std::string &digits) {
  for (T &element : port)
    for (int i = 0; i < bits; i++)
      digits += bool(element[i]) ? '1' : '0';
}

`

const benchEnd = `
static int check() {
  int count = 0, wrong = 0;
  for (; samples[count][0]; count++) {
%s    const std::string got = step(samples[count][0]);
    if (got != samples[count][1]) {
      std::cout << "sample " << count + 1 << ": expected " << samples[count][1] << ", got " << got << "\n";
      wrong++;
    }
  }
  std::cout << (wrong ? "FAIL: " : "PASS: ") << count - wrong << " of " << count << " samples are right\n";
  return wrong != 0;
}

static int filter(const char *from, const char *to) {
  std::ifstream in(from);
  std::ofstream out(to);
  for (std::string row; in >> row;) {
    if (row.size() != %[2]d || row.find_first_not_of("01") != std::string::npos) {
      std::cerr << from << ": each row must be %[2]d binary digits\n";
      return 2;
    }
    out << step(row) << "\n";
  }
  if (in.eof() && out.flush())
    return 0;
  std::cerr << "cannot read " << from << " or write " << to << "\n";
  return 2;
}

} // namespace %[3]s_bench

int main(int argc, char **argv) {
  if (argc == 1)
    return %[3]s_bench::check();
  if (argc == 3)
    return %[3]s_bench::filter(argv[1], argv[2]);
  std::cerr << "usage: " << argv[0] << " [INPUTS OUTPUTS]\n";
  return 2;
}
`

// rows returns the calls that the bench checks.
func (p *printer) rows() (inputs, outputs [][]num.Int, err error) {
	switch inputs = p.design.Samples; {
	case p.byCycle:
		return p.cycleRows()
	case p.design.Circuit != nil:
		outputs, err = sim.Run(p.design.Circuit, inputs)
		return inputs, outputs, err
	}
	return inputs, eval.Compile(p.design.Graph).Rows(inputs), nil
}

// offerCycles returns for how long the bench offers a sample, so that the last cycle shows a result.
func (p *printer) offerCycles(sample int) int {
	if sample == 0 {
		return p.design.Latency() + 1
	}
	return p.design.II()
}

// cycleRows keeps the handshake high and the reset low.
func (p *printer) cycleRows() (inputs, outputs [][]num.Int, err error) {
	m, err := sim.New(p.design.Circuit)
	if err != nil {
		return nil, nil, err
	}
	m.Reset()
	controls, _ := p.design.Controls()
	levels := slices.Repeat([]num.Int{num.I(1)}, len(controls))
	if at := slices.Index(controls, targets.Reset); at >= 0 {
		levels[at] = num.Int{}
	}
	for i, sample := range p.design.Samples {
		inputs = append(inputs, slices.Concat(sample, levels))
		m.SetInputs(inputs[i])
		for range p.offerCycles(i) - 1 {
			m.Settle()
			m.Tick()
		}
		m.Settle()
		outputs = append(outputs, m.Outputs())
		m.Tick()
	}
	return inputs, outputs, nil
}

func (p *printer) bench() ([]byte, error) {
	var out bytes.Buffer
	g := p.design.Graph
	inputs, expected, err := p.rows()
	fmt.Fprintf(&out, benchStart, banner, p.name)
	inputBits := p.step(&out)
	out.WriteString("\nstatic const char *const samples[][2] = {\n")
	for i, outputs := range expected {
		fmt.Fprintf(&out, "  {%q,\n   %q},\n", targets.Row(g.Inputs, inputs[i]), targets.Row(g.Outputs, outputs))
	}
	out.WriteString("  {nullptr, nullptr},\n};\n")
	wait := ""
	if p.byCycle {
		wait = fmt.Sprintf("    for (int cycle = 1; cycle < (count ? %d : %d); cycle++) // until a result shows\n      step(samples[count][0]);\n", p.offerCycles(1), p.offerCycles(0))
	}
	fmt.Fprintf(&out, benchEnd, wait, max(inputBits, 1), p.name)
	return out.Bytes(), err
}

// step writes the function from a row of inputs to a row of outputs.
func (p *printer) step(out *bytes.Buffer) (inputBits int) {
	var loads, stores strings.Builder
	out.WriteString("static std::string step(std::string row) {\n")
	for _, one := range p.ports {
		fmt.Fprintf(out, "  static std::array<%s, %d> %s;\n", one.element, len(one.Elems), one.local())
		if one.output {
			fmt.Fprintf(&stores, "  store(%s, %d, digits);\n", one.local(), one.Format.Bits)
		} else {
			fmt.Fprintf(&loads, "  load(%s, %d, %t, row);\n", one.local(), one.Format.Bits, one.Format.Signed)
			inputBits += one.Format.Bits * len(one.Elems)
		}
	}
	fmt.Fprintf(out, `%s%s  std::string digits;
%s  return digits.empty() ? "0" : std::string(digits.rbegin(), digits.rend());
}
`, &loads, p.call(p), &stores)
	return inputBits
}

func (p *printer) directCall() string {
	arguments := p.afterState(innerState, ", ", p.each(", ", func(one *port) string { return one.argument(one.local()) }))
	call := fmt.Sprintf("  ::%s(%s);\n", p.name, arguments)
	return p.afterState(fmt.Sprintf("  static ::%s %s;", p.stateType(), innerState), "\n", call)
}

// argument passes a std::array as the port.
func (p *port) argument(array string) string {
	if p.isArray() {
		return array + ".data()"
	}
	return array + "[0]"
}
