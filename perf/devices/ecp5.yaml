# Lattice ECP5 under Yosys and nextpnr. Areas count LUT4 cells, and two for each CCU2C.
# docs/estimates.md explains each key.
name: ecp5
family: ecp5
tool: yosys
part: 45k-CABGA381

timing: {ns_per_level: 0.818, register_ns: 1.867}

adders:
  ternary: false
  two: {lut_per_bit: 1, delay: 1.5, delay_per_lut: 0.04}
  share: {per_use: 8.5, per_bit: 1.1}
  tree: {base: -10, per_term: 9.2, per_bit: 0.9, per_result_bit: 0}

memory: {bits_per_lut: 10.7, lut_depth: 16, block_kilobits: 18, block_width: 36, block_depth: 64}

logic:
  constant_add: {base: 0, lut_per_bit: 1, delay: 1, delay_per_bit: 0.04}
  absorbs_constants: false
  relu: {base: 0, lut_per_bit: 1, delay: 1, delay_per_bit: 0}
  less: {base: 1, lut_per_bit: 1, delay: 1.5, delay_per_bit: 0.04}
  less_constant: {base: 0, lut_per_bit: 0.6, delay: 0.8, delay_per_bit: 0.08}
  equal: {base: 0, lut_per_bit: 0.67, delay: 1.2, delay_per_bit: 0.1}
  equal_constant: {base: 0, lut_per_bit: 0.33, delay: 0.8, delay_per_bit: 0.07}
  gate: {base: 0, lut_per_bit: 1, delay: 0.6, delay_per_bit: 0}
  merged: 0.5
  mux: {lut_per_bit: 1, lut_saving: 0.6, delay: 1.3, delay_saving: 0.8}
  multiplier: {lut_per_product: 2.8, row_saving: 2.9, delay: 4.5, delay_per_product: 0.1}
  table: {lut_inputs: 4, fill: 1.2, delay_per_bit: 1.2, overhead: 0.5, overhead_fade: 0}

# From `alkaid calibrate`, as is `timing`: Yosys 0.69 and nextpnr 0.11.
mapping:
  area: {sum: 1.015, counter: 0.96, compare: 0.966, mux: 0.949, gate: 1.025, table: 1.183, table_mux: 1.271,
    inverter: 0.832, shift: 1, carry: 0.022, deep: 0, restructured: 0.996}
  delay_ns: {register: 1.133, lut: 0.562, chain: 1.405, carry: 0.027, fanout: 0.203, spread: 0}
  margin: 0.19
