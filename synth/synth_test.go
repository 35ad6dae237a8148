package synth

import (
	"bytes"
	"os"
	"reflect"
	"strings"
	"testing"
)

func fixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestVendorReports(t *testing.T) {
	for _, tool := range []*vendorTool{vivado, quartus} {
		names := tool.reports("top")
		for _, lineEnd := range []string{"\n", "\r\n"} {
			read := func(i int) []byte { return bytes.ReplaceAll(fixture(t, names[i]), []byte("\n"), []byte(lineEnd)) }
			got, err := tool.parse(read(0), read(1), 2.5)
			if want := (Measurement{LUT: 1234, FF: 567, DSP: 3, BRAM: 2, DelayNs: 2.75}); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%v: got %+v, %v", names, got, err)
			}
		}
		if _, err := tool.parse(fixture(t, names[1]), nil, 1); err == nil || !strings.Contains(err.Error(), "no LUT count") {
			t.Errorf("%s is no area report, but gave %v", names[1], err)
		}
	}
}

func TestUnconstrainedDesignHasNoDelay(t *testing.T) {
	timing := bytes.Replace(fixture(t, "timing.rpt"), []byte("-0.250"), []byte("NA"), 1)
	if m, err := vivado.parse(fixture(t, "utilization.rpt"), timing, 2.5); err != nil || m.DelayNs != 0 {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestYosysCells(t *testing.T) {
	stat := `{"design": {"num_cells_by_type": {"LUT2": 1, "LUT6_2": 2, "INV": 4, "SRL16E": 8, "RAM64M": 16,
		"FDRE": 5, "FDSE": 1, "CARRY4": 7, "MUXF7": 2, "MUXF8": 1, "BUFG": 1, "RAMB18E2": 9}}}`
	got, err := yosysTargets["ultrascale-plus"].parse([][]byte{[]byte(stat)})
	if want := (Measurement{LUT: 31, FF: 6, BRAM: 9, Carry: 7, Mux: 3}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := yosysTargets["ice40"].parse([][]byte{[]byte("{}")}); err == nil {
		t.Error("a report of no design was accepted")
	}
}
