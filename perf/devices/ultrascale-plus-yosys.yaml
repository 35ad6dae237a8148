# AMD UltraScale+ under Yosys, which packs no ternary adders and pairs no LUTs.
# Areas count LUT and INV cells. Yosys gives no timing, so delays are those of
# ultrascale-plus. docs/estimates.md explains each key.
name: ultrascale-plus-yosys
family: ultrascale-plus
tool: yosys
part: xcvu13p-flga2577-2-e

timing: {ns_per_level: 0.75, register_ns: 0.3}

adders:
  ternary: false
  two: {lut_per_bit: 1, delay: 1.068359375, delay_per_lut: 0.025390625}
  share: {per_use: 8.5, per_bit: 1.1}
  tree: {base: -10, per_term: 9.2, per_bit: 0.9, per_result_bit: 0}

# With `primitives: true`: ternary rows of LUT6_2 on a carry chain, one LUT a bit.
primitive_adders:
  ternary: true
  two: {lut_per_bit: 1, delay: 1.068359375, delay_per_lut: 0.025390625}
  three: {lut_per_bit: 1, delay: 1.23046875, delay_per_lut: 0.046142578125}
  share: {per_use: 5.6, per_bit: 0.65}
  tree: {base: -7.2, per_term: 5.45, per_bit: 0.44, per_result_bit: 0.32, even: 2.7}

memory: {bits_per_lut: 56, lut_depth: 32, block_kilobits: 36, block_width: 72, block_depth: 128}

logic:
  constant_add: {base: 0, lut_per_bit: 0.3, delay: 0, delay_per_bit: 0.025}
  absorbs_constants: false
  relu: {base: 0, lut_per_bit: 1, delay: 0.15, delay_per_bit: 0}
  less: {base: 1, lut_per_bit: 0.625, delay: 1.05, delay_per_bit: 0.025}
  less_constant: {base: 0, lut_per_bit: 0.33, delay: 0.15, delay_per_bit: 0.025}
  equal: {base: 1, lut_per_bit: 0.5, delay: 0.5, delay_per_bit: 0.025}
  equal_constant: {base: 0, lut_per_bit: 0.33, delay: 0.15, delay_per_bit: 0.025}
  gate: {base: 0, lut_per_bit: 1, delay: 0.15, delay_per_bit: 0}
  merged: 0.3
  mux: {lut_per_bit: 1, lut_saving: 0.7, delay: 0.5, delay_saving: 0.4}
  multiplier: {lut_per_product: 2.45, row_saving: 2.9, delay: 1.1, delay_per_product: 0.025}
  table: {lut_inputs: 6, fill: 1, delay_per_bit: 0.5, overhead: 0, overhead_fade: 0}

# From `alkaid calibrate`: Yosys 0.69.
mapping:
  area: {sum: 1.004, counter: 1.01, compare: 0.965, mux: 0.989, gate: 1.098, table: 1.001, table_mux: 1.043,
    inverter: 0.976, shift: 0.831, carry: 0, deep: 0.408, deep_table: 0.786, restructured: 1.008}
