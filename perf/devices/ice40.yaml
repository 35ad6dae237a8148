# Lattice iCE40 HX under Yosys and nextpnr. Areas count SB_LUT4 cells.
# docs/estimates.md explains each key.
name: ice40
family: ice40
tool: yosys
part: hx8k-ct256

timing: {ns_per_level: 0.668, register_ns: 2.447}

adders:
  ternary: false
  two: {lut_per_bit: 1, delay: 1.5, delay_per_lut: 0.125}
  share: {per_use: 8.5, per_bit: 1.1}
  tree: {base: -10, per_term: 9.2, per_bit: 0.9, per_result_bit: 0}

memory: {bits_per_lut: 0, lut_depth: 0, block_kilobits: 4, block_width: 16, block_depth: 8}

logic:
  constant_add: {base: 0, lut_per_bit: 1, delay: 1, delay_per_bit: 0.125}
  absorbs_constants: false
  relu: {base: 0, lut_per_bit: 1, delay: 1, delay_per_bit: 0}
  less: {base: 1, lut_per_bit: 1, delay: 2, delay_per_bit: 0.125}
  less_constant: {base: 0, lut_per_bit: 0.6, delay: 0.8, delay_per_bit: 0.15}
  equal: {base: 0, lut_per_bit: 0.67, delay: 1.2, delay_per_bit: 0.1}
  equal_constant: {base: 0, lut_per_bit: 0.33, delay: 0.8, delay_per_bit: 0.07}
  gate: {base: 0, lut_per_bit: 1, delay: 0.6, delay_per_bit: 0}
  merged: 0.5
  mux: {lut_per_bit: 1, lut_saving: 0.6, delay: 1.3, delay_saving: 0.8}
  multiplier: {lut_per_product: 2.8, row_saving: 2.9, delay: 4.5, delay_per_product: 0.1}
  table: {lut_inputs: 4, fill: 1.2, delay_per_bit: 1.2, overhead: 0.5, overhead_fade: 0}

# From `alkaid calibrate`, as is `timing`: Yosys 0.69 and nextpnr 0.4.
mapping:
  area: {sum: 0.981, counter: 0.962, compare: 1.281, mux: 0.986, gate: 1.016, table: 1.091, table_mux: 1.251,
    inverter: 0.941, shift: 1, carry: 0.02, deep: 0, restructured: 0.994}
  delay_ns: {register: 1.043, lut: 0.513, chain: 0.764, carry: 0.143, fanout: 0.294, spread: 0.007}
  margin: 0.214
